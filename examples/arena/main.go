// Command arena is a port of Molen's top-down arena game: plain Go with float64,
// and bit-identical to the TypeScript original on every architecture.
//
// With no arguments it plays the match in the match folder and prints its hash
// stream. "arena fixture verify FILE" checks a fixture.
package main

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/sametick/sametick/examples/arena/internal/rules"
	"github.com/sametick/sametick/replay/molen"
)

//go:embed match
var files embed.FS

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 0:
		if err := playMatch(os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, "arena:", err)
			os.Exit(2)
		}
	case args[0] == "fixture":
		os.Exit(molen.Main("arena fixture", rules.Arena.Boot, args[1:], os.Stdout, os.Stderr))
	default:
		fmt.Fprintln(os.Stderr, "Usage: arena [fixture VERB ...]")
		os.Exit(2)
	}
}

func playMatch(out io.Writer) error {
	data, err := files.ReadFile("match/courtyard.replay.json")
	if err != nil {
		return err
	}
	fixture, err := molen.ParseFixture(data)
	if err != nil {
		return err
	}
	if fixture.Folder, err = fs.Sub(files, "match"); err != nil {
		return err
	}
	world, err := rules.Arena.NewWorld(fixture)
	if err != nil {
		return err
	}
	for {
		hash, err := world.Hash()
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(out, world.Tick(), hash); err != nil || world.Tick() == fixture.Ticks {
			return err
		}
		if _, err := world.Step(); err != nil {
			return err
		}
	}
}
