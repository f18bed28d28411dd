package engine

import (
	"slices"

	"github.com/sametick/sametick/engine/internal/scramble"
)

// A Cache is derived state of any type, such as a spatial grid or a flow field,
// that the engine rebuilds when its sources have changed.
//
// That happens just before a system that declares [Read] of it runs, so it holds
// still for the whole of a system, and otherwise in [Cache.Get].
type Cache[T any] struct {
	cacheInfo
	value T
}

type cacheInfo struct {
	stateInfo
	actor   actor
	sources []*stateInfo
	rebuild func()

	built bool
	// builtFrom is the sum of the sources' versions, which only rise.
	builtFrom uint64
}

// NewCache registers a cache during setup. The sources are the components,
// authoritative resources and other caches that rebuild reads, as [Read] terms
// or queries.
//
// Rebuild gets the old value so that it can reuse its memory. What it leaves
// must depend on the sources alone: not on the old value, nor on the tick.
func NewCache[T any](w *World, name string, rebuild func(*T), sources ...Access) *Cache[T] {
	c := new(Cache[T])
	c.rebuild = func() {}
	if !w.register(&c.stateInfo, "cache", name, Derived) {
		return c
	}
	label := c.label()
	terms := w.flatten(label, sources)
	for _, t := range terms {
		s := t.state
		if t.mode == writing || s.kind == "queue" || s.role != Authoritative && s.cache == nil {
			w.misuse("ecs/cache_invalid", "%s cannot use %s like that: its sources are components, authoritative resources and caches, which it only reads", label, s.label())
			return c
		}
		c.sources = append(c.sources, s)
	}
	if rebuild == nil {
		w.misuse("ecs/cache_invalid", "%s has no rebuild function", label)
		return c
	}
	c.actor, c.cache = newActor(label, Derived, terms), &c.cacheInfo
	c.rebuild = func() { rebuild(&c.value) }
	w.caches = append(w.caches, c.cache)
	w.unhashed = append(w.unhashed, unhashed{name, func(*scramble.Scrambler) {
		var zero T
		c.value, c.built = zero, false
	}})
	return c
}

// Get returns the value, for reading only.
func (c *Cache[T]) Get() *T {
	w := c.world
	if w.actor == nil {
		c.refresh()
	} else if !slices.Contains(w.actor.caches, &c.cacheInfo) {
		// Unlike other undeclared reads this one would return stale data, so it is always checked.
		w.misuse("system/undeclared_read", "it reads cache %s, but does not declare it", c.name)
	}
	return &c.value
}

func (c *cacheInfo) refresh() {
	w := c.world
	var sum uint64
	for _, s := range c.sources {
		if s.cache != nil {
			s.cache.refresh()
		} else if s.component != nil {
			sum += w.rowVersion // any move can change what a query visits, or in what order
		}
		sum += s.version
	}
	if c.built && sum == c.builtFrom {
		return
	}
	c.built = false
	c.version++
	w.act(&c.actor, c.rebuild)
	c.built, c.builtFrom = true, sum
}

func (w *World) invalidateCaches() {
	for _, c := range w.caches {
		c.built = false
	}
}
