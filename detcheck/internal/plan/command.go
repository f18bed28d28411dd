package plan

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/scenario"
)

// DefaultConfig is the file that detcheck reads when it is given no package.
const DefaultConfig = "detcheck.yaml"

// Rerun is a part of a plan to run again.
type Rerun struct {
	// Scenario has the seed filled in.
	Scenario scenario.Scenario
	Seed     *uint64
	Cells    []string
	// Args, unless nil, replace the scenario's arguments.
	Args []string
	// Baseline, unless empty, replaces the scenario's baseline.
	Baseline string
}

// Command returns the shell command for a rerun.
func (p *Plan) Command(r Rerun) string {
	s := r.Scenario
	words := []string{"detcheck"}
	option := func(name, value string) {
		if value != "" {
			words = append(words, name, value)
		}
	}
	option("--cells", strings.Join(r.Cells, ","))
	if p.Reference != cell.Plain {
		option("--reference", p.Reference)
	}

	if p.Config != "" {
		if p.Config != DefaultConfig {
			option("--config", p.Config)
		}
		option("--scenario", s.Name)
		if r.Seed != nil {
			option("--seeds", strconv.FormatUint(*r.Seed, 10))
		}
		option("--baseline", r.Baseline)
	} else {
		if r.Args == nil {
			r.Args, r.Baseline = s.Args, cmp.Or(r.Baseline, s.Baseline)
		}
		option("--tags", strings.Join(s.Tags, ","))
		option("--stdin", s.Stdin)
		option("--baseline", r.Baseline)
		if s.Test {
			option("--run", s.Run)
			words = append(words, "--test")
		}
		words = append(words, s.Package)
	}
	if len(r.Args) > 0 {
		words = append(append(words, "--"), r.Args...)
	}
	return Quote(words...)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote joins words into a line that a POSIX shell splits into those same words.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
