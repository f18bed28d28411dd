package strictjson

import (
	"encoding/json"
	"math"
)

// A Number is a JSON value read as binary64, so 60, 60.0 and 6e1 are the same.
// If the value is not a number or overflows, every test of it fails.
type Number struct{ value float64 }

// NumberOf returns the Number of a parsed value.
func NumberOf(value any) Number {
	text, _ := value.(json.Number)
	f, err := text.Float64()
	if err != nil {
		return Number{math.NaN()}
	}
	return Number{f}
}

// Above reports whether n > limit.
func (n Number) Above(limit int32) bool { return n.value > float64(limit) }

// AtLeast reports whether n >= limit.
func (n Number) AtLeast(limit int32) bool { return n.value >= float64(limit) }

// Integer returns n if it is an integer from low to high, which is at most 2^53.
func (n Number) Integer(low, high uint64) (uint64, bool) {
	if n.value >= float64(low) && n.value <= float64(high) && n.value == math.Trunc(n.value) {
		return uint64(n.value), true
	}
	return 0, false
}

// Scaled returns n times factor, rounded, and held between 0 and 2^62.
func (n Number) Scaled(factor int64) int64 {
	if scaled := math.Round(n.value * float64(factor)); scaled > 0 {
		return int64(min(scaled, 1<<62))
	}
	return 0
}
