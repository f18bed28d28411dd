package platform

import "math/rand/v2"

func Hashes(s string) (a, b, c, d int, e uint) {
	for _, r := range s {
		a = a<<5 + a + int(r)  // want `int arithmetic overflows`
		b = (b << 5) - b       // want `int arithmetic overflows`
		c = (c ^ int(r)) * 33  // want `int arithmetic overflows`
		d *= 131               // want `int arithmetic overflows`
		e = uint(r) + e<<6 - e // want `uint arithmetic overflows`
	}
	return a, b, c, d, e
}

func mix(h, x int) int { return h*31 + x } // want `int arithmetic overflows`

func Checksum(cells []int) (h int) {
	for _, cell := range cells {
		h = mix(h, cell)
	}
	return h
}

func Unrolled(x, y, z int) int {
	h := 17
	h = h*31 + x // the first steps are known to be small
	h = h*31 + y // want `int arithmetic overflows`
	h = h*31 + z // want `int arithmetic overflows`
	return h
}

func Scaled(a, b int) []int {
	return []int{
		a * b >> 16,                 // want `int arithmetic overflows`
		(a*b + 500_000) / 1_000_000, // want `int arithmetic overflows`
		a * b % 1_000_000_007,       // want `int arithmetic overflows`
	}
}

type q16 int

func (a q16) div(b q16) q16 { return a << 16 / b } // want `q16 arithmetic overflows`

func Units(hours int, text []byte) (millis, h int) {
	for _, b := range text {
		h = (h*256 + int(b)) % 1_000_000_007 // want `int arithmetic overflows`
	}
	return hours * 3600 * 1000, h // want `int arithmetic overflows`
}

func Reduced(slots []int, x, n int) {
	slots[0] = (slots[0]*75 + x) % 65537
	slots[1] = (slots[1]*31 + x) % n
}

type bank struct{ supply, weyl, rabbits, speed, cash int }

func newBank() *bank { return &bank{supply: 900_000_000, cash: 5000} }

func (b *bank) Step(rng *rand.Rand) []int {
	b.weyl += 0x61c88647 // want `int arithmetic overflows`
	b.rabbits *= 3       // want `int arithmetic overflows`
	price, amount := 50_000+rng.IntN(10_000), rng.IntN(60_000)
	return []int{
		b.supply * 7 / 100, // want `int arithmetic overflows`
		price*amount + 1,   // want `int arithmetic overflows`
	}
}

func (b *bank) Silent(rng *rand.Rand, target, x, y int, critical bool) []int {
	b.speed = (b.speed*15 + target) >> 4
	b.speed = b.speed*15/16 + 1
	b.speed = min(b.speed*3, 100)
	damage := rng.IntN(100)
	damage *= 15
	if critical {
		b.cash *= 3
	}
	board := 0
	for range 9 {
		board = board*3 + rng.IntN(3)
	}
	return []int{
		damage, board, x * 86400, b.supply * 2, b.supply / 100 * 7, b.cash * rng.IntN(1000), x * y / 100, x * y >> 8, x<<5 + x,
		int(uint8(x)) * int(uint8(y)) >> 16, int(int64(x) * int64(y) >> 16), (x - y + 1_000_000_007) % 1_000_000_007,
	}
}

func Paths(cost []int) []int {
	const unreached = 1 << 30
	dist := []int{0, 0}
	dist[1] = unreached
	if dist[0] != unreached && dist[1] != unreached {
		cost[0] = dist[0] + dist[1]
	}
	return cost
}
