//go:build go1.21

package pin

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// The pins of this file need no tape: both runs are given one fixed behaviour.

type (
	integer interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
	}
	float interface{ ~float32 | ~float64 }
)

const quietNaN = 0x7ff8 << 48

// Narrow wraps an int, uint or uintptr to 32 bits.
func Narrow[T integer](site int, n T) T {
	if !pinned(site) {
		return n
	}
	narrow := T(uint32(n))
	if signed := ^T(0) < 0; signed {
		narrow = T(int32(n))
	}
	// Generic code also comes here with int64, which must keep its bits.
	if narrow == n || !isWord(reflect.TypeOf(n).Kind()) {
		return n
	}
	note(site, Fired)
	return narrow
}

func isWord(kind reflect.Kind) bool {
	return kind == reflect.Int || kind == reflect.Uint || kind == reflect.Uintptr
}

// NaN gives every NaN the same bits.
func NaN[T float](site int, x T) T {
	if !pinned(site) || !math.IsNaN(float64(x)) {
		return x
	}
	note(site, Fired)
	return T(math.Float64frombits(quietNaN))
}

// UTC puts UTC in place of the local zone in a time, a location, or a function's first result.
func UTC[T any](site int, v T) T {
	if !pinned(site) {
		return v
	}
	switch p := any(&v).(type) {
	case *time.Time:
		*p = p.In(UTC(site, p.Location()))
	case **time.Location:
		if *p == time.Local {
			note(site, Fired)
			*p = time.UTC
		}
	default:
		return intercept(v, func(in values, call func(values) values) values {
			out := call(in)
			switch first := out[0].Interface().(type) {
			case time.Time:
				out[0] = reflect.ValueOf(UTC(site, first))
			case *time.Location:
				out[0] = reflect.ValueOf(UTC(site, first))
			}
			return out
		})
	}
	return v
}

// ByteOrder has the methods of binary.NativeEndian.
type ByteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// Endian puts little-endian in place of the native order.
func Endian(site int, native ByteOrder) ByteOrder {
	if !pinned(site) {
		return native
	}
	note(site, Fired)
	return binary.LittleEndian
}

// Store arranges a number so that storing it leaves little-endian bytes.
func Store[T integer | float](site int, n T) T {
	if pinned(site) && binary.NativeEndian.Uint16([]byte{0, 1}) == 1 {
		note(site, Fired)
		slices.Reverse(unsafe.Slice((*byte)(unsafe.Pointer(&n)), unsafe.Sizeof(n)))
	}
	return n
}

// maxClip keeps a long run of appends from taking quadratic time.
const maxClip = 1 << 12

// Clip takes away a slice's spare capacity, so that append has to copy.
func Clip[S ~[]E, E any](site int, s S) S {
	if !pinned(site) || len(s) == cap(s) || len(s) > maxClip {
		return s
	}
	note(site, Fired)
	return slices.Clip(s)
}
