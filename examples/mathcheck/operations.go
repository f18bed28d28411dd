package main

import (
	"reflect"

	"github.com/sametick/sametick/engine/fixed"
	"github.com/sametick/sametick/engine/pinned"
	"github.com/sametick/sametick/engine/rng"
)

// An operation is a function whose arguments [inputs.fill] can make up and whose
// results [encode] can hash.
type operation struct {
	name     string
	function any
}

func operations() []operation {
	ops := []operation{
		{"rng.New", rng.New},
		{"rng.Restore", rng.Restore},
		{"rng.Generator.State", func(g rng.Generator) (seed, s0, s1 uint64) { return g.State() }},
		{"rng.Generator.Substream", func(g rng.Generator, id uint32) rng.Generator { return g.Substream(id) }},
		{"rng.Generator.Uint64", func(g rng.Generator) [3]uint64 { return [3]uint64{g.Uint64(), g.Uint64(), g.Uint64()} }},
		{"rng.Generator.Range", func(g rng.Generator, lo, hi uint32) uint32 {
			if lo >= hi {
				return 0
			}
			return g.Range(lo, hi)
		}},
		{"rng.Generator.SignedRange", func(g rng.Generator, lo, hi int32) int32 {
			if lo >= hi {
				return 0
			}
			return g.SignedRange(lo, hi)
		}},

		{"fixed.FromBits", fixed.FromBits},
		{"fixed.FromFloat32", fixed.FromFloat32},
		{"fixed.Int", fixed.Int},
		{"fixed.Pi", fixed.Pi},
		{"fixed.Polar", fixed.Polar},
		{"fixed.Ratio", fixed.Ratio},
		{"fixed.Unit", fixed.Unit},
		{"fixed.Scalar.UnmarshalText", func(from pinned.Scalar) (s fixed.Scalar, ok bool) {
			text, _ := from.MarshalText()
			ok = s.UnmarshalText(text) == nil
			return s, ok
		}},
		{"fixed.Scalar.UnmarshalJSON", func(from fixed.Scalar) (s fixed.Scalar, ok bool) {
			data, _ := from.MarshalJSON()
			ok = s.UnmarshalJSON(data) == nil
			return s, ok
		}},

		{"pinned.FromBits", pinned.FromBits},
		{"pinned.FromFloat32", pinned.FromFloat32},
		{"pinned.Int", pinned.Int},
		{"pinned.Pi", pinned.Pi},
		{"pinned.Polar", pinned.Polar},
		{"pinned.Ratio", pinned.Ratio},
		{"pinned.Unit", pinned.Unit},
		{"pinned.Scalar.UnmarshalText", func(from fixed.Scalar) (s pinned.Scalar, ok bool) {
			text, _ := from.MarshalText()
			ok = s.UnmarshalText(text) == nil
			return s, ok
		}},
		{"pinned.Scalar.UnmarshalJSON", func(from pinned.Scalar) (s pinned.Scalar, ok bool) {
			data, _ := from.MarshalJSON()
			ok = s.UnmarshalJSON(data) == nil
			return s, ok
		}},

		// A call through reflection is never inlined. These are, which gives the
		// compiler its chance to fuse.
		{"pinned x*y+z", func(x, y, z pinned.Scalar) pinned.Scalar { return x.Mul(y).Add(z) }},
		{"pinned x*y-z", func(x, y, z pinned.Scalar) pinned.Scalar { return x.Mul(y).Sub(z) }},
		{"pinned z-x*y", func(x, y, z pinned.Scalar) pinned.Scalar { return z.Sub(x.Mul(y)) }},
		{"pinned x/2+z", func(x, z pinned.Scalar) pinned.Scalar { return x.Div(pinned.Int(2)).Add(z) }},
	}
	for _, receiver := range []any{fixed.Scalar{}, fixed.Vec2{}, fixed.Vec3{}, pinned.Scalar{}, pinned.Vec2{}, pinned.Vec3{}} {
		t := reflect.TypeOf(receiver)
		for i := 0; i < t.NumMethod(); i++ {
			ops = append(ops, operation{t.String() + "." + t.Method(i).Name, t.Method(i).Func.Interface()})
		}
	}
	return ops
}

// run calls op on every case, and hands each call's values to visit.
func (op operation) run(visit func(args, results []reflect.Value)) {
	function := reflect.ValueOf(op.function)
	args := make([]reflect.Value, function.Type().NumIn())
	for i := range args {
		args[i] = reflect.New(function.Type().In(i)).Elem()
	}
	for in := newInputs(); in.nextCase(); {
		for _, arg := range args {
			in.fill(arg)
		}
		visit(args, function.Call(args))
	}
}
