// Package battle is the simulation of skirmish: two armies fight over three
// flags, and each scores for as long as it holds them.
//
// Players give two orders, [Recruit] and [March]. Everything else follows from
// those and the seed, so peers exchange only orders and a log holds only orders.
//
// Start reading at [New], which lists all the state and every step of a tick.
//
//detlint:sim floats=ban maps=ban
package battle

import (
	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
)

// Config has room for two full armies and a shot in the air for every unit.
var Config = engine.Config{Seed: 1, TickRateHz: 60, EntityBudget: 2 * teams * squads * squadLimit}

// A Battle holds the handles to one world's state, and no state of its own:
// whatever a system has to remember belongs in the world, where it is hashed,
// saved and rolled back.
type Battle struct {
	world *engine.World

	// Authoritative: this decides the game.
	position *engine.Component[fixed.Vec2]
	velocity *engine.Component[fixed.Vec2]
	badge    *engine.Component[Badge]
	unit     *engine.Component[Unit]
	shot     *engine.Component[Shot]
	match    *engine.Resource[Match]

	// Not hashed: a bug here can spoil a picture, but cannot split the players.
	thought  *engine.Attachment[Thought]
	previous *engine.Attachment[fixed.Vec2]
	exploded *engine.Event[Blast]
	fell     *engine.Event[Death]

	grid    *engine.Cache[grid]
	blasts  *engine.Queue[Blast]
	recruit *engine.CommandType[Recruit]
	march   *engine.CommandType[March]

	// Queries. Units and shots both have a position and a velocity.
	bodies, moving, units, steering, acting, shots, flying *engine.Query
}

// New sets up a battle in an empty world.
func New(w *engine.World) *Battle {
	b := &Battle{
		world:    w,
		position: engine.NewComponent[fixed.Vec2](w, "Position"),
		velocity: engine.NewComponent[fixed.Vec2](w, "Velocity"),
		badge:    engine.NewComponent[Badge](w, "Badge"),
		unit:     engine.NewComponent[Unit](w, "Unit"),
		shot:     engine.NewComponent[Shot](w, "Shot"),
		match:    engine.NewResource[Match](w, "Match"),
		thought:  engine.NewAttachment[Thought](w, "Thought", engine.Observation),
		previous: engine.NewAttachment[fixed.Vec2](w, "Previous", engine.Presentation),
		exploded: engine.NewEvent[Blast](w, "Exploded"),
		fell:     engine.NewEvent[Death](w, "Fell"),
		blasts:   engine.NewQueue[Blast](w, "Blasts"),
		recruit:  engine.NewCommandType[Recruit](w, "recruit"),
		march:    engine.NewCommandType[March](w, "march"),
	}
	read, write := engine.Read, engine.Write
	b.bodies = engine.NewQuery(w, read(b.position))
	b.moving = engine.NewQuery(w, write(b.position), read(b.velocity))
	b.units = engine.NewQuery(w, read(b.position, b.badge))
	b.steering = engine.NewQuery(w, read(b.position, b.badge), write(b.velocity, b.unit))
	b.acting = engine.NewQuery(w, read(b.position, b.badge), write(b.unit))
	b.shots = engine.NewQuery(w, read(b.position, b.shot))
	b.flying = engine.NewQuery(w, read(b.position), write(b.shot))
	b.grid = engine.NewCache(w, "Grid", b.fillGrid, b.units)

	// Nothing spawns, dies or moves from "score" to "wound", so they share one grid.
	add := func(phase engine.Phase, name string, run func(*engine.World), uses ...engine.Access) {
		w.AddSystem(engine.System{Name: name, Phase: phase, Uses: uses, Run: run})
	}
	add(engine.Ingress, "obey", b.obey, write(b.match, b.position, b.velocity, b.badge, b.unit))
	add(engine.Control, "land", b.land, b.flying, write(b.blasts))
	add(engine.Control, "score", b.score, write(b.match), read(b.grid))
	add(engine.Plan, "think", b.think, b.steering, read(b.match, b.grid), write(b.thought))
	add(engine.Apply, "wound", b.wound, read(b.grid), write(b.blasts, b.unit))
	add(engine.Apply, "fire", b.fire, b.acting, write(b.position, b.velocity, b.shot))
	w.AddSystem(engine.System{
		Name: "remember", Phase: engine.Apply, Role: engine.Presentation,
		Uses: []engine.Access{b.bodies, write(b.previous)}, Run: b.remember,
	})
	add(engine.Apply, "move", b.move, b.moving)
	add(engine.Cleanup, "bury", b.bury, b.acting, write(b.match))

	b.deploy(w)
	return b
}
