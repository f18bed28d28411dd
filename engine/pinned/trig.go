package pinned

import "github.com/sametick/sametick/engine/internal/trig"

// tinyBits encodes 2^-20. The sine and arctangent of anything smaller round to
// the argument itself, which package trig's fixed point would lose bits of.
const tinyBits = (127 - 20) << 23

// Sin returns the sine of s radians, or NaN if s is not finite.
func (s Scalar) Sin() Scalar {
	switch {
	case !s.IsFinite():
		return Scalar{nanBits}
	case s.isTiny():
		return s
	}
	return fromTrig(trig.Sin(trig.Turns(s.split()))).timesSignOf(s)
}

// Cos returns the cosine of s radians, or NaN if s is not finite.
func (s Scalar) Cos() Scalar {
	switch {
	case !s.IsFinite():
		return Scalar{nanBits}
	case s.isTiny():
		return Int(1)
	}
	return fromTrig(trig.Sin(trig.Turns(s.split()) + trig.QuarterTurn))
}

// Atan2 returns the angle of the point (x, s) in radians, from -π to π.
// Zeros, infinities and NaN are treated as in [math.Atan2].
func (s Scalar) Atan2(x Scalar) Scalar {
	if s.IsNaN() || x.IsNaN() {
		return Scalar{nanBits}
	}
	leftward := x.bits&signBit != 0
	if slope := s.Div(x); slope.isTiny() && !leftward {
		return slope
	}
	rise, run := commonScale(s, x)
	if leftward {
		run = -(run | 1) // an integer has no -0
	}
	return fromTrig(trig.Atan2(rise, run)).timesSignOf(s)
}

// commonScale returns integers below 2^61 in the proportion |s| : |t|.
func commonScale(s, t Scalar) (int64, int64) {
	const headroom = 61 - 24
	sMantissa, sExponent := s.split()
	tMantissa, tExponent := t.split()
	a, b := int64(sMantissa)<<headroom, int64(tMantissa)<<headroom
	if sExponent > tExponent {
		return a, b >> (sExponent - tExponent)
	}
	return a >> (tExponent - sExponent), b
}

// split returns |s| as mantissa × 2^exponent.
func (s Scalar) split() (mantissa uint32, exponent int) {
	const implicitBit = 1 << 23
	fraction, biased := s.bits%implicitBit, int(uint8(s.bits>>23))
	switch {
	case s.IsInf():
		return implicitBit, 1000 // dwarfs every finite number
	case biased == 0:
		return fraction, -149
	}
	return implicitBit | fraction, biased - 150
}

func (s Scalar) isTiny() bool { return s.bits&^signBit < tinyBits }

func (s Scalar) timesSignOf(t Scalar) Scalar { return Scalar{s.bits ^ t.bits&signBit} }

func fromTrig(n int64) Scalar { return fromFloat64(float64(n) / (1 << trig.FractionBits)) }
