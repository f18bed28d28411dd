// Command laige-replay replays, checks and compares logs of Laige's built-in world.
package main

import "github.com/sametick/sametick/replay/game"

func main() { game.LaigeReplayMain() }
