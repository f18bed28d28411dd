// Package detcheck is the harness behind the detcheck command. It builds a Go
// program for many architectures and compilers, runs each build, compares every
// tick, and names the field and the source line at which they part.
//
// A program under test does not import this package. It prints "<tick> <hash>"
// lines, or hands its state to package probe.
package detcheck

import (
	"os"

	"github.com/sametick/sametick/detcheck/internal/cli"
)

// Main runs the command line in os.Args and exits: with 0 if all is the same,
// 1 on a divergence, and 2 if it could not check.
func Main() { os.Exit(cli.Run(os.Args[1:])) }
