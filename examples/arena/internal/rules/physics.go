package rules

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sametick/sametick/replay/molen"
)

const maxSubsteps = 256

// A collider is a circle or an axis-aligned box, where it stood when the tick's movement began.
type collider struct {
	Shape       string
	Radius      float64
	HalfExtents [2]float64

	entity *molen.Entity
	centre vec
}

// moveBodies is Molen's kinematic physics, for scenes in which all layers
// interact and every body slides.
func moveBodies(w *molen.World, onCollision func(mover, obstacle *molen.Entity) error) error {
	var colliders []collider
	for _, e := range w.Query("transform", "collider") {
		centre, err := position.get(e)
		c := collider{entity: e, centre: centre}
		if err := errors.Join(err, e.Get("collider", &c)); err != nil {
			return err
		}
		if c.Shape != "circle" && (c.Shape != "aabb" || e.Has("kinematicBody")) {
			return fmt.Errorf("entity %q: a collider must be a circle, or an aabb that does not move", e.ID())
		}
		colliders = append(colliders, c)
	}
	for _, mover := range colliders {
		if !mover.entity.Has("kinematicBody") {
			continue
		}
		touched, err := move(mover, colliders, w.StepSeconds())
		if err != nil {
			return err
		}
		for _, obstacle := range touched {
			w.Emit()
			if err := onCollision(mover.entity, obstacle); err != nil {
				return err
			}
		}
	}
	return nil
}

// move advances one circle in steps of at most half its radius, and returns
// what it touched, in order of first contact.
func move(mover collider, obstacles []collider, seconds float64) (touched []*molen.Entity, err error) {
	at := mover.centre
	v, err := velocity.get(mover.entity)
	if err != nil {
		return nil, err
	}
	substeps := min(max(math.Ceil(v.length()*seconds/(mover.Radius*0.5)), 1), maxSubsteps)
	for done := 0.0; done < substeps; done++ {
		at = at.plus(v.times(seconds / substeps))
		for _, obstacle := range obstacles {
			nearest, padding := obstacle.nearest(at)
			gap, reach := at.minus(nearest), mover.Radius+padding
			if obstacle.entity == mover.entity || gap.dot(gap) >= reach*reach {
				continue
			}
			normal := gap.unit()
			at = at.plus(normal.times(reach - gap.length()))
			if inward := v.dot(normal); inward < 0 {
				v = v.minus(normal.times(inward))
			}
			if !slices.Contains(touched, obstacle.entity) {
				touched = append(touched, obstacle.entity)
			}
		}
	}
	return touched, errors.Join(position.set(mover.entity, at), velocity.set(mover.entity, v))
}

// nearest returns the point of the collider's core that is closest to p, and
// how far the collider extends beyond its core.
func (c collider) nearest(p vec) (point vec, padding float64) {
	if c.Shape == "circle" {
		return c.centre, c.Radius
	}
	half := vec{c.HalfExtents[0], c.HalfExtents[1]}
	low, high := c.centre.minus(half), c.centre.plus(half)
	return vec{min(max(p.x, low.x), high.x), min(max(p.z, low.z), high.z)}, 0
}
