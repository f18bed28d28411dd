package engine

import (
	"fmt"

	"github.com/sametick/sametick/engine/internal/layout"
)

// Go cannot make a pointer read-only, so validation hashes what a system was
// only to read, before and after it had the chance.

// A watch is state as it was when a query or an actor began.
type watch struct {
	digest, version uint64
}

func (w *World) watchColumns(q *Query) {
	for _, t := range q.list {
		w.watches = append(w.watches, watch{w.columnDigest(q, t), t.state.version})
	}
}

func (w *World) checkColumns(q *Query) {
	for i, before := range w.popWatches(len(q.list)) {
		t := q.list[i]
		w.compare(t.state, before, w.columnDigest(q, t), t.mode == writing, "through a query that only reads it")
	}
}

func (w *World) watchResources() {
	for _, r := range w.resources {
		w.watches = append(w.watches, watch{w.resourceDigest(r), r.info().version})
	}
}

func (w *World) checkResources() {
	for i, before := range w.popWatches(len(w.resources)) {
		r := w.resources[i]
		w.compare(r.info(), before, w.resourceDigest(r), false, "without calling Edit")
	}
}

func (w *World) popWatches(n int) []watch {
	rest := len(w.watches) - n
	popped := w.watches[rest:]
	w.watches = w.watches[:rest]
	return popped
}

func (w *World) compare(s *stateInfo, before watch, digest uint64, writable bool, how string) {
	switch {
	case digest == before.digest:
	case !w.mayDecide("change the authoritative part of", s.label()):
	case !writable && s.version == before.version:
		w.misuse("system/undeclared_write", "%s was changed %s", s.label(), how)
	}
}

func (w *World) columnDigest(q *Query, t term) uint64 {
	out := w.startDigest()
	if t.mode != excluding {
		for _, a := range q.matched {
			a.columns[a.signature.rank(t.state.component.index())].write(out)
		}
	}
	return layout.Sum(out.Bytes)
}

func (w *World) resourceDigest(r resource) uint64 {
	out := w.startDigest()
	r.write(out)
	return layout.Sum(out.Bytes)
}

func (w *World) startDigest() *layout.Writer {
	w.writer.Reset(layout.Digest, w.writer.Bytes[:0])
	return &w.writer
}

func (w *World) checkInvariants() {
	if err := w.brokenInvariant(); err != nil {
		w.misuse("ecs/invariant", "the world is corrupt: %w", err)
	}
}

// brokenInvariant checks that rows, slots and the free stack tell one story.
func (w *World) brokenInvariant() error {
	rows := 0
	for _, a := range w.archetypes {
		w.merge(a)
		rows += a.len()
		for i, c := range a.columns {
			if c.length() != a.len() {
				return fmt.Errorf("%s has %d rows for the %d entities with %s", w.components[a.ids[i]].info().label(), c.length(), a.len(), w.componentNames(a))
			}
		}
		for row, e := range a.owners.rows {
			if !w.Alive(e) || w.slots[e.slot].archetype != a.index || row > 0 && a.owners.rows[row-1].slot >= e.slot {
				return fmt.Errorf("%v should not be row %d of the entities with %s; was the slice of Chunk.Entities changed?", e, row, w.componentNames(a))
			}
		}
	}
	for _, e := range w.free {
		if w.slots[e.slot].generation != 0 {
			return fmt.Errorf("slot %d is both free and in use", e.slot)
		}
	}
	if rows != w.Len() {
		return fmt.Errorf("there are %d rows for %d entities", rows, w.Len())
	}
	return nil
}
