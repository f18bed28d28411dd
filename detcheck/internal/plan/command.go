package plan

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/cell"
)

// DefaultConfig is the file that detcheck reads when it is given no package.
const DefaultConfig = "detcheck.yaml"

// Command returns the shell command that runs some cells of one scenario and seed again.
func (p *Plan) Command(index int, seed *uint64, cells []string) string {
	s := p.Scenarios[index]
	words := []string{"detcheck"}
	option := func(name, value string) {
		if value != "" {
			words = append(words, name, value)
		}
	}
	option("--cells", strings.Join(cells, ","))
	if p.Reference != cell.Plain {
		option("--reference", p.Reference)
	}
	if seed != nil {
		option("--seeds", strconv.FormatUint(*seed, 10))
	}
	if s.Timeout != 0 && p.Config == "" {
		option("--timeout", s.Timeout.String())
	}

	if p.Config != "" {
		if p.Config != DefaultConfig {
			option("--config", p.Config)
		}
		option("--scenario", s.Name)
		return Quote(words...)
	}
	option("--tags", strings.Join(s.Tags, ","))
	option("--stdin", s.Stdin)
	option("--baseline", s.Baseline)
	if s.Test {
		option("--run", s.Run)
		words = append(words, "--test")
	}
	words = append(words, s.Package)
	if len(s.Args) > 0 {
		words = append(append(words, "--"), s.Args...)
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
