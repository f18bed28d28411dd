package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/config"
	"github.com/sametick/sametick/detcheck/internal/folder"
	"github.com/sametick/sametick/detcheck/internal/plan"
	"github.com/sametick/sametick/detcheck/internal/scenario"
)

// inputs is the files that no report may replace. They are gathered apart from
// the run, because one that fails early writes its reports too.
type inputs struct {
	files []input
	// partial says that a file which names others could not be read.
	partial bool
}

// An input's path may hold the seed's placeholder.
type input struct{ path, role string }

func (in *inputs) add(path, role string) {
	if path != "" {
		in.files = append(in.files, input{path, role})
	}
}

// addConfig takes all the file's scenarios, whether they are to run or not.
func (in *inputs) addConfig(path string) {
	in.add(path, "the scenario file")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return
	}
	file, err := config.Load(path)
	if err != nil {
		in.partial = true
		return
	}
	for _, s := range file.Scenarios {
		s.Root = filepath.Dir(path)
		in.addScenario(s)
	}
}

func (in *inputs) addScenario(s scenario.Scenario) {
	if s.Baseline != "" {
		in.add(s.Path(s.Baseline), "the baseline of "+s.Name)
	}
	if s.Stdin != "" {
		in.add(s.Path(s.Stdin), "the standard input of "+s.Name)
	}
}

func (c *check) inputs() (in inputs) {
	in.add(c.selection.baseline, "the baseline")
	in.add(c.selection.stdin, "the program's standard input")
	in.addConfig(cmp.Or(c.selection.config, plan.DefaultConfig))
	for i, binary := range c.pair.paths {
		path, _ := locate(binary)
		in.add(path, "the binary of --"+pairNames[i])
	}
	return in
}

func (m *merger) inputs(paths []string) (in inputs) {
	in.add(m.planPath, "the plan")
	var p *plan.Plan
	for _, path := range paths {
		found, err := folder.Find(path)
		in.partial = in.partial || err != nil
		for _, f := range found {
			p = f.Plan
			for _, file := range f.Files() {
				in.add(file, "part of the result of job "+f.Job)
			}
		}
	}
	configPath := plan.DefaultConfig
	if p != nil {
		configPath = cmp.Or(p.Config, configPath)
		for _, s := range p.Scenarios {
			in.addScenario(s)
		}
	}
	in.addConfig(configPath)
	return in
}

var number = regexp.MustCompile(`\d+`)

// roleOf says what the file at path is, if it is an input.
func (in *inputs) roleOf(path string) string {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "" // such as /dev/null, which has nothing to lose
	}
	// A sweep has too many seeds to try, but the one that matters is in the file's name.
	target, _ := filepath.EvalSymlinks(path)
	seeds := []string{scenario.Placeholder}
	for _, digits := range number.FindAllString(path+" "+target, -1) {
		for start := range len(digits) {
			for end := start + 1; end <= len(digits); end++ {
				seeds = append(seeds, digits[start:end])
			}
		}
	}
	for _, file := range in.files {
		for _, seed := range seeds {
			if sameFile(path, strings.ReplaceAll(file.path, scenario.Placeholder, seed)) {
				return file.role
			} else if !strings.Contains(file.path, scenario.Placeholder) {
				break
			}
		}
	}
	return ""
}

// sameFile also holds for a file that is yet to be written, as a baseline is by --update.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	return filepath.Base(a) == filepath.Base(b) && filepath.Dir(a) != a && sameFile(filepath.Dir(a), filepath.Dir(b))
}
