// Package rng is a small random number generator that gives the same numbers
// on every platform and in every release. It is Laige's generator: xorshift128+
// seeded by SplitMix64. It is not fit for cryptography.
//
// For a random scalar, pass a draw to fixed.Unit or pinned.Unit.
//
//detlint:sim floats=ban maps=ban
package rng

import (
	"fmt"
	"math"
)

// golden is 2^64 divided by the golden ratio, SplitMix64's increment.
const golden = 0x9E3779B97F4A7C15

// A Generator is a stream of random numbers. It is plain data: a copy goes on
// to draw the same numbers as the original, and it may be a field of a
// component or resource. The zero Generator draws the numbers of New(0).
type Generator struct {
	seed, s0, s1 uint64
}

// New returns the generator for a seed.
func New(seed uint64) Generator {
	first := seed + golden
	return Generator{seed: seed, s0: mix(first), s1: mix(first + golden)}
}

// Restore returns the generator whose [Generator.State] is the given words.
func Restore(seed, s0, s1 uint64) Generator {
	return Generator{seed: seed, s0: s0, s1: s1}
}

// State returns all of g's state: its seed and its position in the stream.
func (g *Generator) State() (seed, s0, s1 uint64) {
	return g.seed, g.s0, g.s1
}

// Substream returns the start of another stream, which depends on id and on
// g's seed but not on what g has drawn. Substream 0 is the start of g's own.
//
// Ids add up: substream 2 of substream 1 is substream 3. For a family of
// streams under a substream, start from New(g.Uint64()).
func (g *Generator) Substream(id uint32) Generator {
	return New(g.seed + uint64(id)*golden)
}

// Uint64 draws 64 bits. It makes *Generator a math/rand/v2 Source.
func (g *Generator) Uint64() uint64 {
	if g.s0|g.s1 == 0 {
		// No seed leads to this state, and xorshift would never leave it.
		*g = New(g.seed)
	}
	t := g.s0 ^ g.s0<<23
	g.s0, g.s1 = g.s1, t^t>>18^g.s1^g.s1>>5
	return g.s0 + g.s1
}

// Range draws a number from lo up to but not including hi, without bias.
// It panics unless lo < hi.
func (g *Generator) Range(lo, hi uint32) uint32 {
	if lo >= hi {
		panic(fmt.Sprintf("rng: Range(%d, %d) is empty", lo, hi))
	}
	return lo + g.below(hi-lo)
}

// SignedRange is [Generator.Range] for bounds that may be negative.
func (g *Generator) SignedRange(lo, hi int32) int32 {
	if lo >= hi {
		panic(fmt.Sprintf("rng: SignedRange(%d, %d) is empty", lo, hi))
	}
	return lo + int32(g.below(uint32(hi)-uint32(lo)))
}

// below rejects the draws of the last, incomplete run of n numbers.
func (g *Generator) below(n uint32) uint32 {
	width := uint64(n)
	for {
		draw := g.Uint64()
		offset := draw % width
		if draw-offset <= math.MaxUint64-(width-1) {
			return uint32(offset)
		}
	}
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}
