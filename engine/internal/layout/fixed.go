package layout

import (
	"errors"
	"reflect"
	"unsafe"
)

// A run is count fixed-size values, as images and in Go memory. Working a field
// at a time over the whole run keeps the plan out of the inner loop.
type run struct {
	images           []byte
	memory           unsafe.Pointer
	stride, goStride int
	count            int
}

func (n *node) run(images []byte, at unsafe.Pointer, count int) run {
	return run{images, at, n.size, n.goSize, count}
}

type direction bool

const toImages, toMemory direction = false, true

// transfer copies the authoritative fields of a run, and leaves padding alone.
func (n *node) transfer(r run, d direction) {
	switch {
	case r.count == 0:
	case n.inPlace && r.stride == n.size && r.goStride == n.size:
		r.stride, r.count = r.count*n.size, 1
		r.copy(r.stride, d)
	case n.inPlace:
		r.copy(n.size, d)
	case n.kind == reflect.Struct:
		for _, f := range n.fields {
			f.transfer(run{r.images[f.offset:], advance(r.memory, f.goOffset), r.stride, r.goStride, r.count}, d)
		}
	case n.kind == reflect.Array:
		for i := range r.count {
			n.element.transfer(n.element.run(r.images[i*r.stride:], advance(r.memory, i*r.goStride), n.length), d)
		}
	default: // an integer on a big-endian machine
		for i := range r.count {
			dst, src := r.pair(i, n.size, d)
			for j, b := range src {
				dst[len(dst)-1-j] = b
			}
		}
	}
}

// pair returns the two sides of value i.
func (r *run) pair(i, size int, d direction) (dst, src []byte) {
	image, value := r.images[i*r.stride:][:size], memory(advance(r.memory, i*r.goStride), size)
	if d == toMemory {
		return value, image
	}
	return image, value
}

// copy has cases for the common widths because a call to memmove costs more than they do.
func (r *run) copy(size int, d direction) {
	for i := range r.count {
		switch dst, src := r.pair(i, size, d); size {
		case 1:
			dst[0] = src[0]
		case 4:
			*(*[4]byte)(dst) = [4]byte(src)
		case 8:
			*(*[8]byte)(dst) = [8]byte(src)
		default:
			copy(dst, src)
		}
	}
}

// checkImages checks count images that lie stride bytes apart.
func (n *node) checkImages(images []byte, stride, count int) error {
	if n.unchecked || count == 0 {
		return nil
	}
	for _, f := range n.fields {
		if err := f.checkImages(images[f.offset:], stride, count); err != nil {
			return err
		}
	}
	for i := range count {
		image := images[i*stride:]
		if n.kind == reflect.Bool && image[0] > 1 {
			return errors.New("a bool is neither 0 nor 1")
		}
		if n.kind == reflect.Array {
			if err := n.element.checkImages(image, n.element.size, n.length); err != nil {
				return err
			}
		}
		for _, gap := range n.padding {
			for _, b := range image[gap.from:gap.to] {
				if b != 0 {
					return errors.New("padding is not zero")
				}
			}
		}
	}
	return nil
}
