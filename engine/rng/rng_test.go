package rng_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"testing"

	"github.com/sametick/sametick/engine/rng"
)

// laigeSeed is the seed of Laige's published vectors.
const laigeSeed = 0x1234567890ABCDEF

func TestKnownDraws(t *testing.T) {
	g := rng.New(laigeSeed)
	first := []uint64{0x6c6322b836e9ca2a, 0x80cbb0ce4f5f5b15, 0xc1c40f25ed01d33b, 0xd9ae3642d165a892}
	hash := fnv.New64a()
	for i := range 4096 {
		draw := g.Uint64()
		if i < len(first) && draw != first[i] {
			t.Errorf("draw %d = %016x, want %016x", i, draw, first[i])
		}
		hash.Write(binary.BigEndian.AppendUint64(nil, draw))
	}
	if got, want := hash.Sum64(), uint64(0xb64e76173859b6d8); got != want {
		t.Errorf("hash of 4096 draws = %016x, want %016x", got, want)
	}
}

func TestKnownStates(t *testing.T) {
	zero := rng.New(0)
	if want := rng.Restore(0, 0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4); zero != want {
		t.Errorf("New(0) = %x, want %x", zero, want)
	}
	hello := rng.New(0x1F055EED)
	want := rng.Restore(0x9e3779b99e4fdb02, 0x0167eb9568c833f1, 0xe1ca8bdbf002d4d3)
	if got := hello.Substream(1); got != want {
		t.Errorf("hello's substream 1 = %x, want %x", got, want)
	}
}

func TestSubstreamsIgnoreTheParentsPosition(t *testing.T) {
	parent := rng.New(laigeSeed)
	for id, want := range map[uint32]uint64{0: 0x6c6322b836e9ca2a, 1: 0x7cff34a370249ec4, 2: 0xe486f33c42eb03b8, 7: 0xeb23c2c7b799a9ae} {
		parent.Uint64()
		sub := parent.Substream(id)
		if got := sub.Uint64(); got != want {
			t.Errorf("substream %d first draws %016x, want %016x", id, got, want)
		}
	}
}

func TestKnownRanges(t *testing.T) {
	for _, c := range []struct{ lo, hi, want uint32 }{{5, 9, 7}, {0, 7, 3}, {1000000, 2000000, 1190186}} {
		g := rng.New(laigeSeed)
		if got := g.Range(c.lo, c.hi); got != c.want {
			t.Errorf("Range(%d, %d) = %d, want %d", c.lo, c.hi, got, c.want)
		}
	}
}

// drawing returns a generator whose next draw is the given number.
func drawing(draw uint64) rng.Generator {
	// With s1 = 0 the draw is t ^ t>>18, where t = s0 ^ s0<<23. Undo both.
	t := draw ^ draw>>18 ^ draw>>36 ^ draw>>54
	return rng.Restore(0, t^t<<23^t<<46, 0)
}

func TestRangeRejectsOnlyTheIncompleteRun(t *testing.T) {
	// 2^64 mod 7 is 2, so a range of 7 rejects the two highest draws.
	for _, c := range []struct {
		width uint32
		first uint64
		draws int
	}{{7, math.MaxUint64 - 2, 1}, {7, math.MaxUint64 - 1, 2}, {7, math.MaxUint64, 2}, {8, math.MaxUint64, 1}, {1, math.MaxUint64, 1}} {
		g, model := drawing(c.first), drawing(c.first)
		var last uint64
		for range c.draws {
			last = model.Uint64()
		}
		if got := g.Range(0, c.width); uint64(got) != last%uint64(c.width) || g != model {
			t.Errorf("Range(0, %d) with first draw %x = %d; want draw %d to decide", c.width, c.first, got, c.draws)
		}
	}
}

func TestSignedRangeIsRangeShifted(t *testing.T) {
	signed, unsigned := rng.New(1), rng.New(1)
	for _, c := range []struct{ lo, hi int32 }{{-2, 3}, {-9, -8}, {4, 90}, {math.MinInt32, math.MaxInt32}} {
		for range 100 {
			want := int64(c.lo) + int64(unsigned.Range(0, uint32(int64(c.hi)-int64(c.lo))))
			if got := signed.SignedRange(c.lo, c.hi); int64(got) != want {
				t.Fatalf("SignedRange(%d, %d) = %d, want %d", c.lo, c.hi, got, want)
			}
		}
	}
}

func TestEmptyRangesPanic(t *testing.T) {
	var g rng.Generator
	for want, call := range map[string]func(){
		"rng: Range(3, 3) is empty":        func() { g.Range(3, 3) },
		"rng: SignedRange(1, -1) is empty": func() { g.SignedRange(1, -1) },
	} {
		func() {
			defer func() {
				if got := recover(); got != want {
					t.Errorf("panic = %v, want %q", got, want)
				}
			}()
			call()
		}()
	}
}

func TestZeroGeneratorDrawsAsSeedZero(t *testing.T) {
	var zero rng.Generator
	seeded := rng.New(0)
	if zero.Uint64() != seeded.Uint64() || zero != seeded {
		t.Errorf("after one draw: zero value %x, New(0) %x", zero, seeded)
	}
}

func ExampleRestore() {
	g := rng.New(42)
	g.Uint64()
	twin := rng.Restore(g.State())
	fmt.Println(g.Range(1, 1000) == twin.Range(1, 1000))
	// Output: true
}
