package golangci

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis/analysistest"
)

// load does what golangci-lint does with the settings of a custom linter.
func load(t *testing.T, settings any) (register.LinterPlugin, error) {
	t.Helper()
	construct, err := register.GetPlugin("detlint")
	if err != nil {
		t.Fatal(err)
	}
	return construct(settings)
}

func TestSettingsReachTheAnalyzer(t *testing.T) {
	p, err := load(t, map[string]any{"all": true, "floats": "portable", "maps": "ban"})
	if err != nil {
		t.Fatal(err)
	}
	if mode := p.GetLoadMode(); mode != register.LoadModeTypesInfo {
		t.Errorf("load mode is %q, want types", mode)
	}
	analyzers, err := p.BuildAnalyzers()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"go.mod": {Data: []byte("module example.com/m\n\ngo 1.26\n")},
		"m.go": {Data: []byte(`package m

func f(m map[int]int, x float64) float64 {
	for range m { // want "maps=ban"
	}
	return x
}
`)},
	}); err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, dir, analyzers[0], ".")
}

func TestSettingsAreOptional(t *testing.T) {
	if _, err := load(t, nil); err != nil {
		t.Error(err)
	}
}

func TestBadSettings(t *testing.T) {
	for want, settings := range map[string]map[string]any{
		"floats must be ban or portable":        {"floats": "loose"},
		"maps must be evident, escaping or ban": {"maps": "all"},
		`unknown field "map"`:                   {"map": "ban"},
	} {
		if _, err := load(t, settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("settings %v: got error %v, want %q", settings, err, want)
		}
	}
}
