package engine

import "github.com/sametick/sametick/engine/internal/scramble"

// An Attachment is a component that is not authoritative: per-entity data of any
// type, such as a sprite or an AI trace. Every live entity has one, at first the
// zero T. It takes no component id and no part in queries, so adding one
// changes no hash and no order.
//
// [World.Restore] keeps the values of the entities that are alive both before
// and after it; [World.LoadSnapshot] keeps none.
type Attachment[T any] struct {
	stateInfo
	pages []*[pageSlots]attached[T] // by slot, made on first use
}

const pageSlots = 256

type attached[T any] struct {
	value      T
	generation uint32
}

// attachment is an Attachment of any type.
type attachment interface {
	forget(slot uint32)
	forgetDead()
	forgetAll()
}

// NewAttachment registers an attachment during setup. The role is [Derived],
// [Observation] or [Presentation].
func NewAttachment[T any](w *World, name string, role Role) *Attachment[T] {
	a := &Attachment[T]{pages: make([]*[pageSlots]attached[T], len(w.slots)/pageSlots+1)}
	if !w.register(&a.stateInfo, "attachment", name, role) {
		return a
	}
	if role == Authoritative {
		w.misuse("ecs/role_invalid", "attachment %s cannot be authoritative; use engine.NewComponent", name)
	}
	w.attachments = append(w.attachments, a)
	w.unhashed = append(w.unhashed, unhashed{name, func(noise *scramble.Scrambler) {
		for e := range w.Entities() {
			noise.Scramble(a.at(e), nil)
		}
	}})
	return a
}

// Get returns a live entity's value, for reading only.
func (a *Attachment[T]) Get(e Entity) *T {
	a.use(reading)
	return a.at(e)
}

// Edit returns a live entity's value, for changing. The pointer is good while e is alive.
func (a *Attachment[T]) Edit(e Entity) *T {
	a.use(writing)
	return a.at(e)
}

func (a *Attachment[T]) at(e Entity) *T {
	if !a.world.Alive(e) {
		a.world.misuse("ecs/stale_entity_access", "%v has no %s: it is not alive", e, a.label())
		return new(T)
	}
	page := &a.pages[e.slot/pageSlots]
	if *page == nil {
		*page = new([pageSlots]attached[T])
	}
	entry := &(*page)[e.slot%pageSlots]
	entry.generation = e.generation
	return &entry.value
}

func (a *Attachment[T]) forget(slot uint32) {
	if page := a.pages[slot/pageSlots]; page != nil {
		page[slot%pageSlots] = attached[T]{}
	}
}

func (a *Attachment[T]) forgetDead() {
	for p, page := range a.pages {
		if page == nil {
			continue
		}
		for i := range page {
			if e := (Entity{uint32(p*pageSlots + i), page[i].generation}); e.generation != 0 && !a.world.Alive(e) {
				page[i] = attached[T]{}
			}
		}
	}
}

func (a *Attachment[T]) forgetAll() { clear(a.pages) }
