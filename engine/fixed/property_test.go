package fixed_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/engine/fixed"
)

var edges = []int32{0, 1, -1, 2, 3, 32768, -32768, 65536, -65536, 98304, -98304, 131072, maxRaw, maxRaw - 1, minRaw, minRaw + 1}

// anyScalar draws evenly among magnitudes, and often an edge case.
func anyScalar(r *rand.Rand) fixed.Scalar {
	if r.IntN(3) == 0 {
		return raw(edges[r.IntN(len(edges))])
	}
	return raw(int32(r.Uint32()) >> r.IntN(32))
}

func anyVec3(r *rand.Rand) fixed.Vec3 {
	return fixed.Vec3{X: anyScalar(r), Y: anyScalar(r), Z: anyScalar(r)}
}

// The model computes with 256 bits, which is exact for sums and products and
// far too fine to move a quotient or a root onto a tie.
func number() *big.Float { return new(big.Float).SetPrec(256) }

func exact(s fixed.Scalar) *big.Float { return number().SetFloat64(float64(steps(s)) / 65536) }

func times(s, t fixed.Scalar) *big.Float { return number().Mul(exact(s), exact(t)) }

func exactDot(v, w fixed.Vec3) *big.Float {
	return number().Add(number().Add(times(v.X, w.X), times(v.Y, w.Y)), times(v.Z, w.Z))
}

// nearest rounds to a step, ties to even, and then saturates.
func nearest(x *big.Float) fixed.Scalar {
	// Next to this, a 256-bit float has no room for a fraction.
	huge := number().SetMantExp(number().SetInt64(3), 254)
	scaled := number().SetMantExp(x, 16)
	whole, _ := number().Sub(number().Add(scaled, huge), huge).Int64()
	return raw(int32(min(max(whole, minRaw), maxRaw)))
}

func TestScalarsRoundCorrectly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		s, u := anyScalar(r), anyScalar(r)
		check := func(op string, got fixed.Scalar, want *big.Float) {
			if got != nearest(want) {
				t.Fatalf("%s of raw %d, %d = raw %d, want %d", op, steps(s), steps(u), steps(got), steps(nearest(want)))
			}
		}
		check("Add", s.Add(u), number().Add(exact(s), exact(u)))
		check("Sub", s.Sub(u), number().Sub(exact(s), exact(u)))
		check("Mul", s.Mul(u), times(s, u))
		check("Neg", s.Neg(), number().Neg(exact(s)))
		check("Abs", s.Abs(), number().Abs(exact(s)))
		check("Int", fixed.Int(int32(steps(s))), number().SetInt64(steps(s)))
		if steps(u) != 0 {
			check("Div", s.Div(u), number().Quo(exact(s), exact(u)))
		}
		if steps(s) >= 0 {
			check("Sqrt", s.Sqrt(), number().Sqrt(exact(s)))
		}
		f := float32(math.Ldexp(float64(steps(s)), -r.IntN(24)))
		check("FromFloat32", fixed.FromFloat32(f), number().SetFloat64(float64(f)))
	}
}

func TestOrderAndConversions(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 20000 {
		s, u, v := anyScalar(r), anyScalar(r), anyScalar(r)
		a, b, value := steps(s), steps(u), float64(steps(s))/65536
		lo, hi := u.Min(v), u.Max(v)
		for op, ok := range map[string]bool{
			"Eq":        s.Eq(u) == (a == b),
			"Less":      s.Less(u) == (a < b),
			"LessEq":    s.LessEq(u) == (a <= b),
			"Greater":   s.Greater(u) == (a > b),
			"GreaterEq": s.GreaterEq(u) == (a >= b),
			"IsFinite":  s.IsFinite(),
			"Min":       steps(lo) == min(b, steps(v)),
			"Max":       steps(hi) == max(b, steps(v)),
			"Clamp":     steps(s.Clamp(lo, hi)) == min(max(a, steps(lo)), steps(hi)),
			"Round":     float64(s.Round()) == math.RoundToEven(value),
			"Floor":     float64(s.Floor()) == math.Floor(value),
			"Float32":   s.Float32() == float32(a)/65536,
		} {
			if !ok {
				t.Fatalf("%s is wrong for raw %d, %d, %d", op, a, b, steps(v))
			}
		}
	}
}

func TestVectorsRoundOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	lowest := fixed.Vec3{X: raw(minRaw), Y: raw(minRaw), Z: raw(minRaw)}
	v, w := lowest, lowest
	for range 10000 {
		check := func(op string, got fixed.Scalar, want *big.Float) {
			if got != nearest(want) {
				t.Fatalf("%s of %v, %v = %v, want %v", op, v, w, got, nearest(want))
			}
		}
		length := number().Sqrt(exactDot(v, v))
		check("Dot", v.Dot(w), exactDot(v, w))
		check("Length", v.Length(), length)
		check("Cross X", v.Cross(w).X, number().Sub(times(v.Y, w.Z), times(v.Z, w.Y)))
		check("Cross Y", v.Cross(w).Y, number().Sub(times(v.Z, w.X), times(v.X, w.Z)))
		check("Cross Z", v.Cross(w).Z, number().Sub(times(v.X, w.Y), times(v.Y, w.X)))

		unit := v.Normalize()
		norm, _ := length.Float64()
		for _, c := range [][2]fixed.Scalar{{v.X, unit.X}, {v.Y, unit.Y}, {v.Z, unit.Z}} {
			want := float64(steps(c[0])) / max(norm, math.SmallestNonzeroFloat32)
			if math.Abs(float64(steps(c[1]))-want) > 0.5001 {
				t.Fatalf("Normalize of %v = %v", v, unit)
			}
		}
		v, w = anyVec3(r), anyVec3(r)
	}
}

// The vector code is shared, so these tests of it cover package pinned too.
func TestVectorsActPerComponent(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	flat := func(v fixed.Vec3) fixed.Vec2 { return fixed.Vec2{X: v.X, Y: v.Y} }
	for range 2000 {
		u, v, w, s := anyVec3(r), anyVec3(r), anyVec3(r), anyScalar(r)
		type scalar = fixed.Scalar
		check := func(op string, got2 fixed.Vec2, got3 fixed.Vec3, f func(u, v, w scalar) scalar) {
			want := fixed.Vec3{X: f(u.X, v.X, w.X), Y: f(u.Y, v.Y, w.Y), Z: f(u.Z, v.Z, w.Z)}
			if got3 != want || got2 != flat(want) {
				t.Fatalf("%s of %v, %v, %v, %v = %v and %v, want %v", op, u, v, w, s, got2, got3, want)
			}
		}
		check("Add", flat(u).Add(flat(v)), u.Add(v), func(u, v, _ scalar) scalar { return u.Add(v) })
		check("Sub", flat(u).Sub(flat(v)), u.Sub(v), func(u, v, _ scalar) scalar { return u.Sub(v) })
		check("Mul", flat(u).Mul(flat(v)), u.Mul(v), func(u, v, _ scalar) scalar { return u.Mul(v) })
		check("Scale", flat(u).Scale(s), u.Scale(s), func(u, _, _ scalar) scalar { return u.Mul(s) })
		check("Neg", flat(u).Neg(), u.Neg(), func(u, _, _ scalar) scalar { return u.Neg() })
		check("Lerp", flat(u).Lerp(flat(v), s), u.Lerp(v, s), func(u, v, _ scalar) scalar { return u.Lerp(v, s) })
		check("Clamp", flat(u).Clamp(flat(v), flat(w)), u.Clamp(v, w), scalar.Clamp)

		w = u
		w.Y, w.Z = u.Y.Max(v.Y), u.Z.Max(v.Z)
		if u.Eq(w) != (u == w) || flat(u).Eq(flat(w)) != (flat(u) == flat(w)) {
			t.Fatalf("Eq is wrong for %v, %v", u, w)
		}

		u.Z, v.Z = scalar{}, scalar{}
		if flat(u).Dot(flat(v)) != u.Dot(v) || flat(u).Cross(flat(v)) != u.Cross(v).Z ||
			flat(u).Length() != u.Length() || flat(u).Normalize() != flat(u.Normalize()) {
			t.Fatalf("Vec2 and Vec3 disagree in the plane for %v, %v", u, v)
		}
	}
}

func TestPolarAngleAndRotateAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	angle := func() fixed.Scalar { return raw(r.Int32N(200000) - 100000) }
	for range 2000 {
		a, b := angle(), angle()
		v := fixed.Polar(fixed.Int(100), a).Rotate(b)
		if steps(v.Angle().Sub(a.Add(b)).Abs()) > 2 || v.Length().Sub(fixed.Int(100)).Abs().Greater(fixed.Ratio(1, 400)) {
			t.Fatalf("Polar(100, %v).Rotate(%v) has angle %v and length %v", a, b, v.Angle(), v.Length())
		}
	}
}
