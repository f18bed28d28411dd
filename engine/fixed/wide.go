package fixed

import (
	"math"
	"math/bits"
)

// The vector operations whose intermediate results need more than 32 bits.

func dot(v, w Vec3) Scalar {
	// Three products can overflow 64 bits, so their whole steps and the
	// fractions of a step are summed apart. Taking an even number of steps out
	// leaves ties rounding the same way.
	x, y, z := product(v.X, w.X), product(v.Y, w.Y), product(v.Z, w.Z)
	const split, rest = fractionBits + 1, 2*stepsPerUnit - 1
	steps := 2 * (x>>split + y>>split + z>>split)
	return saturate(steps + shiftRounding(x&rest+y&rest+z&rest, fractionBits))
}

// cross returns a×b - c×d.
func cross(a, b, c, d Scalar) Scalar {
	return saturate(shiftRounding(product(a, b)-product(c, d), fractionBits))
}

func length(v Vec3) Scalar { return saturate(root(sumOfSquares(v))) }

func normalize(v Vec3) Vec3 {
	// Scale up first: the length of a short vector has too few bits to divide by.
	sum := sumOfSquares(v)
	shift := (bits.LeadingZeros64(sum) - 1) / 2
	norm := root(sum << (2 * shift))
	shift += fractionBits
	return Vec3{
		divide(int64(v.X.raw)<<shift, norm),
		divide(int64(v.Y.raw)<<shift, norm),
		divide(int64(v.Z.raw)<<shift, norm),
	}
}

func product(s, t Scalar) int64 { return int64(s.raw) * int64(t.raw) }

func sumOfSquares(v Vec3) uint64 {
	return uint64(product(v.X, v.X)) + uint64(product(v.Y, v.Y)) + uint64(product(v.Z, v.Z))
}

// root returns the integer nearest to the square root of n, for n ≤ 3×2^62.
func root(n uint64) int64 {
	r := uint64(math.Sqrt(float64(n))) //detlint:allow float only a first guess, which the loops correct in integers
	for r*(r+1) < n {
		r++
	}
	for r > 0 && r*(r-1) >= n {
		r--
	}
	return int64(r)
}
