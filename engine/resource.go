package engine

import (
	"bytes"

	"github.com/sametick/sametick/engine/internal/layout"
	"github.com/sametick/sametick/engine/internal/scramble"
)

// A Resource is a single value that belongs to the whole world, such as a score
// or a tile map. It starts as the zero T.
type Resource[T any] struct {
	stateInfo
	value [1]T // an array, so that it can be sliced for the codec
	codec *layout.Codec[T]
	// reloaded is the version at which its slices were last put in memory of their own.
	reloaded uint64
}

// resource is an authoritative Resource of any type.
type resource interface {
	State
	description() *layout.Description
	write(w *layout.Writer)
	appendImage(dst []byte) []byte
	takeImage(r *layout.Reader) []byte
	restore(image []byte)
	pointer() any
}

// NewResource registers an authoritative resource during setup.
//
// T may hold what a component may (see [NewComponent]), and also strings and
// slices. Only their contents are state: a restore does not keep capacity,
// memory shared between slices, or the difference between nil and empty. It also
// reuses their memory, so copy a slice to keep it outside the world.
func NewResource[T any](w *World, name string) *Resource[T] {
	return NewResourceAs[T](w, name, Authoritative)
}

// NewResourceAs registers a resource with a role. Unless it is authoritative, T
// may be any type, and a restore leaves the value alone. A derived resource must
// be wholly rebuilt in each tick before it is read; a [Cache] does that for you.
func NewResourceAs[T any](w *World, name string, role Role) *Resource[T] {
	r := new(Resource[T])
	if !w.register(&r.stateInfo, "resource", name, role) {
		return r
	}
	scrambleField := func(noise *scramble.Scrambler, steps []int) { noise.Scramble(&r.value[0], steps) }
	if role != Authoritative {
		w.unhashed = append(w.unhashed, unhashed{name, func(noise *scramble.Scrambler) { scrambleField(noise, nil) }})
		return r
	}
	codec, err := layout.Variable[T](name)
	if err != nil {
		w.misuse("ecs/resource_unsafe", "resource %w", err)
		return r
	}
	r.codec = codec
	w.resources = append(w.resources, r)
	r.addTaggedFields(codec.Unhashed, scrambleField)
	return r
}

// Get returns the value, for reading only.
func (r *Resource[T]) Get() *T {
	r.use(reading)
	return &r.value[0]
}

// Edit returns the value, for changing. Call it for each change instead of
// keeping the pointer: that is how caches learn that they are out of date.
func (r *Resource[T]) Edit() *T {
	r.lend(writing)
	return &r.value[0]
}

func (r *Resource[T]) description() *layout.Description { return &r.codec.Description }

func (r *Resource[T]) write(w *layout.Writer) { r.codec.Write(w, r.value[:]) }

func (r *Resource[T]) appendImage(dst []byte) []byte { return r.codec.Append(dst, r.value[:]) }

func (r *Resource[T]) takeImage(from *layout.Reader) []byte { return r.codec.Take(from, r.name, 1) }

// restore gives the resource an image. If that changes nothing, its caches stay good.
// Equal contents are not enough for slices that the game has arranged: a cache may
// point into them, and they may lie in memory that another resource is about to reuse.
func (r *Resource[T]) restore(image []byte) {
	if w := r.world; r.codec.Size > 0 || r.reloaded == r.version && r.version > 0 {
		if w.scratch = r.appendImage(w.scratch[:0]); bytes.Equal(w.scratch, image) {
			return
		}
	}
	r.codec.Reload(r.value[:], image)
	r.version++
	r.reloaded = r.version
}

func (r *Resource[T]) pointer() any { return &r.value[0] }
