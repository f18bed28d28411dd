package platform

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"time"
)

func Narrowing(balance int64, seed uint64, key []byte, d time.Duration) []int {
	return []int{
		int(balance),                     // want `conversion of int64 to int loses bits on 32-bit targets`
		int(seed) % 6,                    // want `uint64 to int`
		int(seed>>32) % 6,                // want `uint64 to int`
		int(crc32.ChecksumIEEE(key)) % 6, // want `uint32 to int`
		int(d) / 1000,                    // want `time.Duration to int`
	}
}

func Shard(shards []int, key []byte) int {
	return shards[int(binary.LittleEndian.Uint64(key))%len(shards)] // want `uint64 to int`
}

func StringHash(s string) (h int) {
	for _, c := range s {
		h = h*31 + int(c) // want `int arithmetic overflows on 32-bit targets`
	}
	return h
}

func Generator(state *int) int {
	*state = *state*1103515245 + 12345 // want `int arithmetic overflows`
	return *state >> 16
}

func UnsignedHash(key []byte) uint {
	h := uint(2166136261)
	for _, b := range key {
		h ^= uint(b)
		h *= 16777619 // want `uint arithmetic overflows`
	}
	return h
}

func Shifts(x, y, seconds int) (int, int, int64) {
	return x<<32 | y, // want `int arithmetic overflows`
		seconds * 1_000_000_000, // want `int arithmetic overflows`
		int64(seconds * 1_000_000) // want `int arithmetic overflows`
}

func Xorshift(x uint) uint {
	x ^= x << 13 // want `uint arithmetic overflows`
	return x ^ x>>7
}

func Wrapped(a, b int) (uint, uint) {
	return uint(a-b) % 7, uint(a-b) % 8 // want `int to uint`
}

func Masks() (mask uint) {
	for seat := range 48 {
		mask |= 1 << seat // want `uint arithmetic overflows`
	}
	return mask
}

func WordSized(x uint, rng *rand.Rand) []any {
	return []any{
		bits.LeadingZeros(x), // want `bits.LeadingZeros depends on the width of int`
		strconv.IntSize,      // want `strconv.IntSize depends`
		rng.Int(),            // want `rand.Rand.Int depends`
		int64(math.MaxInt),   // want `math.MaxInt depends`
	}
}

type Game struct {
	Tick  uint64
	Turn  int64
	Seats []int
}

func (g *Game) Silent(seed uint64, id uint32, small int32, n int64, key []byte) []int {
	best := math.MaxInt
	for i := range int(n) {
		best = min(best, g.Seats[i])
	}
	return []int{
		best, int(seed % 6), int(seed >> 33), int(seed & 0xffff), int(seed % uint64(len(g.Seats))), int(small), int(id),
		int(crc32.ChecksumIEEE(key) % 6), g.Seats[int(n)], len(make([]byte, int(n))), int(min(max(n, 0), 100)),
		int(small)*3 + 1, 1 << (id % 8), int(uint8(seed)) << 16, len(key) * 1024, int(g.Tick % 7),
	}
}

type counter struct{ tick int64 }

func (c *counter) step(seats []int) int {
	c.tick++
	return int(c.tick) % len(seats)
}

func Checked32(n int64) int {
	if n < 0 || n > math.MaxInt32 {
		return 0
	}
	return int(n)
}

func FixedWidth(s string, state *uint32, seconds int) (h uint64, micros int64) {
	for _, c := range s {
		h = h*31 + uint64(c)
	}
	*state = *state*1664525 + 1013904223
	return h, int64(seconds) * 1_000_000
}

func Modular(s string) (h int) {
	for i := range len(s) {
		h = (h*31 + int(s[i])) % 65521
	}
	return h
}

func Masked(state int) int { return (state*1103515245 + 12345) & 0x7fffffff }

func Digits(s string) (n int) {
	for i := range len(s) {
		n = n*10 + int(s[i]-'0')
	}
	return n
}

func Collatz(n int) int {
	if n%2 == 1 {
		n = 3*n + 1
	}
	return n
}

func Colour(r, g, b uint8) int { return int(r)<<16 | int(g)<<8 | int(b) }

func Flag(flags, seat int) bool { return flags&(1<<seat) != 0 }
