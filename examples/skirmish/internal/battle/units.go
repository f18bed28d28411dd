package battle

import (
	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
)

// A Badge is what never changes about a unit. It is apart from [Unit] so that
// the grid, which reads it, is not rebuilt every time a unit is hurt or turns.
type Badge struct {
	Team  Team
	Kind  Kind
	Squad uint8
	Post  uint8 // its place in the squad's formation
}

// A Unit is the rest of a soldier. Its fields go from largest to smallest and
// leave no padding, which lets the engine hash them where they lie.
type Unit struct {
	Target  engine.Entity // the enemy in reach, if any; it may have died since
	Heading fixed.Scalar  // radians
	Health  int16
	Reload  int16 // ticks until it can fire
}

// A Kind is a type of unit.
type Kind uint8

// Raiders are quick and tough, archers outrange them, and mortars punish crowds.
const (
	Raider Kind = iota
	Archer
	Mortar
	kindCount
)

// Distances are in field units and times in ticks.
var kinds = [kindCount]struct {
	cost                          int32
	health, damage, reload        int16
	speed, reach, sight           fixed.Scalar
	shotSpeed, scatter, blastSize fixed.Scalar
}{
	Raider: {
		cost: 1, health: 30, damage: 3, reload: 40,
		speed: fixed.Ratio(3, 10), reach: fixed.Int(5), sight: fixed.Int(12),
		shotSpeed: fixed.Int(1), scatter: fixed.Ratio(1, 10), blastSize: fixed.Int(1),
	},
	Archer: {
		cost: 1, health: 14, damage: 3, reload: 90,
		speed: fixed.Ratio(1, 5), reach: fixed.Int(18), sight: fixed.Int(18),
		shotSpeed: fixed.Int(1), scatter: fixed.Ratio(1, 10), blastSize: fixed.Int(1),
	},
	Mortar: {
		cost: 5, health: 8, damage: 2, reload: 360,
		speed: fixed.Ratio(3, 20), reach: fixed.Int(30), sight: fixed.Int(30),
		shotSpeed: fixed.Ratio(1, 2), scatter: fixed.Ratio(1, 5), blastSize: fixed.Int(3),
	},
}

const (
	thinkPeriod = 20 // ticks between a unit's decisions
	posts       = 120
)

var (
	elbowRoom = fixed.Int(2)
	maxTurn   = fixed.Int(1) // radians a decision
)

// A Thought is a unit's last decision, kept for whoever debugs the game.
type Thought struct {
	Tick   uint64
	Intent string
	Toward fixed.Vec2
}

// think lets a share of the units choose a target and a course.
func (b *Battle) think(w *engine.World) {
	match, grid, tick := b.match.Get(), b.grid.Get(), w.Tick()
	engine.Each4(b.steering, b.position, b.velocity, b.badge, b.unit, func(e engine.Entity, at, velocity *fixed.Vec2, badge *Badge, u *Unit) {
		if (tick+uint64(badge.Post))%thinkPeriod != 0 {
			return
		}
		kind := &kinds[badge.Kind]
		if !w.Alive(u.Target) {
			u.Target = grid.nearest(badge.Team.enemy(), *at, kind.sight)
		}
		thought := Thought{tick, "march", match.Armies[badge.Team].Squads[badge.Squad].Goal.Add(formation[badge.Post])}
		closeEnough := elbowRoom.Add(elbowRoom)
		if foe, ok := b.position.Get(u.Target); ok {
			thought.Intent, thought.Toward, closeEnough = "fight", foe, kind.reach
		}
		*b.thought.Edit(e) = thought

		course := thought.Toward.Sub(*at)
		distance := course.Length()
		u.Heading = turn(u.Heading, course.Angle())
		*velocity = jostle(grid, badge.Team, *at)
		if distance.Greater(closeEnough) {
			*velocity = velocity.Add(fixed.Polar(kind.speed, u.Heading))
			u.Target = engine.Entity{} // out of reach: look again next time
		}
	})
}

// formation spreads the posts evenly over a disc, as a sunflower does its seeds.
var formation = func() (offsets [posts]fixed.Vec2) {
	goldenAngle := fixed.Ratio(23999, 10000)
	for post := range int32(posts) {
		offsets[post] = fixed.Polar(fixed.Int(3*post).Sqrt(), fixed.Int(post).Mul(goldenAngle))
	}
	return offsets
}()

// turn returns heading moved the short way round towards wanted.
func turn(heading, wanted fixed.Scalar) fixed.Scalar {
	return wrap(heading.Add(wrap(wanted.Sub(heading)).Clamp(maxTurn.Neg(), maxTurn)))
}

// wrap brings an angle that is less than a turn out back between -π and π.
func wrap(angle fixed.Scalar) fixed.Scalar {
	pi := fixed.Pi()
	switch {
	case angle.Greater(pi):
		return angle.Sub(pi).Sub(pi)
	case angle.Less(pi.Neg()):
		return angle.Add(pi).Add(pi)
	}
	return angle
}

// jostle returns a slow drift away from friends who stand too close.
func jostle(grid *grid, team Team, at fixed.Vec2) fixed.Vec2 {
	var away offset
	for _, friend := range grid.near(team, at, elbowRoom) {
		away.x -= friend.x
		away.y -= friend.y
	}
	return point(away.x, away.y).Normalize().Scale(fixed.Ratio(1, 14))
}

func (b *Battle) move(*engine.World) {
	engine.Each2(b.moving, b.position, b.velocity, func(_ engine.Entity, at, velocity *fixed.Vec2) {
		*at = at.Add(*velocity)
	})
}

// A Death is where a unit fell.
type Death struct {
	At   fixed.Vec2
	Team Team
}

// bury removes the dead. The engine holds the removals back until the query ends.
func (b *Battle) bury(w *engine.World) {
	engine.Each3(b.acting, b.position, b.badge, b.unit, func(e engine.Entity, at *fixed.Vec2, badge *Badge, u *Unit) {
		if u.Health <= 0 {
			b.fell.Emit(Death{*at, badge.Team})
			b.match.Edit().Armies[badge.Team].Squads[badge.Squad].Size--
			w.Destroy(e)
		}
	})
}
