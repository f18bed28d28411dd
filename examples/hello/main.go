// Command hello is the smallest game: one entity that moves and wraps around, in
// Q16.16. It prints the same hashes as Laige's sample of the same name.
//
//detlint:sim
package main

import (
	"time"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
	"github.com/sametick/sametick/replay/game"
)

var hello = game.Game{
	Name:   "hello",
	Config: engine.Config{Profile: engine.Laige, Seed: 0x1F055EED, EntityBudget: 8, ChurnBudget: 256, Math: engine.FixedPoint},
	Ticks:  300,
	Setup:  setup,
}

func main() { game.Main(hello) }

func setup(w *engine.World) (game.Hooks, error) {
	position := engine.NewComponent[fixed.Vec2](w, "PlayerPos")
	players := engine.NewQuery(w, engine.Write(position))
	w.AddSystem(engine.System{
		Name:   "MovePlayer",
		Budget: time.Millisecond,
		Uses:   []engine.Access{players},
		Run: func(*engine.World) {
			engine.Each(players, position, func(_ engine.Entity, p *fixed.Vec2) {
				p.X, p.Y = advance(p.X), advance(p.Y)
			})
		},
	})
	position.Set(w.Spawn(), fixed.Vec2{})
	return game.Hooks{}, nil
}

// advance moves one unit along an axis that runs from -16 up to 16 and wraps.
func advance(x fixed.Scalar) fixed.Scalar {
	if x = x.Add(fixed.Int(1)); x.GreaterEq(fixed.Int(16)) {
		return x.Sub(fixed.Int(32))
	}
	return x
}
