package pinned

import "math"

// The vector operations whose intermediate results need more than 32 bits.

func dot(v, w Vec3) Scalar { return fromFloat64(sumOfProducts(v, w)) }

// cross returns a×b - c×d.
func cross(a, b, c, d Scalar) Scalar { return fromFloat64(product(a, b) - product(c, d)) }

func length(v Vec3) Scalar { return fromFloat64(math.Sqrt(sumOfProducts(v, v))) }

func normalize(v Vec3) Vec3 {
	norm := math.Sqrt(sumOfProducts(v, v))
	if norm == 0 {
		return Vec3{}
	}
	return Vec3{
		fromFloat64(v.X.float64() / norm),
		fromFloat64(v.Y.float64() / norm),
		fromFloat64(v.Z.float64() / norm),
	}
}

func sumOfProducts(v, w Vec3) float64 {
	return product(v.X, w.X) + product(v.Y, w.Y) + product(v.Z, w.Z)
}

// product is exact, so even a compiler that fused it would change nothing.
func product(s, t Scalar) float64 { return float64(s.float64() * t.float64()) }
