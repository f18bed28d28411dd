package layout

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"unsafe"
)

// ErrShort reports data that ends in the middle of a value.
var ErrShort = errors.New("the data is cut short")

const lengthBytes = 4

// sliceHeader is any Go slice.
type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

// encode appends count values that lie side by side in memory.
func (n *node) encode(dst []byte, at unsafe.Pointer, count int) []byte {
	if n.inPlace {
		return append(dst, memory(at, count*n.size)...)
	}
	if n.size > 0 {
		start := len(dst)
		dst = slices.Grow(dst, count*n.size)[:start+count*n.size]
		clear(dst[start:])
		n.transfer(n.run(dst[start:], at, count), toImages)
		return dst
	}
	for i := range count {
		switch value := advance(at, i*n.goSize); n.kind {
		case reflect.String:
			text := *pointer[string](value)
			dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(text))), text...)
		case reflect.Slice:
			list := pointer[sliceHeader](value)
			dst = n.element.encode(binary.LittleEndian.AppendUint32(dst, uint32(list.length)), list.data, list.length)
		case reflect.Array:
			dst = n.element.encode(dst, value, n.length)
		default:
			for _, f := range n.fields {
				dst = f.encode(dst, advance(value, f.goOffset), 1)
			}
		}
	}
	return dst
}

// check returns what follows count values. Each takes at least a byte, so a
// forged count costs no more time than the data is long.
func (n *node) check(data []byte, count uint64) (rest []byte, err error) {
	if n.size > 0 {
		if count > uint64(len(data)/n.size) {
			return nil, ErrShort
		}
		values := int(count)
		return data[values*n.size:], n.checkImages(data, n.size, values)
	}
	for i := uint64(0); i < count && err == nil; i++ {
		data, err = n.checkOne(data)
	}
	return data, err
}

func (n *node) checkOne(data []byte) (rest []byte, err error) {
	switch n.kind {
	case reflect.Array:
		return n.element.check(data, uint64(n.length))
	case reflect.Struct:
		for _, f := range n.fields {
			if data, err = f.check(data, 1); err != nil {
				return nil, err
			}
		}
		return data, nil
	}
	if len(data) < lengthBytes {
		return nil, ErrShort
	}
	length, data := uint64(binary.LittleEndian.Uint32(data)), data[lengthBytes:]
	if length > uint64(len(data)) {
		return nil, ErrShort
	}
	if n.kind == reflect.String {
		return data[length:], nil
	}
	return n.element.check(data, length)
}

// decode is the reverse of encode, for data that passed check.
func (n *node) decode(data []byte, at unsafe.Pointer, count int, pooled bool) (rest []byte) {
	if n.size > 0 {
		n.transfer(n.run(data, at, count), toMemory)
		return data[count*n.size:]
	}
	for i := range count {
		switch value := advance(at, i*n.goSize); n.kind {
		case reflect.String:
			length, text := cutLength(data)
			if old := pointer[string](value); *old != string(text[:length]) {
				*old = string(text[:length])
			}
			data = text[length:]
		case reflect.Slice:
			length, elements := cutLength(data)
			list := sliceHeader{n.allocate(length, pooled), length, length}
			*pointer[sliceHeader](value) = list
			data = n.element.decode(elements, list.data, length, pooled)
		case reflect.Array:
			data = n.element.decode(data, value, n.length, pooled)
		default:
			for _, f := range n.fields {
				data = f.decode(data, advance(value, f.goOffset), 1, pooled)
			}
		}
	}
	return data
}

func cutLength(data []byte) (length int, rest []byte) {
	return int(binary.LittleEndian.Uint32(data)), data[lengthBytes:]
}

// A pool is the memory behind the slices that Reload makes for one node.
type pool struct {
	elements   reflect.Value
	used, size int
}

// allocate returns the zeroed elements for a slice of n's type.
func (n *node) allocate(length int, pooled bool) unsafe.Pointer {
	if length == 0 {
		return nil
	}
	p := &n.pool
	if !pooled {
		p = new(pool)
	}
	if p.used+length > p.size {
		p.used, p.size = 0, length+2*p.size
		p.elements = reflect.MakeSlice(n.goType, p.size, p.size)
	}
	p.used += length
	return advance(p.elements.UnsafePointer(), (p.used-length)*n.element.goSize)
}

func (n *node) rewindPools() {
	if n.size > 0 {
		return
	}
	if n.pool.used > 0 {
		n.pool.elements.Clear()
		n.pool.used = 0
	}
	if n.element != nil {
		n.element.rewindPools()
	}
	for _, f := range n.fields {
		f.rewindPools()
	}
}
