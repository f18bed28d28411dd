package engine

// An Event tells the world outside the simulation, such as sound or a test,
// that something happened. Events are counted but never hashed, and the
// simulation cannot read them back: between systems, use a [Queue].
type Event[T any] struct {
	state stateInfo
	items []T
	count uint64
}

// event is an Event of any type.
type event interface {
	total() *uint64
	reset()
}

// NewEvent registers a kind of event during setup.
func NewEvent[T any](w *World, name string) *Event[T] {
	e := new(Event[T])
	if w.register(&e.state, "event", name, Observation) {
		w.events = append(w.events, e)
	}
	return e
}

// Emit records an event of the running tick. Only an authoritative system may.
func (e *Event[T]) Emit(value T) {
	if w := e.state.world; w.stage != ticking {
		w.misuse("ecs/event_outside_tick", "cannot emit %s outside a tick", e.state.name)
	} else if w.mayDecide("emit", e.state.name) {
		e.items = append(e.items, value)
		e.count++
	}
}

// Latest returns the events of the running or last tick, in order. The slice is
// good until the next tick or restore.
func (e *Event[T]) Latest() []T {
	if !e.readable() {
		return nil
	}
	return e.items
}

// Count returns how many have been emitted since the world was made or loaded
// from a snapshot. Ticks that were rolled back do not count.
func (e *Event[T]) Count() uint64 {
	if !e.readable() {
		return 0
	}
	return e.count
}

// EventCount returns the sum of [Event.Count] over all kinds.
func (w *World) EventCount() (total uint64) {
	if w.mayReadEvents("events") {
		for _, e := range w.events {
			total += *e.total()
		}
	}
	return total
}

func (e *Event[T]) readable() bool { return e.state.world.mayReadEvents(e.state.name) }

func (w *World) mayReadEvents(name string) bool {
	if w.actor == nil || w.actor.role.isView() {
		return true
	}
	w.misuse("system/event_read", "the simulation cannot read %s back, because events are not hashed; use a queue or a resource", name)
	return false
}

func (e *Event[T]) total() *uint64 { return &e.count }

func (e *Event[T]) reset() { e.items = emptied(e.items) }
