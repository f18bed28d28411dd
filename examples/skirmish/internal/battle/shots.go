package battle

import (
	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
)

// A Shot flies over everything, and hurts the enemies around where it lands.
type Shot struct {
	Flight int16 // ticks left
	Team   Team
	Kind   Kind // of the unit that fired it
}

// A Blast is a shot that has landed.
type Blast struct {
	At   fixed.Vec2
	Shot Shot
}

// fire has every loaded unit shoot at where its target stands now.
func (b *Battle) fire(w *engine.World) {
	random := w.Rand()
	engine.Each3(b.acting, b.position, b.badge, b.unit, func(_ engine.Entity, at *fixed.Vec2, badge *Badge, u *Unit) {
		if u.Reload > 0 {
			u.Reload--
			return
		}
		if !w.Alive(u.Target) || w.Room() == 0 {
			return
		}
		kind := &kinds[badge.Kind]
		target, _ := b.position.Get(u.Target)
		miss := kind.scatter.Neg().Lerp(kind.scatter, fixed.Unit(random.Uint64()))
		path := target.Sub(*at).Rotate(miss)
		flight := path.Length().Div(kind.shotSpeed).Floor() + 1
		u.Reload = kind.reload

		e := w.Spawn()
		b.position.Set(e, *at)
		b.velocity.Set(e, path.Scale(fixed.Ratio(1, flight)))
		b.shot.Set(e, Shot{Flight: int16(flight), Team: badge.Team, Kind: badge.Kind})
	})
}

// land turns the shots that have arrived into blasts.
func (b *Battle) land(w *engine.World) {
	engine.Each2(b.flying, b.position, b.shot, func(e engine.Entity, at *fixed.Vec2, shot *Shot) {
		if shot.Flight--; shot.Flight == 0 {
			b.blasts.Push(Blast{*at, *shot})
			w.Destroy(e)
		}
	})
}

func (b *Battle) wound(*engine.World) {
	grid := b.grid.Get()
	for blast := range b.blasts.Drain() {
		kind := &kinds[blast.Shot.Kind]
		for victim := range grid.near(blast.Shot.Team.enemy(), blast.At, kind.blastSize) {
			u, _ := b.unit.Get(victim)
			u.Health -= kind.damage
			b.unit.Set(victim, u)
		}
		b.exploded.Emit(blast)
	}
}
