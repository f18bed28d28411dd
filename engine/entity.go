package engine

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
)

// An Entity is a handle to one thing in a world. It stays safe to hold after
// that thing is destroyed, and may be a field of a component, resource or
// command. The zero Entity is never alive.
type Entity struct {
	slot, generation uint32
}

// Slot returns a number below the entity budget that no other live entity has.
// The first entity gets the highest slot, and freed slots are reused first.
func (e Entity) Slot() uint32 { return e.slot }

// Generation tells apart the entities that have had one slot. It counts from 1.
func (e Entity) Generation() uint32 { return e.generation }

func (e Entity) String() string {
	if e == (Entity{}) {
		return "no entity"
	}
	return fmt.Sprintf("entity %d (generation %d)", e.slot, e.generation)
}

// MarshalText writes "slot:generation", so that a command with an Entity in it can be kept as JSON.
func (e Entity) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%d:%d", e.slot, e.generation), nil
}

// UnmarshalText reads what [Entity.MarshalText] wrote.
func (e *Entity) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), ":")
	slot, slotErr := strconv.ParseUint(before, 10, 32)
	generation, generationErr := strconv.ParseUint(after, 10, 32)
	if slotErr != nil || generationErr != nil {
		return malformed(`%.40q is not an entity; want "slot:generation"`, text)
	}
	*e = Entity{uint32(slot), uint32(generation)}
	return nil
}

// population is who is alive, and who comes next.
type population struct {
	slots []slot
	// untouched counts the slots, from 0 up, that have never been used.
	untouched uint32
	// free is a stack of the handles that will be given out before an untouched slot is.
	free []Entity
}

// A slot locates a live entity. It is zero while there is none.
type slot struct {
	generation uint32
	archetype  uint32 // index in World.archetypes
	row        uint32 // a hint: see archetype.rowOf
}

// Len returns the number of live entities.
func (w *World) Len() int { return len(w.slots) - w.Room() }

// Room returns how many more entities can be spawned.
func (w *World) Room() int { return len(w.slots[:w.untouched]) + len(w.free) }

// Alive reports whether e has been spawned and not destroyed.
func (w *World) Alive(e Entity) bool {
	return e.generation != 0 && e.slot < uint32(len(w.slots)) && w.slots[e.slot].generation == e.generation
}

// Spawn returns a new entity with no components. During a query the handle is
// good at once, but the entity gets its components, and so joins queries, only
// when the query ends. It is an error to spawn with no [World.Room].
func (w *World) Spawn() Entity {
	var e Entity
	switch last := len(w.free) - 1; {
	case !w.mayDecide("spawn", "an entity"):
		return e
	case last >= 0:
		e, w.free = w.free[last], w.free[:last]
	case w.untouched > 0:
		w.untouched--
		e = Entity{w.untouched, 1}
	default:
		w.fail(ErrBudgetExhausted, "ecs/entity_budget", "cannot spawn: all %d entities of Config.EntityBudget are alive", len(w.slots))
		return e
	}
	w.enter(w.archetypes[bare], e)
	w.checkPopulation()
	return e
}

// Destroy removes a live entity; during a query, when the query ends. Changes
// to it that were asked for later in that query are dropped.
func (w *World) Destroy(e Entity) {
	switch {
	case !w.mayDecide("destroy", "an entity"):
	case !w.Alive(e):
		w.misuse("ecs/stale_entity_destroy", "cannot destroy %v: it is not alive", e)
	case w.openQuery > 0:
		w.deferred = append(w.deferred, change{kind: destroying, entity: e})
	default:
		w.destroy(e)
	}
}

func (w *World) destroy(e Entity) {
	from := w.archetypes[w.slots[e.slot].archetype]
	w.leave(from, from.rowOf(w.slots, e.slot))
	w.slots[e.slot] = slot{}
	w.free = append(w.free, Entity{e.slot, e.generation%w.lastGeneration() + 1})
	for _, a := range w.attachments {
		a.forget(e.slot)
	}
	w.reclaim()
}

// lastGeneration is the one that 1 follows.
func (w *World) lastGeneration() uint32 {
	if w.config.Profile == Laige {
		return math.MaxUint16
	}
	return math.MaxUint32
}

// Entities visits every live entity by ascending slot. It is not a query:
// changes apply at once, and each slot is looked at when it is reached.
func (w *World) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for i := w.untouched; i < uint32(len(w.slots)); i++ {
			if generation := w.slots[i].generation; generation != 0 && !yield(Entity{i, generation}) {
				return
			}
		}
	}
}
