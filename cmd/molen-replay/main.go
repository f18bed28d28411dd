// Command molen-replay works with Molen's files where no game is needed: it
// validates fixtures, hashes and compares keyframes, and verifies fixtures that
// have only a keyframe.
package main

import (
	"os"

	"github.com/sametick/sametick/replay/molen"
)

func main() {
	os.Exit(molen.Main("molen-replay", molen.Rules{}.Boot, os.Args[1:], os.Stdout, os.Stderr))
}
