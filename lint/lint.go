// Package lint is detlint, an analyzer that reports code which can make a
// simulation differ between machines or runs: floats, map order, the clock,
// the environment, randomness, concurrency and the platform.
//
// To run it alone or under go vet, use the detlint command. For golangci-lint,
// import the plugin in lint/golangci. To add it to a checker of your own, pass
// [NewAnalyzer]'s result to multichecker.Main.
//
// The rules are described in docs/lint.md.
package lint

import (
	"golang.org/x/tools/go/analysis"

	"github.com/sametick/sametick/lint/internal/check"
	"github.com/sametick/sametick/lint/internal/driver"
)

// NewAnalyzer returns the analyzer. Its settings are its Flags: all, floats and maps.
func NewAnalyzer() *analysis.Analyzer { return check.New(new(check.Options)) }

// Main is the main function of the detlint command. It does not return.
func Main() { driver.Main() }
