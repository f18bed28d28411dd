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
		r.count, r.stride = 1, r.count*n.size
		r.copy(r.stride, d)
	case n.inPlace:
		r.copy(n.size, d)
	case n.kind == reflect.Struct:
		for rest := n.fields; len(rest) > 0; {
			f, joined := rest[0], adjoining(rest)
			part := run{r.images[f.offset:], advance(r.memory, f.goOffset), r.stride, r.goStride, r.count}
			if last := rest[joined-1]; joined > 1 {
				part.copy(last.offset+last.size-f.offset, d)
			} else {
				f.transfer(part, d)
			}
			rest = rest[joined:]
		}
	case n.kind == reflect.Array:
		for i := range r.count {
			n.element.transfer(n.element.run(r.images[i*r.stride:], advance(r.memory, i*r.goStride), n.length), d)
		}
	default: // an integer on a big-endian machine
		for i := range n.size {
			run{r.images[i:], advance(r.memory, n.size-1-i), r.stride, r.goStride, r.count}.copy(1, d)
		}
	}
}

// adjoining counts the leading fields that can be copied as one piece, or returns 1.
func adjoining(fields []field) int {
	for i, f := range fields[1:] {
		before := fields[i]
		if !before.inPlace || !f.inPlace || f.offset != before.offset+before.size || f.goOffset != before.goOffset+before.size {
			return i + 1
		}
	}
	return len(fields)
}

// copy copies the first size bytes of each value. Short values go in passes of
// a constant width, because a call to memmove costs more than they do.
func (r run) copy(size int, d direction) {
	dst := strided{address(r.images[:(r.count-1)*r.stride+size]), r.stride}
	src := strided{r.memory, r.goStride}
	if d == toMemory {
		dst, src = src, dst
	}
	if size > 64 {
		for i := range r.count {
			copy(memory(dst.at(i, 0), size), memory(src.at(i, 0), size))
		}
		return
	}
	for offset := 0; offset < size; {
		switch left := size - offset; {
		case left >= 16:
			offset += copyPass[[16]byte](dst, src, offset, r.count)
		case left >= 8:
			offset += copyPass[[8]byte](dst, src, offset, r.count)
		case left >= 4:
			offset += copyPass[[4]byte](dst, src, offset, r.count)
		default:
			offset += copyPass[[1]byte](dst, src, offset, r.count)
		}
	}
}

type strided struct {
	first  unsafe.Pointer
	stride int
}

func (s strided) at(i, offset int) unsafe.Pointer { return advance(s.first, i*s.stride+offset) }

func copyPass[Piece [1]byte | [4]byte | [8]byte | [16]byte](dst, src strided, offset, count int) (width int) {
	for i := range count {
		*pointer[Piece](dst.at(i, offset)) = *pointer[Piece](src.at(i, offset))
	}
	var piece Piece
	return len(piece)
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
