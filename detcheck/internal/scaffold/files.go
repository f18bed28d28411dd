package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"path/filepath"
	"regexp"
	"strconv"
	"text/template"

	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/sametick/sametick/detcheck/internal/scenario"
)

//go:embed *.tmpl
var templateFiles embed.FS

var plainScalar = regexp.MustCompile(`^[\w./-]+$`)

func render(name string, data any) ([]byte, error) {
	scalar := func(text string) string {
		if plainScalar.MatchString(text) {
			return text
		}
		return strconv.Quote(text)
	}
	t, err := template.New(name).Funcs(template.FuncMap{"scalar": scalar}).ParseFS(templateFiles, name)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, data)
	return out.Bytes(), err
}

// Config returns the text of detcheck.yaml.
func (s *Survey) Config() ([]byte, error) { return render("detcheck.yaml.tmpl", s) }

// Workflow returns the workflow for the module at root, and its path from there:
// GitHub reads workflows only at the top of a checkout. It calls the given
// version of the reusable workflow if that is a release, and else the main branch.
func Workflow(root, version string) (path string, text []byte, err error) {
	checkout := cmp.Or(scenario.FindUp(root, ".git"), root)
	down, errDown := filepath.Rel(checkout, root)
	up, errUp := filepath.Rel(root, checkout)
	if err := errors.Join(errDown, errUp); err != nil {
		return "", nil, err
	}
	data := struct{ Name, Uses, Dir string }{Name: "determinism", Uses: "sametick/sametick/.github/workflows/detcheck.yml@"}
	if down != "." {
		data.Name, data.Dir = data.Name+"-"+plainName(down), filepath.ToSlash(down)
	}
	if semver.Canonical(version) != version || version == "" || gomodule.IsPseudoVersion(version) {
		version = "main"
	}
	data.Uses += version
	text, err = render("workflow.yml.tmpl", data)
	return filepath.Join(up, ".github", "workflows", data.Name+".yml"), text, err
}
