package pinned_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sametick/sametick/engine/fixed"
	"github.com/sametick/sametick/engine/pinned"
	"github.com/sametick/sametick/engine/rng"
)

var (
	zero, one = pinned.Int(0), pinned.Int(1)
	inf, nan  = pinned.FromBits(0x7F800000), pinned.FromBits(0x7FC00000)
	largest   = pinned.FromFloat32(math.MaxFloat32)
	smallest  = pinned.FromBits(1)

	edges = []pinned.Scalar{zero, one, inf, nan, largest, smallest, pinned.Ratio(1, 2), pinned.Ratio(5, 2), pinned.Int(math.MaxInt32)}
)

func value(s pinned.Scalar) float64 { return float64(s.Float32()) }

// anyScalar draws an edge case, any bits at all, or an everyday number.
func anyScalar(r *rand.Rand) pinned.Scalar {
	switch r.IntN(4) {
	case 0:
		return pinned.FromBits(edges[r.IntN(len(edges))].Bits() | r.Uint32()<<31)
	case 1:
		return pinned.FromBits(r.Uint32())
	}
	return pinned.FromFloat32(float32(math.Ldexp(r.Float64()-0.5, r.IntN(30)-15)))
}

func anyFinite(r *rand.Rand) pinned.Scalar {
	for {
		if s := anyScalar(r); s.IsFinite() {
			return s
		}
	}
}

func TestLaigeKnownAnswers(t *testing.T) {
	if got := one.Div(pinned.Int(3)).Bits(); got != 0x3eaaaaab {
		t.Errorf("1/3 = %08x, want 3eaaaaab", got)
	}
	if got := pinned.Int(-1).Lerp(pinned.Int(4), pinned.Ratio(1, 5)).Bits(); got != 0 {
		t.Errorf("lerp(-1, 4, 0.2) = %08x, want 0; fusing gives 32800000", got)
	}
	g := rng.New(0x1234567890ABCDEF)
	for _, want := range []float64{7103266, 8440752, 12698639, 14265910} {
		if got := value(pinned.Unit(g.Uint64())) * (1 << 24); got != want {
			t.Errorf("Unit × 2^24 = %v, want %v", got, want)
		}
	}
}

func TestThereIsOneNaN(t *testing.T) {
	for name, s := range map[string]pinned.Scalar{
		"0/0": zero.Div(zero), "inf-inf": inf.Sub(inf), "inf×0": inf.Mul(zero), "inf/inf": inf.Div(inf),
		"sqrt(-1)": one.Neg().Sqrt(), "-NaN": nan.Neg(), "NaN+1": nan.Add(one), "payload": pinned.FromBits(0xFF800001),
		"sin(inf)": inf.Sin(), "cos(-inf)": inf.Neg().Cos(), "atan2": one.Atan2(nan), "clamp": nan.Clamp(zero, one),
		"dot": pinned.Vec2{X: inf}.Dot(pinned.Vec2{}), "normalize": pinned.Vec2{X: inf}.Normalize().X,
	} {
		if s.Bits() != 0x7FC00000 {
			t.Errorf("%s has bits %08x", name, s.Bits())
		}
	}
}

// 1024 bits hold any sum of products of float32s exactly.
func number() *big.Float { return new(big.Float).SetPrec(1024) }

func exact(s pinned.Scalar) *big.Float { return number().SetFloat64(value(s)) }

func times(s, t pinned.Scalar) *big.Float { return number().Mul(exact(s), exact(t)) }

func TestScalarsRoundCorrectly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 10000 {
		s, u := anyFinite(r), anyFinite(r)
		check := func(op string, got pinned.Scalar, model *big.Float) {
			if want, _ := model.Float32(); got.Bits() != math.Float32bits(want) {
				t.Fatalf("%s of %v, %v = %v, want %v", op, s, u, got, want)
			}
		}
		check("Add", s.Add(u), number().Add(exact(s), exact(u)))
		check("Sub", s.Sub(u), number().Sub(exact(s), exact(u)))
		check("Mul", s.Mul(u), times(s, u))
		check("Sqrt", s.Abs().Sqrt(), number().Sqrt(number().Abs(exact(s))))
		if !u.Eq(zero) {
			check("Div", s.Div(u), number().Quo(exact(s), exact(u)))
		}
		n := int32(r.Uint32())
		check(fmt.Sprintf("Int(%d)", n), pinned.Int(n), number().SetInt64(int64(n)))
	}
}

func TestOrderAndConversions(t *testing.T) {
	toInt32 := func(whole float64) int32 {
		if math.IsNaN(whole) {
			return 0
		}
		return int32(min(max(whole, math.MinInt32), math.MaxInt32))
	}
	r := rand.New(rand.NewPCG(2, 2))
	for range 20000 {
		s, u := anyScalar(r), anyScalar(r)
		a, b := value(s), value(u)
		for op, ok := range map[string]bool{
			"Eq":        s.Eq(u) == (a == b),
			"Less":      s.Less(u) == (a < b),
			"LessEq":    s.LessEq(u) == (a <= b),
			"Greater":   s.Greater(u) == (a > b),
			"GreaterEq": s.GreaterEq(u) == (a >= b),
			"IsNaN":     s.IsNaN() == math.IsNaN(a),
			"IsInf":     s.IsInf() == math.IsInf(a, 0),
			"Neg":       s.Neg() == pinned.FromFloat32(float32(-a)),
			"Min":       s.Min(u) == pinned.FromFloat32(float32(min(a, b))),
			"Max":       s.Max(u) == pinned.FromFloat32(float32(max(a, b))),
			"Round":     s.Round() == toInt32(math.RoundToEven(a)),
			"Floor":     s.Floor() == toInt32(math.Floor(a)),
		} {
			if !ok {
				t.Fatalf("%s is wrong for %v, %v", op, s, u)
			}
		}
	}
}

func TestVectorsNeitherOverflowNorUnderflow(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 5000 {
		v, w := pinned.Vec2{X: anyFinite(r), Y: anyFinite(r)}, pinned.Vec2{X: anyFinite(r), Y: anyFinite(r)}
		check := func(op string, got pinned.Scalar, model *big.Float) {
			rounded, _ := model.Float32()
			if want, _ := model.Float64(); got.Float32() != rounded && ulps(got, want) > 0.5001 {
				t.Fatalf("%s of %v, %v = %v, want %v", op, v, w, got, want)
			}
		}
		length := number().Sqrt(number().Add(times(v.X, v.X), times(v.Y, v.Y)))
		check("Dot", v.Dot(w), number().Add(times(v.X, w.X), times(v.Y, w.Y)))
		check("Cross", v.Cross(w), number().Sub(times(v.X, w.Y), times(v.Y, w.X)))
		check("Length", v.Length(), length)
		if length.Sign() == 0 {
			length.SetInt64(1)
		}
		check("Normalize X", v.Normalize().X, number().Quo(exact(v.X), length))
		check("Normalize Y", v.Normalize().Y, number().Quo(exact(v.Y), length))

		upright := pinned.Vec3{X: v.X, Z: v.Y}
		check("Vec3 Length", upright.Length(), exact(v.Length()))
		check("Vec3 Normalize", upright.Normalize().Z, exact(v.Normalize().Y))
	}
}

func TestJSONKeepsEveryBit(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 5000 {
		s := anyScalar(r)
		data, err := json.Marshal(s)
		var back pinned.Scalar
		if err != nil || json.Unmarshal(data, &back) != nil || back != s {
			t.Fatalf("%v marshals as %s, %v and comes back as %v", s, data, err, back)
		}
		if written, ok := new(big.Rat).SetString(string(data)); s.IsFinite() && (!ok || written.Cmp(new(big.Rat).SetFloat64(value(s))) != 0) {
			t.Fatalf("%v marshals as %s, which is not its exact value", s, data)
		}
	}
}

func TestUnmarshalRefusesToRound(t *testing.T) {
	for text, nearest := range map[string]string{
		"0.1": "0.100000001490116119384765625", "16777217": "16777216", "1e39": "+Inf", "1e999": "+Inf", "1e-46": "0",
	} {
		var s pinned.Scalar
		if err := s.UnmarshalText([]byte(text)); err == nil || !strings.HasSuffix(err.Error(), "the nearest is "+nearest) {
			t.Errorf("%s: got %v, %v; want an error that offers %s", text, s, err, nearest)
		}
	}
}

// scalar lists the operations that fall needs. Both Scalar types have them.
type scalar[S any] interface {
	Add(S) S
	Mul(S) S
}

func fall[S scalar[S]](height, speed, seconds S) S { return height.Add(speed.Mul(seconds)) }

func Example_eitherScalar() {
	fmt.Println(fall(fixed.Int(10), fixed.Int(-3), fixed.Ratio(1, 2)))
	fmt.Println(fall(pinned.Int(10), pinned.Int(-3), pinned.Ratio(1, 2)))
	// Output:
	// 8.5
	// 8.5
}
