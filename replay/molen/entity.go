package molen

import (
	"fmt"
	"slices"
	"strconv"
)

// An Entity is an id with named components, each a JSON object.
//
// Writes apply at once. Spawns, destroys and removals are held until the last
// command of the tick, or the running system, has finished.
type Entity struct {
	world      *World
	id         string
	components Components // values are shared, so replaced and never edited
	removals   []string   // held
}

// Entity returns the entity with an id, or nil. It also finds a held spawn.
func (w *World) Entity(id string) *Entity { return w.byID[id] }

// Query returns the entities that have all the named components, in creation
// order. It misses held spawns.
func (w *World) Query(components ...string) []*Entity {
	var found []*Entity
	for _, e := range w.entities {
		if !slices.ContainsFunc(components, func(name string) bool { return !e.Has(name) }) {
			found = append(found, e)
		}
	}
	return found
}

// Spawn creates an entity with a generated id. Its components can be written at once.
func (w *World) Spawn(components Components) *Entity { return w.spawn("", withDefaults(components)) }

func (w *World) spawn(id string, components Components) *Entity {
	for id == "" || w.byID[id] != nil {
		id = "e" + strconv.FormatUint(w.nextEntitySeq, 10)
		w.nextEntitySeq++
	}
	if components == nil {
		components = Components{}
	}
	e := &Entity{world: w, id: id, components: components}
	w.byID[id] = e
	w.spawned = append(w.spawned, e)
	return e
}

func (w *World) applyHeld() {
	w.entities = append(w.entities, w.spawned...)
	for _, e := range w.stripped {
		for _, name := range e.removals {
			delete(e.components, name)
		}
		e.removals = nil
	}
	for _, e := range w.doomed {
		if w.byID[e.id] == e {
			delete(w.byID, e.id)
		}
	}
	if len(w.doomed) > 0 {
		w.entities = slices.DeleteFunc(w.entities, func(e *Entity) bool { return w.byID[e.id] != e })
	}
	w.spawned, w.stripped, w.doomed = nil, nil, nil
}

// ID returns the entity's id.
func (e *Entity) ID() string { return e.id }

// Has reports whether the entity has a component.
func (e *Entity) Has(component string) bool {
	_, has := e.components[component]
	return has
}

// Get decodes a component into the value that into points to, as
// encoding/json would. A missing component is an error.
func (e *Entity) Get(component string, into any) error {
	if !e.Has(component) {
		return fmt.Errorf("entity %q has no component %q", e.id, component)
	}
	return e.blame(component, convert(e.components[component], into))
}

// Set replaces or adds a component, and cancels its held removal. The value
// must encode as a JSON object, so NaN and infinities are errors.
func (e *Entity) Set(component string, value any) error { return e.write(component, nil, value) }

// Patch is like [Entity.Set], but keeps the members that value does not have.
func (e *Entity) Patch(component string, value any) error {
	return e.write(component, field[object](e.components, component), value)
}

func (e *Entity) write(component string, kept object, value any) error {
	var written object
	if err := convert(value, &written); err != nil {
		return e.blame(component, err)
	}
	e.components[component] = merge(kept, written)
	e.removals = slices.DeleteFunc(e.removals, func(name string) bool { return name == component })
	return nil
}

// Remove asks for a component to be removed.
func (e *Entity) Remove(component string) {
	e.removals = append(e.removals, component)
	e.world.stripped = append(e.world.stripped, e)
}

// Destroy asks for the entity to be destroyed. Asking again does nothing.
func (e *Entity) Destroy() { e.world.doomed = append(e.world.doomed, e) }

func (e *Entity) blame(component string, err error) error {
	if err != nil {
		return fmt.Errorf("entity %q, component %q: %w", e.id, component, err)
	}
	return nil
}
