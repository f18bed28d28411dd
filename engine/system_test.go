package engine_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/rng"
	"github.com/sametick/sametick/internal/tooling"
)

func TestScheduleAndGenerators(t *testing.T) {
	var ran, observed []string
	draws := map[string]uint64{}
	w := newWorld(t, engine.Config{Seed: 5}, func(w *engine.World) {
		for _, s := range []engine.System{
			{Name: "draw", Phase: engine.Cleanup, Role: engine.Presentation},
			{Name: "a", After: []string{"c", "input"}},
			{Name: "b"},
			{Name: "c", Phase: engine.Apply},
			{Name: "d"},
			{Name: "input", Phase: engine.Ingress},
		} {
			s.Run = func(w *engine.World) {
				if ran = append(ran, s.Name); s.Role == engine.Authoritative {
					draws[s.Name] = w.Rand().Uint64()
				}
			}
			w.AddSystem(s)
		}
	})
	tooling.Of(w).Observe(func(system string) { observed = append(observed, system) })
	step(t, w, 1)
	wantList(t, "the order", ran, "input", "b", "c", "a", "d", "draw")
	wantList(t, "the checkpoints", observed, ran[:5]...)
	master := rng.New(5)
	for i, name := range []string{"a", "b", "c", "d", "input"} {
		substream := master.Substream(uint32(i + 1))
		wantHash(t, "the draw of "+name, draws[name], substream.Uint64())
	}
}

func TestQueuesAndEvents(t *testing.T) {
	var landed *engine.Event[uint64]
	w := newWorld(t, engine.Config{Validate: true}, func(w *engine.World) {
		hits := engine.NewQueue[uint64](w, "hits")
		landed = engine.NewEvent[uint64](w, "landed")
		w.AddSystem(engine.System{Name: "land", Uses: uses(engine.Write(hits)), Run: func(*engine.World) {
			for hit := range hits.Drain() {
				if landed.Emit(hit); hit < 10 {
					hits.Push(hit * 100)
				}
			}
		}})
		w.AddSystem(engine.System{Name: "aim", Phase: engine.Plan, Uses: uses(engine.Write(hits)), Run: func(w *engine.World) {
			hits.Push(w.Tick())
			hits.Push(10)
		}})
	})
	step(t, w, 2)
	wantList(t, "the events", landed.Latest(), 2, 10, 200)
	wantList(t, "the counts", []uint64{landed.Count(), w.EventCount()}, 6, 6)
}

func TestNestedQueriesDeferToTheOutermost(t *testing.T) {
	s := newSwarm(t, 3, 1)
	pairs := 0
	engine.Each(s.moving, s.position, func(outer engine.Entity, _ *Position) {
		for range s.moving.Chunks() {
			s.Destroy(outer)
			s.Destroy(outer)
			break
		}
		engine.Each(s.moving, s.position, func(engine.Entity, *Position) { pairs++ })
	})
	check(t, s.Err())
	wantList(t, "the pairs and the survivors", []int{pairs, s.moving.Len()}, 9, 0)
}

func TestEachOfThreeAndFour(t *testing.T) {
	s := newSwarm(t, 2, 1)
	for i, mark := range s.marks {
		mark.Set(s.entities[1], uint32(i+1))
	}
	marked := engine.NewQuery(s.World, s.moving, engine.Read(s.marks[0], s.marks[1], s.marks[2]))
	var seen []uint32
	engine.Each3(marked, s.marks[2], s.marks[0], s.marks[1], func(e engine.Entity, c, a, b *uint32) { seen = append(seen, e.Slot(), *a, *b, *c) })
	engine.Each4(marked, s.velocity, s.marks[0], s.marks[1], s.marks[2], func(_ engine.Entity, v *Velocity, a, b, c *uint32) {
		seen = append(seen, uint32(v.Y), *a, *b, *c)
	})
	wantList(t, "the values", seen, 0, 1, 2, 3, 2, 1, 2, 3)
}

func TestGuardrailsOnlyWarn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log eventLog
		config := engine.Config{EntityBudget: 4, ChurnBudget: 4, SystemBudget: time.Millisecond, Logger: log.logger()}
		w := newWorld(t, config, func(w *engine.World) {
			mark := engine.NewComponent[bool](w, "Mark")
			w.AddSystem(engine.System{Name: "peek", Uses: uses(engine.Read(mark)), Run: idle})
			w.AddSystem(engine.System{Name: "churn", Uses: uses(engine.Write(mark)), Run: func(w *engine.World) {
				time.Sleep(time.Duration(w.Tick()) * time.Millisecond)
				w.Spawn()
				for _, e := range slices.Collect(w.Entities()) {
					mark.Set(e, true)
					mark.Remove(e)
				}
			}})
		})
		step(t, w, 4)
		for event, want := range map[string]int{
			"ecs/churn_per_frame": 2, "ecs/entity_budget_25": 1, "ecs/entity_budget_50": 1, "ecs/entity_budget_100": 1,
			"system/budget_overrun": 1, "system/budget_critical": 2, "system/read_before_write": 1,
		} {
			if got := log.count(event); got != want {
				t.Errorf("%s was logged %d times, want %d", event, got, want)
			}
		}
	})
}

func TestFailedTickStopsTheWorldUntilRestore(t *testing.T) {
	crash := true
	w := newWorld(t, engine.Config{EntityBudget: 1}, func(w *engine.World) {
		mark := engine.NewComponent[bool](w, "Mark")
		marked := engine.NewQuery(w, engine.Read(mark))
		mark.Set(w.Spawn(), true)
		w.AddSystem(engine.System{Name: "reap", Run: func(w *engine.World) {
			engine.Each(marked, mark, func(e engine.Entity, _ *bool) {
				if w.Destroy(e); crash {
					panic("the game's own bug")
				}
			})
		}})
	})
	var checkpoint engine.Checkpoint
	check(t, w.Save(&checkpoint))
	func() {
		defer func() { wantList(t, "the panic", []any{recover()}, "the game's own bug") }()
		step(t, w, 1)
	}()
	wantError(t, w.Step(), engine.ErrInvalidArgument, "tick 1: system reap: it panicked")
	wantError(t, w.Save(&checkpoint), engine.ErrInvalidArgument, "panicked")
	wantList(t, "the tick", []uint64{w.Tick()}, 0)

	crash = false
	check(t, w.Restore(&checkpoint))
	alive := w.Len()
	step(t, w, 1)
	wantList(t, "the population", []int{alive, w.Len()}, 1, 0)
}
