package ban

import (
	"math"
	"time"
)

const (
	ratio = 1.5
	one   = 1 << 16
	turn  = math.Pi * 2
)

func constants(n int64) (int64, time.Duration, [1e2]int8) {
	return n*(ratio*one) + int64(ratio*4) + 1e6, time.Duration(2.5 * 1e9), [1e2]int8{}
}

func shadowed() int32 {
	type float64 int32
	var x float64 = 3
	return int32(x * x)
}

func larger[T ~int64 | ~float64](a, b T) bool { return a > b }
