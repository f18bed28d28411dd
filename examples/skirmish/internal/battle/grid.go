package battle

import (
	"iter"
	"math"
	"slices"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/fixed"
)

// The grid is the hottest code in the game, so it measures in plain integers.
const (
	grainBits = 4             // a grain is 1/16 of a field unit
	cellBits  = grainBits + 2 // a cell is 4 field units wide
	columns   = Width<<grainBits>>cellBits + 1
	rows      = Height<<grainBits>>cellBits + 1
)

// A grid finds the units near a point without looking at all of them. It is
// derived state: never hashed or saved, and rebuilt by the engine when needed.
type grid struct {
	// spots is sorted by cell, and cell c has spots[starts[c]:starts[c+1]].
	spots, unsorted []spot
	starts          [teams*rows*columns + 1]int32
}

type spot struct {
	entity     engine.Entity
	x, y, cell int32
}

// fillGrid is a counting sort. It keeps nothing of the old grid but its memory.
func (b *Battle) fillGrid(g *grid) {
	clear(g.starts[:])
	g.unsorted = g.unsorted[:0]
	engine.Each2(b.units, b.position, b.badge, func(e engine.Entity, at *fixed.Vec2, badge *Badge) {
		x, y := grains(at.X), grains(at.Y)
		c := cell(badge.Team, row(y), column(x))
		g.unsorted = append(g.unsorted, spot{e, x, y, c})
		g.starts[c]++
	})
	// Mark where each cell ends. Filling it backwards moves the mark to its start.
	var end int32
	for c, count := range &g.starts {
		end += count
		g.starts[c] = end
	}
	g.spots = slices.Grow(g.spots[:0], len(g.unsorted))[:len(g.unsorted)]
	for _, s := range g.unsorted {
		g.starts[s.cell]--
		g.spots[g.starts[s.cell]] = s
	}
}

// An offset leads from a point to a unit, in grains.
type offset struct{ x, y int32 }

func (o offset) square() int32 { return o.x*o.x + o.y*o.y }

// near visits a team's units within a radius of a point.
func (g *grid) near(team Team, at fixed.Vec2, radius fixed.Scalar) iter.Seq2[engine.Entity, offset] {
	return func(yield func(engine.Entity, offset) bool) {
		x, y, reach := grains(at.X), grains(at.Y), grains(radius)
		left, right := column(x-reach), column(x+reach)
		for r, last := row(y-reach), row(y+reach); r <= last; r++ {
			for _, s := range g.spots[g.starts[cell(team, r, left)]:g.starts[cell(team, r, right)+1]] {
				if o := (offset{s.x - x, s.y - y}); o.square() <= reach*reach && !yield(s.entity, o) {
					return
				}
			}
		}
	}
}

// nearest returns the closest of a team's units within a radius, or no entity.
// The first one found wins a tie, which is safe because the grid's order is fixed.
func (g *grid) nearest(team Team, at fixed.Vec2, radius fixed.Scalar) engine.Entity {
	best, least := engine.Entity{}, int32(math.MaxInt32)
	for e, o := range g.near(team, at, radius) {
		if o.square() < least {
			best, least = e, o.square()
		}
	}
	return best
}

// grains drops all but the first few of a scalar's 16 fraction bits.
func grains(s fixed.Scalar) int32 { return int32(s.Bits()) >> (16 - grainBits) }

func cell(team Team, row, column int32) int32 { return (int32(team)*rows+row)*columns + column }

// Units that stray off the field count as in the nearest cell.
func column(x int32) int32 { return min(max(x>>cellBits, 0), columns-1) }
func row(y int32) int32    { return min(max(y>>cellBits, 0), rows-1) }
