//go:build go1.21

package pin

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"regexp"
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

// Narrow wraps an int or uint to 32 bits.
func Narrow[T integer](site int, n T) T {
	if !pinned(site) {
		return n
	}
	narrow := T(uint32(n))
	if signed := ^T(0) < 0; signed {
		narrow = T(int32(n))
	}
	// Generic code also comes here with int64, which must keep its bits.
	if narrow == n || reflect.TypeOf(n).Kind() != reflect.Int && reflect.TypeOf(n).Kind() != reflect.Uint {
		return n
	}
	note(site, Fired)
	return narrow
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

// Print blanks the addresses in the output of a function of package fmt.
func Print[F any](site int, f F) F {
	if !pinned(site) {
		return f
	}
	out := blanker{site, os.Stdout}
	switch p := reflect.ValueOf(f).Pointer(); p {
	case reflect.ValueOf(fmt.Printf).Pointer():
		return any(func(format string, a ...any) (int, error) { return fmt.Fprintf(out, format, a...) }).(F)
	case reflect.ValueOf(fmt.Println).Pointer():
		return any(func(a ...any) (int, error) { return fmt.Fprintln(out, a...) }).(F)
	case reflect.ValueOf(fmt.Print).Pointer():
		return any(func(a ...any) (int, error) { return fmt.Fprint(out, a...) }).(F)
	}
	return intercept(f, func(in values, call func(values) values) values {
		if in[0].Type() == reflect.TypeOf((*io.Writer)(nil)).Elem() {
			in[0] = reflect.ValueOf(blanker{site, in[0].Interface().(io.Writer)})
		}
		results := call(in)
		switch text := results[0].Interface().(type) {
		case string:
			results[0] = reflect.ValueOf(string(out.blank([]byte(text))))
		case []byte:
			kept := in[0].Len()
			results[0] = reflect.ValueOf(append(text[:kept], out.blank(text[kept:])...))
		case error:
			results[0] = reflect.ValueOf(blankedError{text, string(out.blank([]byte(text.Error())))})
		}
		return results
	})
}

var (
	addressPattern = regexp.MustCompile(`0x[0-9a-f]{5,}`)
	addressNumbers = map[string]int{}
)

type blanker struct {
	site int
	to   io.Writer
}

// blank numbers addresses as they appear, so that different objects stay different.
func (b blanker) blank(text []byte) []byte {
	return addressPattern.ReplaceAllFunc(text, func(address []byte) []byte {
		note(b.site, Fired)
		mu.Lock()
		defer mu.Unlock()
		if addressNumbers[string(address)] == 0 {
			addressNumbers[string(address)] = len(addressNumbers) + 1
		}
		return fmt.Appendf(nil, "0x%010x", addressNumbers[string(address)])
	})
}

func (b blanker) Write(p []byte) (int, error) { return b.to.Write(b.blank(p)) }

type blankedError struct {
	cause error
	text  string
}

func (e blankedError) Error() string { return e.text }
func (e blankedError) Unwrap() error { return e.cause }
