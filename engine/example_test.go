package engine_test

import (
	"errors"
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

// A rollback game guesses at input that has not arrived, and runs those ticks again when it does.
func ExampleWorld_Restore() {
	var game Game
	w, err := engine.New(engine.Config{EntityBudget: 100}, game.Setup)
	if err != nil {
		log.Fatal(err)
	}
	var confirmed engine.Checkpoint
	if err := errors.Join(w.Save(&confirmed), w.Step(), w.Step()); err != nil {
		log.Fatal(err)
	}
	fmt.Println("guessed:", w.Len(), "balls at tick", w.Tick())

	arrived := game.launch.New(engine.Stamp{Source: "bob", Seq: 1, Tick: 1}, Launch{})
	if err := errors.Join(w.Restore(&confirmed), w.Submit(arrived), w.Step(), w.Step()); err != nil {
		log.Fatal(err)
	}
	fmt.Println("corrected:", w.Len(), "ball at tick", w.Tick())
	// Output:
	// guessed: 0 balls at tick 2
	// corrected: 1 ball at tick 2
}

// A player who joins late gets a snapshot from the host.
func ExampleWorld_LoadSnapshot() {
	host, err := engine.New(engine.Config{EntityBudget: 100, Seed: 2024}, new(Game).Setup)
	if err != nil {
		log.Fatal(err)
	}
	if err := host.Step(); err != nil {
		log.Fatal(err)
	}
	snapshot, err := host.AppendSnapshot(nil)
	if err != nil {
		log.Fatal(err)
	}

	config, err := engine.SnapshotConfig(snapshot, engine.Config{})
	if err != nil {
		log.Fatal(err)
	}
	guest, err := engine.New(config, new(Game).Setup)
	if err != nil {
		log.Fatal(err)
	}
	if err := guest.LoadSnapshot(snapshot); err != nil {
		log.Fatal(err)
	}
	fmt.Println(guest.Tick(), guest.Hash() == host.Hash())
	// Output: 1 true
}

func ExampleQuery_Chunks() {
	var game Game
	w, err := engine.New(engine.Config{EntityBudget: 100}, game.Setup)
	if err != nil {
		log.Fatal(err)
	}
	for x := range int32(3) {
		game.position.Set(w.Spawn(), Position{X: x})
	}
	resting := engine.NewQuery(w, engine.Read(game.position), engine.Without(game.velocity))
	for chunk := range resting.Chunks() {
		fmt.Println(game.position.Column(chunk))
	}
	// Output: [{2 0} {1 0} {0 0}]
}

// A cache may have any type. This one is rebuilt only when the tile map is edited.
func ExampleNewCache() {
	_, err := engine.New(engine.Config{}, func(w *engine.World) error {
		tiles := engine.NewResource[[]byte](w, "Tiles")
		census := engine.NewCache(w, "Census", func(census *map[byte]int) {
			fmt.Println("counting")
			*census = map[byte]int{}
			for _, tile := range *tiles.Get() {
				(*census)[tile]++
			}
		}, engine.Read(tiles))

		*tiles.Edit() = []byte("..#.")
		fmt.Println((*census.Get())['#'], (*census.Get())['.'])
		(*tiles.Edit())[0] = '#'
		fmt.Println((*census.Get())['#'], (*census.Get())['.'])
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// counting
	// 1 3
	// counting
	// 2 2
}

func ExampleNewComponent_refused() {
	type Body struct {
		Glow float64 `det:"presentation"`
		Mass int
	}
	_, err := engine.New(engine.Config{}, func(w *engine.World) error {
		engine.NewComponent[Body](w, "Body")
		return nil
	})
	fmt.Println(err)
	// Output: invalid_argument: component Body.Mass is int: its width depends on the machine; use int32 or int64
}
