package code

import (
	"go/types"
	"math"

	"github.com/sametick/sametick/internal/hazard"
)

// An Interval holds every value of a number, to the precision of a float64.
type Interval struct {
	Lo, Hi float64
	Gap    float64 // no value is nearer to zero than this
}

var (
	everything = Interval{Lo: math.Inf(-1), Hi: math.Inf(1)}
	nothing    = Interval{Lo: math.Inf(1), Hi: math.Inf(-1), Gap: math.Inf(1)}
	lengths    = Interval{Hi: math.MaxInt32}

	// An int counts as 32 bits wide: a portable program keeps it so.
	integers = map[types.BasicKind]Interval{
		types.Int8: signed(8), types.Int16: signed(16), types.Int32: signed(32), types.Int64: signed(64),
		types.Uint8: unsigned(8), types.Uint16: unsigned(16), types.Uint32: unsigned(32), types.Uint64: unsigned(64),
		types.Int: signed(32), types.Uint: unsigned(32), types.Uintptr: unsigned(32),
	}
)

func signed(bits int) Interval {
	return Interval{Lo: -math.Ldexp(1, bits-1), Hi: math.Ldexp(1, bits-1) - 1}
}

func unsigned(bits int) Interval { return Interval{Hi: math.Ldexp(1, bits) - 1} }

// Limits returns the values that a type can hold on every target.
func Limits(t types.Type) Interval {
	if kinds := hazard.Underlying(t); len(kinds) == 1 {
		if basic, ok := kinds[0].(*types.Basic); ok && basic.Info()&types.IsInteger != 0 {
			if limits, typed := integers[basic.Kind()]; typed {
				return limits
			}
		}
	}
	return everything
}

// In reports whether b holds all of a.
func (a Interval) In(b Interval) bool { return b.Lo <= a.Lo && a.Hi <= b.Hi }

// HasZero reports whether zero is among the values.
func (a Interval) HasZero() bool { return a.least() == 0 }

// Magnitude returns the largest absolute value.
func (a Interval) Magnitude() float64 { return max(-a.Lo, a.Hi) }

func (a Interval) least() float64 { return max(a.Gap, a.Lo, -a.Hi) }

func (a Interval) negated() Interval { return Interval{-a.Hi, -a.Lo, a.Gap} }

func (a Interval) union(b Interval) Interval {
	return Interval{min(a.Lo, b.Lo), max(a.Hi, b.Hi), min(a.least(), b.least())}
}

func (a Interval) intersect(b Interval) Interval {
	return Interval{max(a.Lo, b.Lo), min(a.Hi, b.Hi), max(a.Gap, b.Gap)}
}

func (a Interval) plus(b Interval) Interval { return span(a.Lo+b.Lo, a.Hi+b.Hi) }

func (a Interval) times(b Interval) Interval {
	product := func(x, y float64) float64 {
		if x == 0 || y == 0 {
			return 0 // an infinite end stands for large finite values
		}
		return float64(x * y)
	}
	result := span(product(a.Lo, b.Lo), product(a.Lo, b.Hi), product(a.Hi, b.Lo), product(a.Hi, b.Hi))
	result.Gap = product(a.least(), b.least())
	return result
}

func (a Interval) inverse() Interval {
	most := 1 / a.least()
	switch {
	case a.Lo >= 0:
		return Interval{Lo: 1 / a.Hi, Hi: most}
	case a.Hi <= 0:
		return Interval{Lo: -most, Hi: 1 / a.Lo}
	}
	return Interval{Lo: -most, Hi: most}
}

func span(first float64, rest ...float64) Interval {
	result := Interval{Lo: first, Hi: first}
	for _, x := range rest {
		result.Lo, result.Hi = min(result.Lo, x), max(result.Hi, x)
	}
	if math.IsNaN(result.Lo) {
		return everything
	}
	return result
}

// unknownSize is reached only by the limits of a type.
const unknownSize = 1 << 62

// asLimit returns the values of something that the program uses as a limit or
// modulus. One of unknown size is trusted to be small enough for any integer.
func (a Interval) asLimit() Interval {
	if a.Hi >= unknownSize {
		a.Hi = max(a.Lo, math.MaxInt8)
	}
	if a.Lo <= -unknownSize {
		a.Lo = min(a.Hi, 0)
	}
	return a
}
