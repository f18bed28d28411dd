package engine

import (
	"iter"
	"strings"
)

// A Query visits the entities that have some components and lack others. Use
// [Each] to visit them one at a time, or [Query.Chunks] for whole columns.
//
// The order is by archetype, the set of components that an entity has, and then
// by ascending slot. In the [Strict] profile archetypes are sorted by their
// components' registration order; in [Laige] they come as they were first seen.
//
// While any query is running, the entities that it and other queries visit stay
// the same: destroys and component additions and removals wait, and are applied
// in request order when the outermost query ends.
type Query struct {
	world              *World
	list               []term
	required, excluded signature

	matched      []*archetype
	orderVersion uint64
}

// NewQuery returns a query for entities with all the components that are given
// to [Read] or [Write], and none given to [Without]. Make it once and keep it.
func NewQuery(w *World, components ...Access) *Query {
	q := &Query{world: w}
	for _, t := range w.flatten("a query", components) {
		c := t.state.component
		switch {
		case c == nil:
			w.misuse("ecs/query_invalid", "a query lists %s, which is not a component", t.state.label())
			continue
		case q.required.has(c.index()) || q.excluded.has(c.index()):
			w.misuse("ecs/query_invalid", "a query lists %s twice", t.state.label())
			continue
		case t.mode == excluding:
			q.excluded.toggle(c.index())
		default:
			q.required.toggle(c.index())
		}
		q.list = append(q.list, t)
	}
	if q.required == (signature{}) {
		w.misuse("ecs/query_invalid", "a query must read or write a component; World.Entities visits every entity")
	}
	return q
}

func (q *Query) terms() []term { return q.list }

func (q *Query) label() string {
	names := make([]string, len(q.list))
	for i, t := range q.list {
		names[i] = [...]string{"without ", "read ", "write "}[t.mode] + t.state.name
	}
	return "the query (" + strings.Join(names, ", ") + ")"
}

// Len returns the number of entities that the query would visit.
func (q *Query) Len() (n int) {
	for _, t := range q.list {
		t.state.use(min(t.mode, reading))
	}
	for _, a := range q.archetypes() {
		n += a.len()
	}
	return n
}

// A Chunk is the entities of one archetype. [Component.Column] gives their data.
type Chunk struct {
	query     *Query
	archetype *archetype
}

// Entities returns the owner of each row. The caller must not change the slice,
// which is good until the loop's body ends.
func (c Chunk) Entities() []Entity { return c.archetype.owners.rows }

// Chunks runs the query, an archetype at a time. No chunk is empty.
func (q *Query) Chunks() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		for _, a := range q.begin() {
			if len(a.owners.rows) > 0 && !yield(Chunk{q, a}) {
				break
			}
		}
		q.end()
	}
}

// archetypes returns those that match, in the order of the profile.
func (q *Query) archetypes() []*archetype {
	w := q.world
	if q.orderVersion == w.orderVersion {
		return q.matched
	}
	order := w.firstMet
	if w.config.Profile == Strict {
		order = w.sortedArchetypes()
	}
	q.matched, q.orderVersion = q.matched[:0], w.orderVersion
	for _, a := range order {
		// Spawning changes the bare archetype at once, so no query may visit it.
		if a.index != bare && a.signature.intersection(&q.required) == q.required && a.signature.intersection(&q.excluded) == (signature{}) {
			q.matched = append(q.matched, a)
		}
	}
	return q.matched
}

func (q *Query) begin() []*archetype {
	w := q.world
	w.openQuery++
	for _, a := range q.archetypes() {
		w.merge(a)
	}
	for _, t := range q.list {
		t.state.lend(t.mode)
	}
	if w.config.Validate {
		w.watchColumns(q)
	}
	return q.matched
}

func (q *Query) end() {
	w := q.world
	if w.config.Validate {
		w.checkColumns(q)
	}
	for _, t := range q.list {
		if t.mode == writing {
			t.state.version++ // a cache may have been built from half the writes
		}
	}
	if w.openQuery--; w.openQuery == 0 {
		w.applyDeferred()
	}
}

// A change is a request that waits for the outermost query to end.
type change struct {
	kind      changeKind
	entity    Entity
	component component
	staged    int // where the component keeps the value to set
}

type changeKind uint8

const (
	setting changeKind = iota
	removing
	destroying
)

func (w *World) applyDeferred() {
	for _, c := range w.deferred {
		if c.kind != destroying {
			c.component.apply(c)
		} else if w.Alive(c.entity) {
			w.destroy(c.entity)
		}
	}
	w.deferred = emptied(w.deferred)
}

// emptied returns a buffer to use again, or nil in place of a huge one.
func emptied[T any](buffer []T) []T {
	if len(buffer) > 4*keptChanges {
		return nil
	}
	clear(buffer)
	return buffer[:0]
}
