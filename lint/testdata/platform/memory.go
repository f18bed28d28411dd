// Package platform depends on how a machine lays out memory.
//
//detlint:sim floats=portable
package platform

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

type crate struct {
	kind  uint8
	value int64
	next  *crate
}

func layout(b []byte, c *crate, words []uint32) []any {
	return []any{
		binary.NativeEndian.Uint32(b),                // want `binary.NativeEndian is big-endian on s390x and mips; use binary.LittleEndian`
		unsafe.Sizeof(*c),                            // want `unsafe.Sizeof differs between 32-bit and 64-bit targets`
		unsafe.Offsetof(c.value),                     // want `unsafe.Offsetof differs`
		reflect.TypeOf(*c).Size(),                    // want `reflect.Type.Size differs`
		*(*uint64)(unsafe.Pointer(&b[0])),            // want `reinterprets memory`
		unsafe.Slice((*byte)(unsafe.Pointer(c)), 24), // want `reinterprets memory`
		unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)), // want `reinterprets memory`
	}
}

func addresses(c *crate) []any {
	return []any{
		uintptr(unsafe.Pointer(c)),     // want `exposes an address`
		reflect.ValueOf(c).Pointer(),   // want `reflect.Value.Pointer exposes an address`
		fmt.Sprintf("%p", c),           // want `fmt.Sprintf exposes an address`
		fmt.Sprint(*c),                 // want `fmt.Sprint exposes an address`
		fmt.Sprintf("%v", []*crate{c}), // want `fmt.Sprintf exposes an address`
		fmt.Errorf("bad %d", &c.value), // want `fmt.Errorf exposes an address`
	}
}

type queue struct{ items []int }

func (q *queue) push(x int) (flush bool) {
	q.items = append(q.items, x)
	return len(q.items) == cap(q.items) // want `cap depends on how append grows slices`
}

type batch struct{ items []int }

func newBatch() *batch { return &batch{items: make([]int, 0)} }

func (b *batch) push(x int) (flush bool) {
	b.items = append(b.items, x)
	return len(b.items) == cap(b.items) // want `cap depends`
}

func forks(route []int) ([]int, []int) {
	left := append(route, 1)
	right := append(route, 2) // want `append overwrites another append's result`
	return left, right
}

func forksInLoop(route []int) (all [][]int) {
	for step := range 4 {
		all = append(all, append(route, step)) // want `append overwrites`
	}
	return all
}

type search struct{ found [][]int }

func (s *search) explore(path []int) {
	if len(path) == 5 {
		s.found = append(s.found, path)
		return
	}
	for step := range 2 {
		s.explore(append(path, step)) // want `append overwrites`
	}
}

type node struct{ path []int }

func breadthFirst(open []node) []node {
	current := open[0]
	for step := range 4 {
		open = append(open, node{append(current.path, step)}) // want `append overwrites`
	}
	return open
}

func (s *search) exploreWithCopies(path []int) {
	if len(path) == 5 {
		s.found = append(s.found, slices.Clone(path))
		return
	}
	for step := range 2 {
		s.exploreWithCopies(append(path, step))
	}
}

type ring struct{ items []int }

func newRing() *ring { return &ring{items: make([]int, 0, 8)} }

func (r *ring) push(x int) {
	if len(r.items) < cap(r.items) {
		r.items = append(r.items, x)
	}
}

func silentMemory(b []byte, x *float64, c *crate, route []int, n int) []any {
	if cap(b) < n {
		b = make([]byte, n)
	}
	full := slices.Clip(route)
	left, right := append(full, 1), append(full, 2)
	return []any{
		binary.LittleEndian.Uint32(b), unsafe.Sizeof(int32(0)), unsafe.Sizeof([4]uint64{}),
		unsafe.String(&b[0], len(b)), *(*string)(unsafe.Pointer(&b)), *(*uint64)(unsafe.Pointer(x)),
		fmt.Sprintf("%d %T %v", c.value, c, &queue{}), left, right, append(slices.Clone(route), 1),
	}
}
