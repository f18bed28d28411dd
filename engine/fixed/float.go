package fixed

import (
	"math"
	"strconv"
)

// FromFloat32 returns the Scalar nearest to f, or 0 if f is NaN.
//
//detlint:sim floats=portable
func FromFloat32(f float32) Scalar { return fromFloat64(float64(f)) }

// Float32 returns the float32 nearest to s, for drawing and other work outside
// the simulation.
//
//detlint:sim floats=portable
func (s Scalar) Float32() float32 { return float32(s.float64()) }

// String returns the shortest decimal that is nearer to s than to any other
// Scalar. [Scalar.MarshalText] gives the exact value.
//
//detlint:sim floats=portable
func (s Scalar) String() string {
	for places := 0; ; places++ {
		text := strconv.FormatFloat(s.float64(), 'f', places, 64)
		if f, _ := strconv.ParseFloat(text, 64); math.Abs(f-s.float64()) < 0.5/stepsPerUnit {
			return text
		}
	}
}

//detlint:sim floats=portable
func (s Scalar) float64() float64 { return float64(float64(s.raw) / stepsPerUnit) }

//detlint:sim floats=portable
func fromFloat64(f float64) Scalar {
	if math.IsNaN(f) {
		return Scalar{}
	}
	steps := math.RoundToEven(f * stepsPerUnit)
	if steps < math.MinInt32 {
		return Scalar{math.MinInt32}
	}
	if steps > math.MaxInt32 {
		return Scalar{math.MaxInt32}
	}
	return Scalar{int32(steps)}
}
