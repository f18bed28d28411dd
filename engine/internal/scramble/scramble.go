// Package scramble overwrites state with noise, to show that nothing depends on it.
//
//detlint:sim floats=ban maps=ban
package scramble

import (
	"reflect"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"

	"github.com/sametick/sametick/engine/internal/layout"
	"github.com/sametick/sametick/engine/rng"
)

// A Scrambler never writes through a slice, map or pointer, since what those
// reach may be shared with authoritative state. It puts a scrambled copy in
// their place. It leaves alone functions, channels, interfaces, locks and the
// private parts of other packages' handles, such as a texture or a file.
type Scrambler struct {
	noise  rng.Generator
	copies map[reference]reflect.Value
	// home holds the packages of the types that were named to Scramble. They are the
	// game's own, as is the whole main module.
	home   map[string]bool
	opened map[reflect.Type]bool // the answers of open
}

type reference struct {
	address uintptr
	length  int
	typ     reflect.Type
}

// New returns a Scrambler whose noise depends on seed.
func New(seed uint64) *Scrambler {
	return &Scrambler{rng.New(seed), map[reference]reflect.Value{}, map[string]bool{}, map[reflect.Type]bool{}}
}

// Scramble overwrites the parts of *pointer that steps lead to; with no steps, all of it.
func (s *Scrambler) Scramble(pointer any, steps []int) {
	s.follow(reflect.ValueOf(pointer).Elem(), steps)
}

func (s *Scrambler) follow(v reflect.Value, steps []int) {
	if path := v.Type().PkgPath(); !s.home[path] {
		s.home[path] = true
		clear(s.opened)
	}
	switch {
	case len(steps) == 0:
		s.scramble(v)
	case steps[0] == layout.EveryElement:
		for i := range v.Len() {
			s.follow(v.Index(i), steps[1:])
		}
	default:
		s.follow(settable(v.Field(steps[0])), steps[1:])
	}
}

func (s *Scrambler) scramble(v reflect.Value) {
	switch noise := s.noise.Uint64(); {
	case v.CanInt():
		v.SetInt(int64(noise))
	case v.CanUint() && v.Kind() != reflect.Uintptr:
		v.SetUint(noise)
	case v.CanFloat():
		v.SetFloat(float64(int16(noise))) //detlint:allow float a small integer converts exactly
	case v.Kind() == reflect.Bool:
		v.SetBool(noise>>63 == 1)
	case v.Kind() == reflect.String:
		v.SetString(strconv.FormatUint(noise>>(noise%64), 36))
	case v.Kind() == reflect.Array:
		s.scrambleElements(v)
	case v.Kind() == reflect.Struct:
		s.scrambleFields(v)
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Map, v.Kind() == reflect.Pointer:
		if !v.IsNil() && (v.Kind() != reflect.Pointer || s.open(v.Type().Elem())) {
			s.replace(v, noise)
		}
	}
}

func (s *Scrambler) scrambleElements(v reflect.Value) {
	for i := range v.Len() {
		s.scramble(v.Index(i))
	}
}

func (s *Scrambler) scrambleFields(v reflect.Value) {
	for i := range v.NumField() {
		if field := v.Field(i); field.CanSet() || s.open(v.Type()) {
			s.scramble(settable(field))
		}
	}
}

// replace gives a slice, map or pointer a scrambled copy of what it refers to.
func (s *Scrambler) replace(v reflect.Value, noise uint64) {
	key := reference{address: v.Pointer(), typ: v.Type()} //detlint:allow platform the address only finds cycles
	if v.Kind() == reflect.Slice {
		key.length = v.Len()
	}
	if known, ok := s.copies[key]; ok {
		v.Set(known)
		return
	}
	old := reflect.ValueOf(v.Interface())
	remember := func(fresh reflect.Value) {
		s.copies[key] = fresh
		v.Set(fresh)
	}
	switch v.Kind() {
	case reflect.Pointer:
		remember(reflect.New(v.Type().Elem()))
		v.Elem().Set(old.Elem())
		s.scramble(v.Elem())
	case reflect.Slice:
		// The length is state too: now and then the last element goes.
		length := max(old.Len()-int(noise>>63), 0)
		remember(reflect.MakeSlice(v.Type(), length, length))
		reflect.Copy(v, old)
		s.scrambleElements(v)
	default:
		remember(reflect.MakeMap(v.Type()))
		if noise>>62 == 0 {
			return // the keys are state too: now and then they all go
		}
		outer := s.noise
		for key, value := range old.Seq2() { //detlint:allow maporder each entry gets the same noise
			s.noise = outer
			fresh := reflect.New(value.Type()).Elem()
			fresh.Set(value)
			s.scramble(fresh)
			v.SetMapIndex(key, fresh)
		}
		s.noise = outer
	}
}

// open reports whether all of a type may be overwritten.
func (s *Scrambler) open(t reflect.Type) bool {
	open, known := s.opened[t]
	if !known {
		open = t.Kind() != reflect.Struct || s.openStruct(t)
		s.opened[t] = open
	}
	return open
}

func (s *Scrambler) openStruct(t reflect.Type) bool {
	switch path := t.PkgPath(); {
	case path == enginePath:
		return t.Name() == "Entity" // the rest are handles
	case path == "sync" || strings.HasSuffix(path, "/sync") || path == "sync/atomic":
		return false
	}
	for field := range t.Fields() {
		// The types of the engine's leaves are plain numbers.
		if path := field.PkgPath; !field.IsExported() && !s.home[path] && !within(path, enginePath) && !inMainModule(path) {
			return false
		}
	}
	return true
}

var enginePath = strings.TrimSuffix(reflect.TypeFor[rng.Generator]().PkgPath(), "/rng")

var mainModule = sync.OnceValue(func() string {
	info, ok := debug.ReadBuildInfo() //detlint:allow environment it decides only how far a self-test reaches
	if !ok {
		return ""
	}
	return info.Main.Path
})

func inMainModule(path string) bool {
	return path == "main" || within(strings.TrimSuffix(path, "_test"), mainModule())
}

func within(path, root string) bool { return strings.HasPrefix(path+"/", root+"/") }

// settable lifts reflect's ban on setting unexported fields.
func settable(field reflect.Value) reflect.Value {
	if field.CanSet() {
		return field
	}
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
