package engine

import "reflect"

// Access says what a query visits or what a system uses. Make one with [Read],
// [Write] or [Without]. A [Query] is the Access of all its own terms.
type Access interface {
	terms() []term
}

type mode uint8

const (
	excluding mode = iota
	reading
	writing
)

type term struct {
	state *stateInfo // nil if the caller passed nil
	mode  mode
}

type termList []term

func (l termList) terms() []term { return l }

// Read declares state that is read but not changed.
func Read(states ...State) Access { return termsOf(reading, states) }

// Write declares state that may be read and changed.
func Write(states ...State) Access { return termsOf(writing, states) }

// Without makes a query skip the entities that have any of the components.
func Without(components ...State) Access { return termsOf(excluding, components) }

func termsOf(m mode, states []State) termList {
	list := make(termList, len(states))
	for i, state := range states {
		list[i] = term{infoOf(state), m}
	}
	return list
}

// infoOf returns nil for a handle that has not been assigned yet.
func infoOf(state State) *stateInfo {
	if isNil(state) {
		return nil
	}
	return state.info()
}

// flatten returns the terms of accesses, which owner declares, that belong to w.
func (w *World) flatten(owner string, accesses []Access) (terms []term) {
	for _, access := range accesses {
		if isNil(access) {
			w.misuse("system/io_unregistered", "%s uses a query that has not been made yet", owner)
			continue
		}
		for _, t := range access.terms() {
			switch {
			case t.state == nil:
				w.misuse("system/io_unregistered", "%s uses state that has not been registered yet", owner)
			case t.state.world != w:
				w.misuse("system/io_unregistered", "%s uses %s of another world", owner, t.state.label())
			default:
				terms = append(terms, t)
			}
		}
	}
	return terms
}

// An actor is code that the engine runs with declared access: a system, or a cache's rebuild.
type actor struct {
	label  string
	role   Role
	id     int // from 1; 0 unless it is an authoritative system
	modes  map[*stateInfo]mode
	caches []*cacheInfo // the ones it reads, in declaration order
}

func newActor(label string, role Role, terms []term) actor {
	a := actor{label: label, role: role, modes: map[*stateInfo]mode{}}
	for _, t := range terms {
		if t.state.cache != nil && a.modes[t.state] == excluding {
			a.caches = append(a.caches, t.state.cache)
		}
		a.modes[t.state] = max(a.modes[t.state], t.mode)
	}
	return a
}

// use notes an access, and under validation checks that it was declared.
func (s *stateInfo) use(m mode) {
	if m == writing {
		s.version++
	}
	if s.world.config.Validate {
		s.checkDeclared(m)
	}
}

// lend is use for an access that hands out pointers. What goes through them
// cannot be refused, so the borrower's role is checked now.
func (s *stateInfo) lend(m mode) {
	if a := s.world.actor; m == writing && a != nil && a.role != Authoritative && s.role == Authoritative && !s.mixed {
		s.world.mayDecide("write", s.label())
	}
	s.use(m)
}

func (s *stateInfo) checkDeclared(m mode) {
	w := s.world
	switch {
	case w.actor == nil || w.actor.modes[s] >= m:
	case m == writing:
		w.misuse("system/undeclared_write", "it writes %s, but does not declare engine.Write of it", s.label())
	default:
		w.misuse("system/undeclared_read", "it reads %s, but does not declare it", s.label())
	}
}

// mayDecide reports whether the running code may change what later ticks do.
func (w *World) mayDecide(verb, object string) bool {
	if w.actor == nil || w.actor.role == Authoritative {
		return true
	}
	w.misuse("system/not_authoritative", "its role is %s, so it cannot %s %s", w.actor.role, verb, object)
	return false
}

// isNil sees through an interface to a nil pointer.
func isNil(handle any) bool {
	v := reflect.ValueOf(handle)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
