// Package ban uses floats where none are allowed.
//
//detlint:sim
package ban

import (
	"math"
	"time"

	"example.com/fixtures/dep/geo"
)

type metres float32 // want `float32 is floating point`

type body struct {
	speed metres     // want `metres is floating point`
	path  []float64  // want `\[\]float64 is floating point`
	spin  complex128 // want `complex128 is floating point`
	mass  int64
}

func inferred() int {
	half := 0.5      // want `half has type float64`
	return int(half) // want `half has type float64`
}

func fromLibrary(d time.Duration, n int) int {
	if d.Seconds() > 1 { // want `d.Seconds\(\) has type float64`
		return 0
	}
	return int(math.Sqrt(float64(n))) // want `math.Sqrt\(float64\(n\)\) has type float64`
}

func fromHelper(v, w geo.Vec) (geo.Vec, bool) {
	sum := v.Add(w)
	return sum, v.X < w.X // want `v.X has type float64`
}

func boxed() any { return 1.5 } // want `1.5 has type float64`
