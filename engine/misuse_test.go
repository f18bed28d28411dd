package engine_test

import (
	"fmt"
	"testing"

	"github.com/sametick/sametick/engine"
)

func systems(list ...engine.System) func(*engine.World) {
	return func(w *engine.World) {
		for _, s := range list {
			s.Run = idle
			w.AddSystem(s)
		}
	}
}

type tree struct{ Children []tree }

type mistagged struct {
	X int32 `det:"cosmetic"`
}

func TestSetupMisuse(t *testing.T) {
	foreign := newSwarm(t, 1, 1)
	for want, setup := range map[string]func(*engine.World){
		"component Body.Hull[].X is float64: float arithmetic differs between machines; use fixed.Scalar": component[struct{ Hull [2]struct{ X float64 } }]("Body"),

		"Body is float32":                   component[float32]("Body"),
		"Body.N is int: its width":          component[struct{ N int }]("Body"),
		"Body is uint: its width":           component[uint]("Body"),
		"Body is uintptr":                   component[uintptr]("Body"),
		"Body is *int32: an address":        component[*int32]("Body"),
		"Body is map[bool]bool: its order":  component[map[bool]bool]("Body"),
		"Body is []uint8: a component has":  component[[]byte]("Body"),
		"Body is string: a component has":   component[string]("Body"),
		"Body is error: what it holds":      component[error]("Body"),
		`Body.X: unknown tag det:"cosmetic`: component[mistagged]("Body"),
		`component "": a name is`:           component[bool](""),

		"resource Tree.Children[] is engine_test.tree: it contains itself": func(w *engine.World) { engine.NewResource[tree](w, "Tree") },

		"command aim is float64": func(w *engine.World) { engine.NewCommandType[float64](w, "aim") },
		"resource Body: the name is taken": func(w *engine.World) {
			engine.NewComponent[bool](w, "Body")
			engine.NewResource[bool](w, "Body")
		},
		"attachment Sprite cannot be authoritative": func(w *engine.World) { engine.NewAttachment[bool](w, "Sprite", engine.Authoritative) },
		"component Position of another world":       func(w *engine.World) { engine.NewQuery(w, engine.Read(foreign.position)) },
		"a query must read or write":                func(w *engine.World) { engine.NewQuery(w) },
		"resource Score, which is not a component": func(w *engine.World) {
			engine.NewQuery(w, engine.Read(engine.NewResource[bool](w, "Score")))
		},
		"cache Grid cannot use attachment Sprite": func(w *engine.World) {
			engine.NewCache(w, "Grid", func(*bool) {}, engine.Read(engine.NewAttachment[bool](w, "Sprite", engine.Presentation)))
		},
		"system a has the role authoritative, so it cannot read resource Trace": func(w *engine.World) {
			systems(engine.System{Name: "a", Uses: uses(engine.Read(engine.NewResourceAs[bool](w, "Trace", engine.Observation)))})(w)
		},
		"system a has the role presentation, so it cannot write resource Score": func(w *engine.World) {
			systems(engine.System{Name: "a", Role: engine.Presentation, Uses: uses(engine.Write(engine.NewResource[bool](w, "Score")))})(w)
		},
		"system a has no Run": func(w *engine.World) { w.AddSystem(engine.System{Name: "a"}) },

		"state that has not been registered": systems(engine.System{Name: "a", Uses: uses(engine.Read((*engine.Component[bool])(nil)))}),
		"query that has not been made":       systems(engine.System{Name: "a", Uses: uses((*engine.Query)(nil))}),
		"system a: the name is taken":        systems(engine.System{Name: "a"}, engine.System{Name: "a"}),
		"negative budget":                    systems(engine.System{Name: "a", Budget: -1}),
		"different names":                    systems(engine.System{Name: "a", After: []string{"b", "b"}}),
		"after b, but there is no such":      systems(engine.System{Name: "a", After: []string{"b"}}),
		"b of the later phase cleanup":       systems(engine.System{Name: "a", After: []string{"b"}}, engine.System{Name: "b", Phase: engine.Cleanup}),
		"b, whose role is observation":       systems(engine.System{Name: "a", After: []string{"b"}}, engine.System{Name: "b", Role: engine.Observation}),
		"each other: b after c after b": systems(
			engine.System{Name: "a", After: []string{"b"}}, engine.System{Name: "b", After: []string{"c"}}, engine.System{Name: "c", After: []string{"b"}}),
	} {
		_, err := tryWorld(engine.Config{}, setup)
		wantError(t, err, engine.ErrInvalidArgument, want)
	}
}

// Setup goes on after an error, so the handles that it gets must not crash it.
func TestRefusedHandlesAreHarmless(t *testing.T) {
	_, err := tryWorld(engine.Config{EntityBudget: 2}, func(w *engine.World) {
		bad, good := engine.NewComponent[int](w, "Bad"), engine.NewComponent[bool](w, "Good")
		e := w.Spawn()
		good.Set(e, true)
		bad.Set(e, 1)
		bad.Get(e)
		engine.Each2(engine.NewQuery(w, engine.Read(good, bad)), good, bad, func(engine.Entity, *bool, *int) { bad.Remove(e) })
		*engine.NewResource[int](w, "Worse").Edit() = *engine.NewCache[int](w, "Worst", nil).Get()
		engine.NewCommandType[int](w, "order").New(engine.Stamp{}, 1)
		w.Hash()
	})
	wantError(t, err, engine.ErrInvalidArgument, "Bad is int")
}

func TestLimits(t *testing.T) {
	for want, add := range map[string]func(w *engine.World, name string, e engine.Entity){
		"component 257: a world has at most 256": func(w *engine.World, name string, _ engine.Entity) { component[bool](name)(w) },
		"system 257: a world has at most 256":    func(w *engine.World, name string, _ engine.Entity) { systems(engine.System{Name: name})(w) },
		"all 9 entities":                         func(w *engine.World, _ string, _ engine.Entity) { w.Spawn() },
		"cannot set 33 on entity 8":              func(w *engine.World, name string, e engine.Entity) { engine.NewComponent[bool](w, name).Set(e, true) },
	} {
		_, err := tryWorld(engine.Config{EntityBudget: 9}, func(w *engine.World) {
			e := w.Spawn()
			for i := range 257 {
				add(w, fmt.Sprint(i+1), e)
			}
		})
		wantError(t, err, engine.ErrBudgetExhausted, want)
	}
}

type unit struct {
	Health int32
	Flash  float64 `det:"presentation"`
}

// A kit has one of everything, for a system to misuse.
type kit struct {
	*engine.World
	unit           *engine.Component[unit]
	other          *engine.Component[bool]
	score          *engine.Resource[int32]
	hits           *engine.Queue[bool]
	died           *engine.Event[bool]
	total          *engine.Cache[int32]
	sprite         *engine.Attachment[string]
	reader, writer *engine.Query
	alive, dead    engine.Entity
}

func newKit(t *testing.T, role engine.Role, declare func(*kit) engine.Access, run func(*kit)) *kit {
	k := new(kit)
	k.World = newWorld(t, engine.Config{EntityBudget: 4, Validate: true}, func(w *engine.World) {
		k.unit, k.other = engine.NewComponent[unit](w, "Unit"), engine.NewComponent[bool](w, "Other")
		k.score, k.hits, k.died = engine.NewResource[int32](w, "Score"), engine.NewQueue[bool](w, "hits"), engine.NewEvent[bool](w, "died")
		k.total, k.sprite = engine.NewCache(w, "Total", func(*int32) {}), engine.NewAttachment[string](w, "Sprite", engine.Presentation)
		k.reader, k.writer = engine.NewQuery(w, engine.Read(k.unit)), engine.NewQuery(w, engine.Write(k.unit))
		k.alive, k.dead = w.Spawn(), w.Spawn()
		k.unit.Set(k.alive, unit{})
		w.Destroy(k.dead)
		w.AddSystem(engine.System{Name: "culprit", Role: role, Uses: uses(declare(k)), Run: func(*engine.World) { run(k) }})
	})
	return k
}

func hurt(_ engine.Entity, u *unit) { u.Health-- }

func TestSystemMisuse(t *testing.T) {
	declare := func(k *kit) engine.Access { return engine.Write(k.unit, k.hits, k.sprite) }
	for want, run := range map[string]func(*kit){
		"system culprit: cannot set Unit on entity 2 (generation 1): it is not alive": func(k *kit) { k.unit.Set(k.dead, unit{}) },

		"cannot remove Unit on no entity":       func(k *kit) { k.unit.Remove(engine.Entity{}) },
		"cannot destroy entity 2":               func(k *kit) { k.Destroy(k.dead) },
		"has no attachment Sprite":              func(k *kit) { k.sprite.Edit(k.dead) },
		"queue hits still holds 1":              func(k *kit) { k.hits.Push(true) },
		"reads component Other, but does not":   func(k *kit) { k.other.Has(k.alive) },
		"writes resource Score, but does not":   func(k *kit) { k.score.Edit() },
		"reads cache Total, but does not":       func(k *kit) { k.total.Get() },
		"cannot read died back":                 func(k *kit) { k.died.Count() },
		"Unit was changed through a query":      func(k *kit) { engine.Each(k.reader, k.unit, hurt) },
		"Other is not read or written by the q": func(k *kit) { engine.Each(k.reader, k.other, func(engine.Entity, *bool) {}) },
		"register it in the setup function":     func(k *kit) { engine.NewComponent[bool](k.World, "Late") },
		"the world is corrupt": func(k *kit) {
			for chunk := range k.reader.Chunks() {
				chunk.Entities()[0] = k.dead
			}
		},
	} {
		wantError(t, newKit(t, engine.Authoritative, declare, run).Step(), engine.ErrInvalidArgument, "tick 1", want)
	}

	readScore := func(k *kit) engine.Access { return engine.Read(k.score) }
	err := newKit(t, engine.Authoritative, readScore, func(k *kit) { *k.score.Get()++ }).Step()
	wantError(t, err, engine.ErrInvalidArgument, "resource Score was changed without calling Edit")

	step(t, newKit(t, engine.Authoritative, declare, func(k *kit) {
		engine.Each(k.writer, k.unit, hurt)
		wantError(t, k.Step(), engine.ErrInvalidArgument, "during a tick")
		wantError(t, k.Submit(engine.Command{}), engine.ErrInvalidArgument, "during a tick")
		wantError(t, k.Save(new(engine.Checkpoint)), engine.ErrInvalidArgument, "during a tick")
	}).World, 1)
}

func TestPresentationSystemCannotDecide(t *testing.T) {
	declare := func(k *kit) engine.Access { return k.writer }
	for want, run := range map[string]func(*kit){
		"cannot spawn":                   func(k *kit) { k.Spawn() },
		"cannot destroy":                 func(k *kit) { k.Destroy(k.alive) },
		"cannot set Unit":                func(k *kit) { k.unit.Set(k.alive, unit{}) },
		"cannot emit died":               func(k *kit) { k.died.Emit(true) },
		"have a generator":               func(k *kit) { k.Rand().Uint64() },
		"authoritative part of componen": func(k *kit) { engine.Each(k.writer, k.unit, hurt) },
	} {
		wantError(t, newKit(t, engine.Presentation, declare, run).Step(), engine.ErrInvalidArgument, "system culprit", want)
	}
	step(t, newKit(t, engine.Presentation, declare, func(k *kit) {
		engine.Each(k.writer, k.unit, func(_ engine.Entity, u *unit) { u.Flash += float64(len(k.died.Latest()) + 1) })
	}).World, 1)
}
