// Package trig computes sines and arctangents in 64-bit integers, for both
// scalar types to round. Its results are part of users' hashes, so no constant
// or step here may ever change.
//
//detlint:sim floats=ban maps=ban
package trig

import "math/bits"

// FractionBits is the scale of results: 1<<FractionBits stands for 1.
const FractionBits = 61

// Pi is π at the scale of results.
const Pi = 0x6487ED5110B4611A

// QuarterTurn is a right angle as [Turns] counts. Add it to get a cosine.
const QuarterTurn = 1 << 62

// turnsPerRadian is 1/(2π): one word of whole part, then 256 bits of fraction.
var turnsPerRadian = [...]uint64{0, 0x28BE60DB9391054A, 0x7F09D5F47D4D3770, 0x36D8A5664F10E410, 0x7F9458EAF7AEF158}

// Turns converts mantissa × 2^exponent radians to a fraction of a full turn,
// in units of 2^-64. The exponent must be from -64 to 127.
//
// Bits of 1/(2π) that would only add whole turns are skipped, so that a huge
// angle is reduced as precisely as a small one (Payne and Hanek's method).
func Turns(mantissa uint32, exponent int) uint64 {
	words, shift := turnsPerRadian[(exponent+64)/64:], (exponent+64)%64
	high := words[0]<<shift | words[1]>>(64-shift)
	low := words[1]<<shift | words[2]>>(64-shift)
	return uint64(mantissa)*high + scale(uint64(mantissa), low)
}

// Taylor coefficients, in units of 2^-63, without their alternating signs.
var (
	sinSeries = []uint64{one, one / 6, one / 120, one / 5040, one / 362880, one / 39916800, one / 6227020800}
	cosSeries = []uint64{one, one / 2, one / 24, one / 720, one / 40320, one / 3628800, one / 479001600}

	atanSeries = []uint64{
		one, one / 3, one / 5, one / 7, one / 9, one / 11, one / 13,
		one / 15, one / 17, one / 19, one / 21, one / 23, one / 25, one / 27,
	}
)

const one = 1 << 63

// Sin returns the sine of an angle given by [Turns].
func Sin(turns uint64) int64 {
	// Measure from the nearest axis, which is at most π/4 away.
	axis := (turns + QuarterTurn/2) / QuarterTurn
	offset := int64(turns - axis*QuarterTurn)
	radians := scale(magnitude(offset)<<2, Pi<<1) << 1

	var sin int64
	if axis%2 == 1 {
		sin = int64(series(radians, cosSeries) >> 2)
	} else {
		sin = int64(scale(radians, series(radians, sinSeries)) >> 2)
		if offset < 0 {
			sin = -sin
		}
	}
	if axis >= 2 {
		return -sin
	}
	return sin
}

// Atan2 returns the angle of the point (x, y) in radians, from -π to π.
// Both magnitudes must be below 2^62.
func Atan2(y, x int64) int64 {
	var angle int64
	if rise, run := magnitude(y), magnitude(x); rise > run {
		angle = Pi/2 - atan(run, rise)
	} else if rise > 0 {
		angle = atan(rise, run)
	}
	if x < 0 {
		angle = Pi - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// atan returns the arctangent of rise/run, which must be at most 1.
func atan(rise, run uint64) int64 {
	// The series converges slowly near 1, so measure those from the diagonal.
	const tanPiOver8 = 0x6A09E667F3BCC908
	if rise > scale(run, tanPiOver8) {
		return Pi/4 - shallowAtan(run-rise, run+rise)
	}
	return shallowAtan(rise, run)
}

func shallowAtan(rise, run uint64) int64 {
	slope, _ := bits.Div64(rise, 0, run)
	return int64(scale(slope, series(slope, atanSeries)) >> 2)
}

// series returns c[0] - c[1]x² + c[2]x⁴ - …, for x in units of 2^-64.
func series(x uint64, c []uint64) uint64 {
	square := scale(x, x)
	var sum uint64
	for i := len(c) - 1; i >= 0; i-- {
		sum = c[i] - scale(sum, square)
	}
	return sum
}

// scale returns n × fraction / 2^64, rounded down.
func scale(n, fraction uint64) uint64 {
	high, _ := bits.Mul64(n, fraction)
	return high
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return uint64(-n)
	}
	return uint64(n)
}
