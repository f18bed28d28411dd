package engine_test

import (
	"fmt"
	"log"

	"github.com/sametick/sametick/engine"
)

type Position struct{ X, Y int32 }

type Velocity struct{ X, Y int32 }

// Launch is a player's order to send off a new ball.
type Launch struct{ Velocity Velocity }

// A Game holds the handles that its systems use.
type Game struct {
	position *engine.Component[Position]
	velocity *engine.Component[Velocity]
	launch   *engine.CommandType[Launch]
	moving   *engine.Query
}

func (g *Game) Setup(w *engine.World) error {
	g.position = engine.NewComponent[Position](w, "Position")
	g.velocity = engine.NewComponent[Velocity](w, "Velocity")
	g.launch = engine.NewCommandType[Launch](w, "launch")
	g.moving = engine.NewQuery(w, engine.Write(g.position), engine.Read(g.velocity))

	w.AddSystem(engine.System{
		Name:  "launch",
		Phase: engine.Ingress,
		Uses:  []engine.Access{engine.Write(g.position, g.velocity)},
		Run:   g.launchBalls,
	})
	w.AddSystem(engine.System{Name: "move", Uses: []engine.Access{g.moving}, Run: g.move})
	return nil
}

func (g *Game) launchBalls(w *engine.World) {
	for _, order := range g.launch.All() {
		if w.Room() > 0 {
			ball := w.Spawn()
			g.position.Set(ball, Position{})
			g.velocity.Set(ball, order.Velocity)
		}
	}
}

func (g *Game) move(*engine.World) {
	engine.Each2(g.moving, g.position, g.velocity, func(_ engine.Entity, p *Position, v *Velocity) {
		p.X += v.X
		p.Y += v.Y
	})
}

func Example() {
	var game Game
	w, err := engine.New(engine.Config{EntityBudget: 100, Validate: true}, game.Setup)
	if err != nil {
		log.Fatal(err)
	}
	if err := game.launch.Submit(engine.Stamp{Source: "ada", Seq: 1, Tick: 2}, Launch{Velocity{3, 4}}); err != nil {
		log.Fatal(err)
	}
	for range 3 {
		if err := w.Step(); err != nil {
			log.Fatal(err)
		}
	}
	engine.Each(game.moving, game.position, func(e engine.Entity, p *Position) {
		fmt.Println("tick", w.Tick(), e, "is at", *p)
	})
	// Output: tick 3 entity 99 (generation 1) is at {6 8}
}
