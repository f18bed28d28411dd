package escapes

import (
	"hash/fnv"
	"log"
	"math/rand/v2"
	"sync/atomic"
)

type heading struct{ x, y int }

type scout struct {
	facing heading
	last   uint32
	seen   []int
	notes  []string
}

func (s *scout) differentLiterals(threats map[int]int) heading {
	for _, n := range threats { // want `changes s.facing`
		if n > 0 {
			s.facing = heading{1, 0}
		} else {
			s.facing = heading{0, 1}
		}
	}
	for _, n := range threats { // want `whichever entry matches first`
		if n > 9 {
			return heading{1, 0}
		}
		if n < 0 {
			return heading{0, 1}
		}
	}
	return heading{}
}

func (s *scout) filledLocals(names map[string]int) {
	for name := range names { // want `what ends up in s.last`
		h := fnv.New32a()
		h.Write([]byte(name))
		s.last = h.Sum32()
	}
	for _, n := range names { // want `what ends up in s.seen`
		one := make([]int, 1)
		one[0] = n
		s.seen = one
	}
}

func (s *scout) differentEndings(threats map[int]int) {
	for _, n := range threats { // want `range over map`
		if n > 9 {
			s.notes = append(s.notes, "many")
			break
		}
		if n < 0 {
			s.notes = append(s.notes, "odd")
			break
		}
	}
	for id, n := range threats { // want `range over map`
		if n > 9 {
			s.seen = append(s.seen, id)
			break
		}
	}
	tried := uint32(0)
	for _, n := range threats { // want `range over map`
		tried++
		if n > 9 {
			s.last = tried
			return
		}
	}
}

func logged(work func()) {
	log.Print("working")
	work()
}

func (s *scout) worksWhileLogging(threats map[int]int) {
	for id := range threats { // want `what ends up in s.last`
		logged(func() { s.last = uint32(id) })
	}
}

func notScratch(stock map[string]int) (total int, last func() int) {
	var after, before, sometimes, captured int
	for _, n := range stock { // want `what ends up in after`
		after = n
	}
	for _, n := range stock { // want `range over map`
		total += before
		before = n
	}
	for _, n := range stock { // want `range over map`
		if n > 0 {
			sometimes = n
		}
		total += sometimes
	}
	for _, captured = range stock { // want `what ends up in captured`
	}
	return total + after, func() int { return captured }
}

type firstSeen struct{ id, members int }

func tallyKeepsFirst(teamOf map[int]int, teams map[int]firstSeen) {
	for id, team := range teamOf { // want `range over map`
		t := teams[team]
		if t.members == 0 {
			t.id = id
		}
		t.members++
		teams[team] = t
	}
}

type critter struct {
	dice *rand.Rand
	step uint64
}

func newCritter(shared *rand.PCG) *critter { return &critter{dice: rand.New(shared)} }

func sharedSequences(critters map[int]*critter, source *rand.PCG, dice *rand.Rand, next *atomic.Uint64) {
	for _, c := range critters { // want `the loop calls c.dice.Uint64`
		c.step = c.dice.Uint64()
	}
	for _, c := range critters { // want `the loop calls dice.Uint64`
		c.step = dice.Uint64()
	}
	for _, c := range critters { // want `the loop calls source.Uint64`
		c.step = source.Uint64()
	}
	for _, c := range critters { // want `the loop calls rand.New`
		c.step = rand.New(source).Uint64()
	}
	for _, c := range critters { // want `the loop calls next.Add`
		c.step = next.Add(1)
	}
}

func seenAfterAll(stock map[string][2]int, out map[string]uint64) ([]int, func() int) {
	var viewed [2]int
	view := viewed[:]
	for _, pair := range stock { // want `what ends up in viewed`
		viewed = pair
	}
	var next atomic.Uint64
	for name := range stock { // want `the loop calls next.Add`
		out[name] = next.Add(1)
	}
	var last int
	recall := func() int { return last }
	for _, pair := range stock { // want `what ends up in last`
		last = pair[0]
	}
	return view, recall
}
