package portable

import (
	"math"
	"math/rand/v2"
	"time"

	"example.com/fixtures/dep/geo"
)

func rounded(x, y, z float64, m metres, p, v geo.Vec) (float64, metres, geo.Vec) {
	step := float64(x * y)
	return step + float64(y*z), metres(m*m) + 1, p.Add(v.Rounded(x))
}

func roundedLater(x, y, z float64) float64 {
	step := x * y
	return float64(step) + z
}

func noSum(x, y, z float64) (float64, float64, bool) { return (x + y) * z, x/y + z, x*y < z }

func explicit(x, y, z float64) float64 { return math.FMA(x, y, z) }

const dt = 1.0 / 60

func constantProduct(x float64) float64 { return x + 9.8*dt }

func exactProducts(x float64, n int32, small uint8) (float64, float64, float64, float64, float32) {
	return 2*x + 1, float64(n)*10 + x, float64(n)*0.25 + x, float64(n)/2 + x, float32(small)*1.5 + 1
}

func exactInLoop(row []float64) {
	for i := range row {
		row[i] = 100 + 12.5*float64(i)
	}
}

func exactLibrary(x, y float64, rng *rand.Rand) float64 {
	return math.Sqrt(x) + math.Floor(x) + math.Abs(y) + math.Mod(x, 3) + math.Max(x, y) + math.Round(y) + rng.Float64()
}

func Clamped(x float64) (int32, uint8) {
	return int32(max(-1e6, min(x, 1e6))), uint8(math.Min(math.Max(x, 0), 255))
}

func Checked(x float64) int32 {
	if math.IsNaN(x) || x < math.MinInt32 || x > math.MaxInt32 {
		return 0
	}
	return int32(x)
}

func Saturated(x float64) int64 {
	switch {
	case x != x:
		return 0
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	}
	return int64(x)
}

func clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

func ClampedByHelper(x float64) uint16 { return uint16(clamp(x, 0, 1000)) }

func ClampedInPlace(x float64) uint32 {
	if x < 0 {
		x = 0
	} else if x > 1e9 {
		x = 1e9
	}
	return uint32(x)
}

func Bounded(n uint32, damage int32, rng *rand.Rand, x float64) (uint32, int64, int, int) {
	return uint32(math.Sqrt(float64(n))), int64(float64(damage) * 1.5), int(rng.Float64() * 100), int(math.Mod(x, 360))
}

func Hours(d time.Duration) int { return int(d.Hours()) }

func Percent(part, whole int32) int64 {
	if whole == 0 {
		return 0
	}
	return int64(math.Round(float64(part) / float64(whole) * 100))
}

type guarded struct{ mean, speed, length, share float64 }

func (g *guarded) update(sum, x, y float64, n int) {
	if n > 0 {
		g.mean = sum / float64(n)
	}
	g.speed = x / 3
	g.length = math.Sqrt(float64(x*x) + float64(y*y))
	g.share = sum / float64(max(n, 1))
}

func (g *guarded) digest() uint64 {
	return math.Float64bits(g.mean) ^ math.Float64bits(g.speed) ^ math.Float64bits(g.length) ^ math.Float64bits(g.share)
}

func CanonicalBits(x float64) uint64 {
	if math.IsNaN(x) {
		return 0x7ff8000000000000
	}
	return math.Float64bits(x)
}

func tables(n int) []float64 {
	return []float64{math.Pow10(n), math.Ldexp(1, n)}
}
