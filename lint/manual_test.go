package lint_test

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/sametick/sametick/lint/internal/rule"
)

var example = regexp.MustCompile("(?s)```go\n// (Wrong|Right)(?: with (\\S+))?\n(.*?)```")

// In the manual's example of each rule, the lines that end in "// finding" must
// be reported under that rule, and no others.
func TestManualExamples(t *testing.T) {
	t.Parallel()
	manual, files := strings.ReplaceAll(read(t, "../docs/lint.md"), "\r\n", "\n"), map[string]string{}
	for _, description := range rule.All {
		name := string(description.Rule)
		_, section, _ := strings.Cut(manual, "\n### "+name+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		count := map[string]int{}
		for _, match := range example.FindAllStringSubmatch(section, -1) {
			kind, settings, code := match[1], match[2], match[3]
			if fires := strings.Contains(code, "// finding"); fires != (kind == "Wrong") {
				t.Errorf("%s: only and every wrong example must mark a finding:\n%s", name, code)
			}
			code = strings.ReplaceAll(code, "// finding", "// want `\\("+name+"\\)$`")
			count[kind]++
			files[fmt.Sprint(name, "/", kind, count[kind], "/example.go")] = withImports(settings, code)
		}
		if count["Wrong"] == 0 || count["Right"] == 0 {
			t.Errorf("the manual needs a wrong and a right example of %s", name)
		}
	}
	analysistest.Run(t, writeModule(t, files), newAnalyzer(), "./...")
}

func withImports(settings, code string) string {
	header := "//detlint:sim " + settings + "\npackage example\n"
	for _, pkg := range strings.Fields("cmp maps math math/rand/v2 runtime slices sort time") {
		if regexp.MustCompile(`\b` + path.Base(strings.TrimSuffix(pkg, "/v2")) + `\.`).MatchString(code) {
			header += fmt.Sprintf("import %q\n", pkg)
		}
	}
	return header + code
}
