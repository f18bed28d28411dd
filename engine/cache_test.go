package engine_test

import (
	"testing"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/internal/tooling"
)

func TestCacheIsRebuiltOnlyWhenItsSourcesChange(t *testing.T) {
	var (
		health, other *engine.Component[int32]
		bonus         *engine.Resource[int32]
		total         *engine.Cache[int32]
		all           *engine.Query
		e             engine.Entity
		builds, seen  int32
	)
	w := newWorld(t, engine.Config{EntityBudget: 2, Validate: true}, func(w *engine.World) {
		health, other, bonus = engine.NewComponent[int32](w, "Health"), engine.NewComponent[int32](w, "Other"), engine.NewResource[int32](w, "Bonus")
		all = engine.NewQuery(w, engine.Read(health))
		double := engine.NewCache(w, "Double", func(n *int32) { *n, builds = 2**bonus.Get(), builds+100 }, engine.Read(bonus))
		total = engine.NewCache(w, "Total", func(n *int32) {
			*n, builds = *double.Get(), builds+1
			engine.Each(all, health, func(_ engine.Entity, h *int32) { *n += *h })
		}, all, engine.Read(double))
		w.AddSystem(engine.System{Name: "read", Uses: uses(engine.Read(total)), Run: func(*engine.World) { seen = *total.Get() }})
		e = w.Spawn()
		health.Set(e, 1)
		other.Set(e, 0)
	})
	var checkpoint engine.Checkpoint
	check(t, w.Save(&checkpoint))
	restore := func() { check(t, w.Restore(&checkpoint)) }
	for _, c := range []struct {
		name         string
		change       func()
		seen, builds int32
	}{
		{"setup", func() {}, 1, 101},
		{"an unrelated write", func() { other.Set(e, 9) }, 1, 0},
		{"a set", func() { health.Set(e, 2) }, 2, 1},
		{"a query", func() {
			engine.Each(engine.NewQuery(w, engine.Write(health)), health, func(_ engine.Entity, h *int32) { *h += *total.Get() })
		}, 4, 2},
		{"a rollback", restore, 1, 1},
		{"an edit", func() { *bonus.Edit() = 5 }, 11, 101},
		{"a destroy", func() { w.Destroy(e) }, 10, 1},
		{"a rollback of the edit", restore, 1, 101},
		{"a scramble", func() { tooling.Of(w).Scramble("Total", 0) }, 1, 1},
	} {
		builds = 0
		c.change()
		step(t, w, 2)
		wantList(t, "the value and the rebuilds after "+c.name, []int32{seen, builds}, c.seen, c.builds)
	}
}

// A cache may point into a resource's slices, whose memory a restore reuses.
func TestCacheOfSubslicesSurvivesRollback(t *testing.T) {
	var route *engine.Resource[[][]int32]
	var leg *engine.Cache[[]int32]
	w := newWorld(t, engine.Config{}, func(w *engine.World) {
		route = engine.NewResource[[][]int32](w, "Route")
		*route.Edit() = [][]int32{{1}, {2, 3, 4}}
		leg = engine.NewCache(w, "Leg", func(leg *[]int32) { *leg = (*route.Get())[1] }, engine.Read(route))
	})
	var checkpoint engine.Checkpoint
	rollBack := func(want ...int32) {
		t.Helper()
		for range 3 {
			wantList(t, "the leg", *leg.Get(), want...)
			check(t, w.Save(&checkpoint))
			check(t, w.Restore(&checkpoint))
		}
	}
	check(t, w.LoadSnapshot(snapshot(t, w)))
	rollBack(2, 3, 4)
	legs := *route.Edit()
	legs[1] = legs[1][1:]
	rollBack(3, 4)
}
