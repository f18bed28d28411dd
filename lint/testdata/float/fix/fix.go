// Package fix has products that -fix rounds.
//
//detlint:sim floats=portable
package fix

type metres float32

type body struct{ pos, vel metres }

func shapes(x, y, z float64) (float64, float64, float64) {
	return x*y + z, // want "can fuse"
		z - (x * y), // want "can fuse"
		x/2 + y*z // want "can fuse" "can fuse"
}

func (b *body) step(dt, drag metres) {
	b.vel *= 1 - drag   // want "can fuse"
	b.pos += b.vel * dt // want "can fuse"
	b.vel -= 9.8
}

func scale(x, k float32) float32 { return x * k } // want "can fuse"

func moved(x float32) float32 { return x + scale(x, 0.1) }

func lerp[T ~float32 | ~float64](a, b, t T) T { return a + (b-a)*t } // want "can fuse"
