// Package portable uses floats, of which only some differ between machines.
//
//detlint:sim floats=portable
package portable

import "example.com/fixtures/dep/geo"

type metres float32

type body struct{ pos, vel, drag float64 }

func direct(x, y, z float64, m metres) (float64, float64, float64, metres) {
	return x*y + z, // want `x \* y can fuse with an addition`
		z - (x * y), // want "can fuse"
		float64(x*y + z), // want "can fuse"
		m*m + 1 // want "can fuse"
}

func halved(x, z float64) float64 { return x/2 + z } // want "can fuse"

func (b *body) compound(dt float64) {
	b.pos += b.vel * dt // want "can fuse"
}

func (b *body) acrossStatements(dt float64) {
	step := b.vel * dt // want `can fuse .* \(it is added at fusion.go:\d+\)`
	b.pos += step
}

func (b *body) throughField() {
	b.vel *= b.drag // want "can fuse"
	b.vel -= 9.8
}

func (b *body) inBranch(dt float64, moving bool) {
	step := b.vel * dt // want "can fuse"
	if moving {
		b.pos += step
	}
}

func (b *body) afterBranch(dt float64) {
	step := b.vel * dt // want "can fuse"
	if b.drag > 1 {
		b.drag = 1
	}
	b.pos += step
}

func scale(x, k float64) float64 { return x * k } // want "can fuse"

func plus(x, y float64) float64 { return x + y }

func throughFunctions(x, y float64) (float64, float64) {
	return scale(x, y) + 1, plus(x*x, y) // want `x \* x can fuse`
}

func throughClosure(x, y float64) float64 {
	square := func(v float64) float64 { return v * v } // want "can fuse"
	return square(x) + y
}

func throughPackage(p, v geo.Vec, dt float64) geo.Vec {
	return p.Add(v.Scale(dt)) // want `geo.Vec.Scale -> geo/geo.go:\d+: a product from v.Scale can fuse`
}

func insidePackage(v geo.Vec) float64 { return v.Dot(v) } // want `geo.Vec.Dot -> geo/geo.go`

func lerp[T ~float32 | ~float64](a, b, t T) T { return a + (b-a)*t } // want "can fuse"

func dot(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i] // want "can fuse"
	}
	return sum
}

func inexactCount(n int32, wide int32, z float64) (float64, float32) {
	return float64(n)*0.1 + z, float32(wide)*3 + 1 // want "can fuse" "can fuse"
}

func rotate(z, by complex128) complex128 { return z * by } // want "fused multiply-adds"

var gravity = 9.8

var launch = gravity*gravity + 1 // want "can fuse"
