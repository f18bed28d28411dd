// Command hello-fp32 is hello with pinned float32 in place of Q16.16. As in Laige,
// its messages start with "hello".
//
//detlint:sim
package main

import (
	"time"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/pinned"
	"github.com/sametick/sametick/replay/game"
)

var hello = game.Game{
	Name:   "hello",
	Config: engine.Config{Profile: engine.Laige, Seed: 0x1F055EED, EntityBudget: 8, ChurnBudget: 256, Math: engine.PinnedFloat},
	Ticks:  300,
	Setup:  setup,
}

func main() { game.Main(hello) }

func setup(w *engine.World) (game.Hooks, error) {
	position := engine.NewComponent[pinned.Vec2](w, "PlayerPos")
	players := engine.NewQuery(w, engine.Write(position))
	w.AddSystem(engine.System{
		Name:   "MovePlayer",
		Budget: time.Millisecond,
		Uses:   []engine.Access{players},
		Run: func(*engine.World) {
			engine.Each(players, position, func(_ engine.Entity, p *pinned.Vec2) {
				p.X, p.Y = advance(p.X), advance(p.Y)
			})
		},
	})
	position.Set(w.Spawn(), pinned.Vec2{})
	return game.Hooks{}, nil
}

// advance moves one unit along an axis that runs from -16 up to 16 and wraps.
func advance(x pinned.Scalar) pinned.Scalar {
	if x = x.Add(pinned.Int(1)); x.GreaterEq(pinned.Int(16)) {
		return x.Sub(pinned.Int(32))
	}
	return x
}
