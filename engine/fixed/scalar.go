// Package fixed is Q16.16 fixed-point math that gives the same bits on every
// platform and in every release.
//
// A [Scalar] runs from -32768 to just under 32768 in steps of 1/65536. Results
// are rounded to the nearest step, ties to even, and stop at the ends of the
// range instead of wrapping. Write constants with [Int] and [Ratio].
//
// Package pinned has the same API over float32.
//
//detlint:sim floats=ban maps=ban
package fixed

import (
	"math"

	"github.com/sametick/sametick/engine/internal/trig"
)

const (
	fractionBits = 16
	stepsPerUnit = 1 << fractionBits
)

// A Scalar is a Q16.16 number. The zero Scalar is 0.
type Scalar struct {
	raw int32 `canon:"q16.16"`
}

// Int returns n as a Scalar.
func Int(n int32) Scalar { return saturate(int64(n) << fractionBits) }

// Ratio returns the Scalar nearest to n/d, so Ratio(3, 2) is 1.5.
// A zero d is treated as in [Scalar.Div].
func Ratio(n, d int32) Scalar { return divide(int64(n)<<fractionBits, int64(d)) }

// Unit maps 64 random bits evenly to a Scalar from 0 up to but not including 1.
func Unit(draw uint64) Scalar { return Scalar{int32(draw >> (64 - fractionBits))} }

// FromBits returns the Scalar whose [Scalar.Bits] are b.
func FromBits(b uint32) Scalar { return Scalar{int32(b)} }

// Bits returns the stored form of s: 65536 times its value, in two's complement.
func (s Scalar) Bits() uint32 { return uint32(s.raw) }

// Round returns the integer nearest to s, ties to even.
func (s Scalar) Round() int32 { return int32(shiftRounding(int64(s.raw), fractionBits)) }

// Floor returns the greatest integer that is not above s.
func (s Scalar) Floor() int32 { return s.raw >> fractionBits }

// Add returns s + t.
func (s Scalar) Add(t Scalar) Scalar { return saturate(int64(s.raw) + int64(t.raw)) }

// Sub returns s - t.
func (s Scalar) Sub(t Scalar) Scalar { return saturate(int64(s.raw) - int64(t.raw)) }

// Mul returns s × t.
func (s Scalar) Mul(t Scalar) Scalar {
	return saturate(shiftRounding(int64(s.raw)*int64(t.raw), fractionBits))
}

// Div returns s / t. Dividing by zero gives the end of the range on the side
// of s, or 0 if s is 0.
func (s Scalar) Div(t Scalar) Scalar { return Ratio(s.raw, t.raw) }

// Neg returns -s.
func (s Scalar) Neg() Scalar { return saturate(-int64(s.raw)) }

// Abs returns s without its sign.
func (s Scalar) Abs() Scalar { return saturate(abs(int64(s.raw))) }

// Min returns the lesser of s and t.
func (s Scalar) Min(t Scalar) Scalar {
	if t.raw < s.raw {
		return t
	}
	return s
}

// Max returns the greater of s and t.
func (s Scalar) Max(t Scalar) Scalar {
	if t.raw > s.raw {
		return t
	}
	return s
}

// Sqrt returns the square root of s, or 0 if s is negative.
func (s Scalar) Sqrt() Scalar {
	if s.raw < 0 {
		return Scalar{}
	}
	return saturate(root(uint64(s.raw) << fractionBits))
}

// Eq reports whether s equals t.
func (s Scalar) Eq(t Scalar) bool { return s.raw == t.raw }

// Less reports whether s < t.
func (s Scalar) Less(t Scalar) bool { return s.raw < t.raw }

// LessEq reports whether s ≤ t.
func (s Scalar) LessEq(t Scalar) bool { return s.raw <= t.raw }

// IsNaN is always false. It is there for code that also runs on package pinned.
func (s Scalar) IsNaN() bool { return false }

// IsInf is always false. It is there for code that also runs on package pinned.
func (s Scalar) IsInf() bool { return false }

// Sin returns the sine of s radians.
func (s Scalar) Sin() Scalar { return fromTrig(trig.Sin(s.turns())) }

// Cos returns the cosine of s radians.
func (s Scalar) Cos() Scalar { return fromTrig(trig.Sin(s.turns() + trig.QuarterTurn)) }

// Atan2 returns the angle of the point (x, s) in radians, from -π to π.
// The angle of the origin is 0.
func (s Scalar) Atan2(x Scalar) Scalar { return fromTrig(trig.Atan2(int64(s.raw), int64(x.raw))) }

func (s Scalar) turns() uint64 {
	turns := trig.Turns(uint32(abs(int64(s.raw))), -fractionBits)
	if s.raw < 0 {
		return -turns
	}
	return turns
}

func fromTrig(n int64) Scalar {
	return Scalar{int32(shiftRounding(n, trig.FractionBits-fractionBits))}
}

func saturate(raw int64) Scalar {
	if raw != int64(int32(raw)) {
		raw = raw>>63 ^ math.MaxInt32 // the end of the range on the side of raw
	}
	return Scalar{int32(raw)}
}

// shiftRounding returns n / 2^shift, rounded to nearest, ties to even.
func shiftRounding(n int64, shift uint8) int64 {
	return (n + 1<<(shift-1) - 1 + n>>shift&1) >> shift
}

// divide returns n/d steps, rounded to nearest, ties to even.
func divide(n, d int64) Scalar {
	switch {
	case n == 0:
		return Scalar{}
	case d == 0 && n < 0:
		return Scalar{math.MinInt32}
	case d == 0:
		return Scalar{math.MaxInt32}
	}
	dividend, divisor := abs(n), abs(d)
	quotient := dividend / divisor
	if 2*(dividend-quotient*divisor)+quotient&1 > divisor {
		quotient++
	}
	if (n < 0) != (d < 0) {
		return saturate(-quotient)
	}
	return saturate(quotient)
}

func abs(n int64) int64 {
	if n < 0 {
		return -n
	}
	return n
}
