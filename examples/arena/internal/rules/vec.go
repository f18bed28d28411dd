package rules

import (
	"fmt"
	"math"

	"github.com/sametick/sametick/replay/molen"
)

// A vec lies on the ground plane.
//
// Every product below is wrapped in float64(), which forbids the compiler to
// fuse it with a later sum. Without that, arm64 leaves Molen's hashes within a
// few ticks.
type vec struct{ x, z float64 }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.z + b.z} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.z - b.z} }
func (a vec) times(k float64) vec { return vec{float64(a.x * k), float64(a.z * k)} }
func (a vec) dot(b vec) float64   { return float64(a.x*b.x) + float64(a.z*b.z) }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }

// unit leaves the zero vector as it is.
func (a vec) unit() vec {
	length := a.length()
	if length == 0 {
		return a
	}
	return vec{a.x / length, a.z / length}
}

// A vecField is a member of a component that holds [x, y, z].
type vecField struct{ component, member string }

var (
	position = vecField{"transform", "pos"}
	velocity = vecField{"kinematicBody", "vel"}
)

func (f vecField) get(e *molen.Entity) (vec, error) {
	var component struct{ Pos, Vel []float64 }
	if err := e.Get(f.component, &component); err != nil {
		return vec{}, err
	}
	xyz := component.Pos
	if f == velocity {
		xyz = component.Vel
	}
	if len(xyz) != 3 || xyz[1] != 0 {
		return vec{}, fmt.Errorf("entity %q: %s.%s must be [x, 0, z]", e.ID(), f.component, f.member)
	}
	return vec{xyz[0], xyz[2]}, nil
}

func (f vecField) set(e *molen.Entity, v vec) error {
	return e.Patch(f.component, map[string][3]float64{f.member: {v.x, 0, v.z}})
}
