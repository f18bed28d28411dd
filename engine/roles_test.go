package engine_test

import (
	"slices"
	"testing"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
	"github.com/sametick/sametick/internal/tooling"
)

type plainUnit struct {
	Team   uint8
	Health int32
}

type dressedUnit struct {
	Sprite *string `det:"presentation"`
	Team   uint8
	Threat int64 `det:"derived"`
	Health int32
}

// addBattle adds the authoritative part of a game whose unit is a T.
func addBattle[T any](w *engine.World, health func(*T) *int32) {
	units := engine.NewComponent[T](w, "Unit")
	all := engine.NewQuery(w, engine.Write(units))
	w.AddSystem(engine.System{Name: "fight", Uses: uses(all), Run: func(w *engine.World) {
		units.Set(w.Spawn(), *new(T))
		engine.Each(all, units, func(e engine.Entity, u *T) {
			if *health(u) -= w.Rand().SignedRange(0, 4); *health(u) < -8 {
				w.Destroy(e)
			}
		})
	}})
}

func TestOtherRolesChangeNoHash(t *testing.T) {
	inBothProfiles(t, func(t *testing.T, profile engine.Profile) {
		config := engine.Config{Profile: profile, EntityBudget: 64, Validate: true}
		plain := newWorld(t, config, func(w *engine.World) { addBattle(w, func(u *plainUnit) *int32 { return &u.Health }) })
		dressed := newWorld(t, config, func(w *engine.World) {
			trails := engine.NewAttachment[[]float64](w, "Trail", engine.Presentation)
			engine.NewResourceAs[map[string]int](w, "Trace", engine.Observation)
			engine.NewCache(w, "Grid", func(*[]int) {})
			engine.NewEvent[string](w, "died")
			w.AddSystem(engine.System{Name: "trail", Phase: engine.Ingress, Role: engine.Presentation, Uses: uses(engine.Write(trails)), Run: func(w *engine.World) {
				for e := range w.Entities() {
					*trails.Edit(e) = append(*trails.Get(e), 0.5)
				}
			}})
			addBattle(w, func(u *dressedUnit) *int32 { return &u.Health })
		})
		tools := tooling.Of(dressed)
		wantList(t, "the unhashed state", tools.Unhashed(), "Trail", "Trace", "Grid", "Unit.Sprite", "Unit.Threat")
		wantHash(t, "the schema hash", dressed.SchemaHash(), plain.SchemaHash())
		for range 30 {
			step(t, plain, 1)
			step(t, dressed, 1)
			for _, name := range tools.Unhashed() {
				tools.Scramble(name, dressed.Tick())
			}
			wantHash(t, "the hash", dressed.Hash(), plain.Hash())
			wantList(t, "the snapshot", snapshot(t, dressed), snapshot(t, plain)...)
			wantList(t, "the dump", slices.Collect(tools.Records()), slices.Collect(tooling.Of(plain).Records())...)
		}
	})
}

func TestScrambleReachesOnlyWhatItNames(t *testing.T) {
	var units *engine.Component[dressedUnit]
	var army *engine.Resource[[]dressedUnit]
	var trace *engine.Resource[int64]
	var marks *engine.Attachment[int64]
	var e engine.Entity
	w := newWorld(t, engine.Config{EntityBudget: 1}, func(w *engine.World) {
		units, army = engine.NewComponent[dressedUnit](w, "Unit"), engine.NewResource[[]dressedUnit](w, "Army")
		trace, marks = engine.NewResourceAs[int64](w, "Trace", engine.Observation), engine.NewAttachment[int64](w, "Mark", engine.Derived)
		e, *army.Edit() = w.Spawn(), make([]dressedUnit, 2)
		units.Set(e, dressedUnit{})
	})
	want := make([]bool, 4)
	for i, name := range []string{"Unit.Threat", "Army[].Threat", "Trace", "Mark"} {
		tooling.Of(w).Scramble(name, 1)
		u, _ := units.Get(e)
		want[i] = true
		wantList(t, "what has changed", []bool{u.Threat != 0, (*army.Get())[1].Threat != 0, *trace.Get() != 0, *marks.Get(e) != 0}, want...)
	}
}

func TestAttachmentsFollowTheirEntities(t *testing.T) {
	var names *engine.Attachment[string]
	w := newWorld(t, engine.Config{EntityBudget: 300}, func(w *engine.World) { names = engine.NewAttachment[string](w, "Name", engine.Presentation) })
	kept := w.Spawn()
	var checkpoint engine.Checkpoint
	check(t, w.Save(&checkpoint))
	*names.Edit(kept), *names.Edit(w.Spawn()) = "kept", "mispredicted"
	check(t, w.Restore(&checkpoint))
	respawned := w.Spawn()
	got := []string{*names.Get(kept), *names.Get(respawned)}

	*names.Edit(respawned) = "destroyed"
	w.Destroy(respawned)
	got = append(got, *names.Get(w.Spawn()))
	check(t, w.LoadSnapshot(snapshot(t, w)))
	wantList(t, "the names", append(got, *names.Get(kept)), "kept", "", "", "")
}

func TestRecords(t *testing.T) {
	w := newWorld(t, engine.Config{EntityBudget: 13, Nondeterministic: true}, func(w *engine.World) {
		body := engine.NewComponent[struct{ Velocity fixed.Vec2 }](w, "Body")
		engine.NewResource[struct{ Red int8 }](w, "Score")
		w.AddSystem(engine.System{Name: "move", Run: idle})
		body.Set(w.Spawn(), struct{ Velocity fixed.Vec2 }{})
		w.Destroy(w.Spawn())
	})
	var paths []string
	for record := range tooling.Of(w).Records() {
		paths = append(paths, record.Path)
	}
	wantList(t, "the paths", paths, "tick", "resource Score.Red", "entity 12", "entity 12.Body.Velocity.X", "entity 12.Body.Velocity.Y",
		"system move.generator", "free[0]", "unused slots")
}

// Without validation too: these would make the hash depend on what is not hashed.
func TestOnlyAuthoritativeSystemsWriteAuthoritativeState(t *testing.T) {
	for want, add := range map[string]func(w *engine.World, write func()){
		"system draw: its role is presentation": func(w *engine.World, write func()) {
			w.AddSystem(engine.System{Name: "draw", Role: engine.Presentation, Run: func(*engine.World) { write() }})
		},
		"cache Grid: its role is derived": func(w *engine.World, write func()) {
			grid := engine.NewCache(w, "Grid", func(*int) { write() })
			w.AddSystem(engine.System{Name: "plan", Uses: uses(engine.Read(grid)), Run: idle})
		},
	} {
		w := newWorld(t, engine.Config{}, func(w *engine.World) {
			score := engine.NewResource[int32](w, "Score")
			add(w, func() { *score.Edit()++ })
		})
		wantError(t, w.Step(), engine.ErrInvalidArgument, want, "cannot write resource Score")

		w = newWorld(t, engine.Config{}, func(w *engine.World) {
			health := engine.NewComponent[int32](w, "Health")
			all := engine.NewQuery(w, engine.Write(health))
			add(w, func() { engine.Each(all, health, func(engine.Entity, *int32) {}) })
		})
		wantError(t, w.Step(), engine.ErrInvalidArgument, want, "cannot write component Health")
	}
}

func TestSetupGeneratorIsNotForSystems(t *testing.T) {
	w := newWorld(t, engine.Config{}, func(w *engine.World) {
		random := w.Rand()
		random.Uint64()
		w.AddSystem(engine.System{Name: "gamble", Run: func(w *engine.World) {
			if w.Tick() == 2 {
				random.Uint64()
			}
		}})
	})
	step(t, w, 1)
	wantError(t, w.Step(), engine.ErrInvalidArgument, "tick 2: system gamble", "generator of setup")
}

func TestScrambleReachesPrivateFieldsAndEntities(t *testing.T) {
	type spot struct{ x int64 }
	type aim struct{ Target engine.Entity }
	var (
		unnamed *engine.Resource[struct{ last int64 }]
		pointed *engine.Resource[*spot]
		listed  *engine.Resource[[]spot]
		aimed   *engine.Resource[aim]
		handle  *engine.Resource[struct{ World *engine.World }]
	)
	w := newWorld(t, engine.Config{}, func(w *engine.World) {
		unnamed, aimed = engine.NewResourceAs[struct{ last int64 }](w, "Unnamed", engine.Derived), engine.NewResourceAs[aim](w, "Aim", engine.Derived)
		pointed, listed = engine.NewResourceAs[*spot](w, "Pointed", engine.Derived), engine.NewResourceAs[[]spot](w, "Listed", engine.Derived)
		handle = engine.NewResourceAs[struct{ World *engine.World }](w, "Handle", engine.Presentation)
		*pointed.Edit(), *listed.Edit(), handle.Edit().World = new(spot), make([]spot, 2), w
	})
	for _, name := range tooling.Of(w).Unhashed() {
		tooling.Of(w).Scramble(name, 1)
	}
	wantList(t, "what has changed",
		[]bool{unnamed.Get().last != 0, (*pointed.Get()).x != 0, (*listed.Get())[0].x != 0, *aimed.Get() != aim{}, handle.Get().World != w},
		true, true, true, true, false)
}
