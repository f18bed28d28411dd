package battle

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
)

// start returns a new battle in a world that checks every system's declared access.
func start(t *testing.T) *Battle {
	t.Helper()
	config := Config
	config.Validate = true
	var b *Battle
	if _, err := engine.New(config, func(w *engine.World) error {
		b = New(w)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func play(t *testing.T, b *Battle, ticks int) {
	t.Helper()
	for range ticks {
		must(t, b.PlayBots())
		must(t, b.world.Step())
	}
}

func TestBotsFightARealBattle(t *testing.T) {
	b := start(t)
	veterans := slices.Collect(b.world.Entities())
	play(t, b, 800)

	survivors := slices.DeleteFunc(slices.Clone(veterans), func(e engine.Entity) bool { return !b.world.Alive(e) })
	fallen, recruited := len(veterans)-len(survivors), b.units.Len()-len(survivors)
	if len(veterans) < 2000 || fallen < 100 || recruited < 100 || b.shots.Len() < 20 {
		t.Errorf("%d units began, %d of them fell, %d recruits live and %d shots fly", len(veterans), fallen, recruited, b.shots.Len())
	}

	var sizes [teams][squads]int32
	b.EachUnit(fixed.Int(1), func(_ fixed.Vec2, badge Badge) { sizes[badge.Team][badge.Squad]++ })
	for team, army := range b.Match().Armies {
		if army.Score == 0 || army.Gold < 0 {
			t.Errorf("%v has score %d and gold %d", Team(team), army.Score, army.Gold)
		}
		for i, squad := range army.Squads {
			if squad.Size != sizes[team][i] || squad.Size > squadLimit {
				t.Errorf("%v squad %d has %d units but counts %d", Team(team), i, sizes[team][i], squad.Size)
			}
		}
	}
}

func TestNonsenseOrdersChangeNothing(t *testing.T) {
	pestered, quiet := start(t), start(t)
	for _, b := range []*Battle{pestered, quiet} {
		b.match.Edit().Armies[Red].Gold = 100
		b.match.Edit().Armies[Red].Squads[0].Size = 0
	}
	from := func(source string, seq uint64) engine.Stamp { return engine.Stamp{Source: source, Seq: seq, Tick: 1} }
	must(t, pestered.recruit.Submit(from("red", 1), Recruit{Squad: squads, Count: 1}))
	must(t, pestered.recruit.Submit(from("red", 2), Recruit{Kind: kindCount, Count: 1}))
	must(t, pestered.recruit.Submit(from("red", 3), Recruit{Squad: 1, Count: 1}))  // a full squad
	must(t, pestered.recruit.Submit(from("blue", 1), Recruit{Squad: 0, Count: 1})) // no gold either
	must(t, pestered.recruit.Submit(from("nobody", 1), Recruit{Count: 1}))
	must(t, pestered.march.Submit(from("red", 4), March{Squad: math.MaxUint8}))
	must(t, pestered.march.Submit(from("green", 1), March{}))
	must(t, pestered.world.Step())
	must(t, quiet.world.Step())
	if pestered.world.Hash() != quiet.world.Hash() {
		t.Error("the orders changed the state")
	}
}

func TestOrdersStayWithinTheRules(t *testing.T) {
	b := start(t)
	army := &b.match.Edit().Armies[Blue]
	army.Gold, army.Squads[2].Size = 2*kinds[Mortar].cost+1, 0
	must(t, b.recruit.Submit(engine.Stamp{Source: "blue", Seq: 1, Tick: 1}, Recruit{Squad: 2, Kind: Mortar, Count: 200}))
	must(t, b.march.Submit(engine.Stamp{Source: "blue", Seq: 2, Tick: 1}, March{Squad: 2, To: point(30000, -30000)}))
	must(t, b.world.Step())
	want := Squad{Goal: point(Width, 0), Size: 2}
	if got := b.Match().Armies[Blue]; got.Squads[2] != want || got.Gold != 1 {
		t.Errorf("squad %v with %d gold left, want %v with 1", got.Squads[2], got.Gold, want)
	}
}

func TestGridFindsWhatAFullSearchDoes(t *testing.T) {
	b := start(t)
	r := rand.New(rand.NewPCG(1, 1))
	anywhere := func() fixed.Vec2 { return point(r.Int32N(Width+40)-20, r.Int32N(Height+40)-20) }
	engine.Each(b.moving, b.position, func(_ engine.Entity, at *fixed.Vec2) { *at = anywhere() })

	for range 300 {
		centre, radius, team := anywhere(), fixed.Int(r.Int32N(31)), Team(r.IntN(teams))
		var want, got []uint32
		engine.Each2(b.units, b.position, b.badge, func(e engine.Entity, at *fixed.Vec2, badge *Badge) {
			if badge.Team == team && at.Sub(centre).Length().LessEq(radius) {
				want = append(want, e.Slot())
			}
		})
		for e := range b.grid.Get().near(team, centre, radius) {
			got = append(got, e.Slot())
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("%v within %v of %v: got slots %v, want %v", team, radius, centre, got, want)
		}
	}
}

func TestUnitsAreDrawnBetweenTicks(t *testing.T) {
	b := start(t)
	positions := func(moment fixed.Scalar) (all []fixed.Vec2) {
		b.EachUnit(moment, func(at fixed.Vec2, _ Badge) { all = append(all, at) })
		return all
	}
	play(t, b, 2)
	before := positions(fixed.Int(1))
	play(t, b, 1)
	if !slices.Equal(positions(fixed.Int(0)), before) || slices.Equal(positions(fixed.Int(1)), before) {
		t.Error("a tick should start where the last one ended, and end elsewhere")
	}
}
