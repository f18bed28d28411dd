package battle

import (
	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
)

// Recruit buys new units for one of the sender's squads: as many as it has
// room and gold for, up to Count.
type Recruit struct {
	Squad uint8
	Kind  Kind
	Count uint8
}

// March sends one of the sender's squads to a place.
type March struct {
	Squad uint8
	To    fixed.Vec2
}

// obey carries out this tick's orders. They come from the network, so any of
// them may be nonsense; every peer ignores the same ones.
func (b *Battle) obey(w *engine.World) {
	for stamp, order := range b.recruit.All() {
		team := teamOf(stamp)
		if team == Nobody || order.Squad >= squads || order.Kind >= kindCount {
			continue
		}
		army, cost := &b.match.Edit().Armies[team], kinds[order.Kind].cost
		for range min(int32(order.Count), army.Gold/cost, squadLimit-army.Squads[order.Squad].Size) {
			army.Gold -= cost
			b.enlist(w, team, order.Squad, order.Kind, 8)
		}
	}
	for stamp, order := range b.march.All() {
		if team := teamOf(stamp); team != Nobody && order.Squad < squads {
			b.match.Edit().Armies[team].Squads[order.Squad].Goal = order.To.Clamp(point(0, 0), point(Width, Height))
		}
	}
}

func teamOf(stamp engine.Stamp) Team {
	for team := range Team(teams) {
		if stamp.Source == team.String() {
			return team
		}
	}
	return Nobody
}

// enlist spawns a unit in its squad's lane, at most depth from its own edge.
func (b *Battle) enlist(w *engine.World, team Team, squad uint8, kind Kind, depth int32) {
	if w.Room() == 0 {
		return
	}
	const lane = Height / squads
	random := w.Rand()
	at := point(depth, lane).Mul(fixed.Vec2{X: fixed.Unit(random.Uint64()), Y: fixed.Unit(random.Uint64())})
	at.Y = at.Y.Add(fixed.Int(int32(squad) * lane))
	unit := Unit{Health: kinds[kind].health}
	if team == Blue {
		at.X, unit.Heading = fixed.Int(Width).Sub(at.X), fixed.Pi()
	}

	e := w.Spawn()
	b.position.Set(e, at)
	b.velocity.Set(e, fixed.Vec2{})
	b.badge.Set(e, Badge{Team: team, Kind: kind, Squad: squad, Post: uint8(random.Range(0, posts))})
	b.unit.Set(e, unit)
	b.match.Edit().Armies[team].Squads[squad].Size++
}
