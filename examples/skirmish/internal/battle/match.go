package battle

import (
	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
)

// The size of the field, and how far from a flag a unit counts as holding it.
const (
	Width      = 320
	Height     = 180
	FlagRadius = 20
)

const (
	teams      = 2
	squads     = 9
	squadLimit = 120
	payPeriod  = 30 // ticks between scoring and pay
	pay        = 20
)

// Flags are where the armies meet.
var Flags = [...]fixed.Vec2{point(Width/2-28, 30), point(Width/2, Height/2), point(Width/2+28, Height-30)}

// A Team is one of the two players.
type Team uint8

// Red starts on the left and Blue on the right.
const (
	Red Team = iota
	Blue
	Nobody
)

// String is also the source that a team's orders must come from.
func (t Team) String() string { return [...]string{"red", "blue", "nobody"}[min(t, Nobody)] }

func (t Team) enemy() Team { return 1 - t }

// Match is the state that belongs to no one entity.
type Match struct {
	Armies  [teams]Army
	Holders [len(Flags)]Team
}

// An Army is what one player has.
type Army struct {
	Gold, Score int32
	Squads      [squads]Squad
}

// A Squad is the units that take an order together.
type Squad struct {
	Goal fixed.Vec2
	Size int32
}

// usualKinds is what each squad starts as.
var usualKinds = [squads]Kind{Raider, Archer, Raider, Archer, Mortar, Archer, Raider, Archer, Raider}

// deploy lines up both armies.
func (b *Battle) deploy(w *engine.World) {
	match := b.match.Edit()
	for flag := range match.Holders {
		match.Holders[flag] = Nobody
	}
	for team := range Team(teams) {
		for squad := range uint8(squads) {
			match.Armies[team].Squads[squad].Goal = Flags[squad/3]
			for range squadLimit {
				b.enlist(w, team, squad, usualKinds[squad], 80)
			}
		}
	}
}

// score gives each flag to the army with more units near it, and pays both.
func (b *Battle) score(w *engine.World) {
	if w.Tick()%payPeriod != 0 {
		return
	}
	match, grid := b.match.Edit(), b.grid.Get()
	for flag, at := range Flags {
		var present [teams]int32
		for team := range Team(teams) {
			for range grid.near(team, at, fixed.Int(FlagRadius)) {
				present[team]++
			}
		}
		if present[Red] > present[Blue] {
			match.Holders[flag] = Red
		} else if present[Blue] > present[Red] {
			match.Holders[flag] = Blue
		}
		if holder := match.Holders[flag]; holder != Nobody {
			match.Armies[holder].Score++
		}
	}
	for team := range match.Armies {
		match.Armies[team].Gold += pay
	}
}

func point(x, y int32) fixed.Vec2 { return fixed.Vec2{X: fixed.Int(x), Y: fixed.Int(y)} }
