package engine

import "iter"

// A Queue passes work from one system to a later one within a tick. It is not
// hashed or saved, so it is an error for it to hold work when the tick ends.
// Systems that push or drain declare [Write] of it.
type Queue[T any] struct {
	stateInfo
	items []T
	next  int
}

// queue is a Queue of any type.
type queue interface {
	State
	waiting() int
	reset()
}

// NewQueue registers a queue during setup.
func NewQueue[T any](w *World, name string) *Queue[T] {
	q := new(Queue[T])
	if w.register(&q.stateInfo, "queue", name, Authoritative) {
		w.queues = append(w.queues, q)
	}
	return q
}

// Push adds an item. Only an authoritative system may.
func (q *Queue[T]) Push(item T) {
	w := q.world
	q.use(writing)
	if w.stage != ticking {
		w.misuse("ecs/queue_outside_tick", "cannot push to queue %s outside a tick", q.name)
	} else if w.mayDecide("push to queue", q.name) {
		q.items = append(q.items, item)
	}
}

// Drain takes the items in the order they were pushed, including any that are
// pushed on the way. Stopping early leaves the rest.
func (q *Queue[T]) Drain() iter.Seq[T] {
	return func(yield func(T) bool) {
		q.use(writing)
		if !q.world.mayDecide("drain queue", q.name) {
			return
		}
		for q.next < len(q.items) {
			q.next++
			if !yield(q.items[q.next-1]) {
				return
			}
		}
	}
}

// Len returns the number of items not yet drained.
func (q *Queue[T]) Len() int {
	q.use(reading)
	return q.waiting()
}

func (q *Queue[T]) waiting() int { return len(q.items) - q.next }

func (q *Queue[T]) reset() { q.items, q.next = emptied(q.items), 0 }
