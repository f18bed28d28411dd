package engine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sametick/sametick/engine/internal/layout"
	"github.com/sametick/sametick/engine/internal/scramble"
	"github.com/sametick/sametick/internal/command"
)

// Role says what a piece of state, or a system, is for. A field of a component
// or resource takes one from a tag such as `det:"presentation"`.
//
// Only authoritative state is hashed and saved. The rest may have any Go type,
// and adding, renaming or resizing it changes no hash and no log's identity.
type Role uint8

const (
	// Authoritative state may decide later ticks.
	Authoritative Role = iota
	// Derived state is rebuilt from authoritative state before anything reads it.
	Derived
	// Observation state holds traces and debug data. The simulation never reads it back.
	Observation
	// Presentation state holds interpolation and effects. The simulation never reads it back.
	Presentation
)

func (r Role) String() string {
	return nameOf([]string{"authoritative", "derived", "observation", "presentation"}, r)
}

// isView reports whether the role is one that the simulation never reads.
func (r Role) isView() bool { return r == Observation || r == Presentation }

// State is something that systems read and write: a [Component], [Resource],
// [Attachment], [Cache] or [Queue].
type State interface {
	info() *stateInfo
}

// stateInfo is what every kind of state has.
type stateInfo struct {
	world      *World
	kind, name string
	role       Role

	// version rises whenever the state may have been written.
	version uint64
	// mixed marks authoritative state with fields that are not.
	mixed bool

	component component  // set for a component
	cache     *cacheInfo // set for a cache
}

func (s *stateInfo) info() *stateInfo { return s }

func (s *stateInfo) label() string { return s.kind + " " + s.name }

// register fills in s. On an error s still works well enough for setup to finish.
func (w *World) register(s *stateInfo, kind, name string, role Role) bool {
	*s = stateInfo{world: w, kind: kind, name: name, role: role}
	switch {
	case !w.checkName("ecs", kind, name):
	case role > Presentation:
		w.misuse("ecs/role_invalid", "%s: there is no role %d", s.label(), role)
	case slices.ContainsFunc(w.states, func(other *stateInfo) bool { return other.name == name }):
		w.misuse("ecs/"+kind+"_duplicate", "%s: the name is taken", s.label())
	default:
		w.states = append(w.states, s)
		return true
	}
	return false
}

// checkName reports whether something may be registered now under this name.
func (w *World) checkName(subsystem, kind, name string) bool {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	switch {
	case w.stage != settingUp:
		w.misuse(subsystem+"/registration_closed", "%s %s: register it in the setup function of engine.New", kind, name)
	case command.CheckName(name) != nil || strings.ContainsFunc(name, unprintable):
		w.misuse(subsystem+"/name_invalid", "%s %.40q: a name is 1 to %d bytes of printable text", kind, name, command.MaxNameBytes)
	default:
		return true
	}
	return false
}

// unhashed is one piece of state that is not authoritative.
type unhashed struct {
	name     string
	scramble func(*scramble.Scrambler)
}

// addTaggedFields records the fields of authoritative state that are not authoritative themselves.
func (s *stateInfo) addTaggedFields(fields []layout.Unhashed, scrambleField func(*scramble.Scrambler, []int)) {
	for _, field := range fields {
		s.mixed = true
		s.world.unhashed = append(s.world.unhashed, unhashed{s.name + field.Path, func(noise *scramble.Scrambler) {
			scrambleField(noise, field.Steps)
		}})
	}
}
