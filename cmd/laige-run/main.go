// Command laige-run runs Laige's built-in world without a window, and can record it.
package main

import "github.com/sametick/sametick/replay/game"

func main() { game.LaigeRunMain() }
