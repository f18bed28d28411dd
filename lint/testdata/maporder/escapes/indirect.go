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
	for id := range threats { // want `the loop calls logged`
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

type purse struct{ coins int }

type (
	guildsman struct{ purse *purse }
	twin      struct{ purse *purse }
	lender    struct{ purse *purse }
)

func join(guild *purse) *guildsman { return &guildsman{guild} }

func newTwins() (*twin, *twin) {
	first := &twin{&purse{}}
	second := *first
	return first, &second
}

func newLender() *lender { return &lender{&purse{}} }

func (l *lender) share(with *lender) { with.purse = l.purse }

func sharedObjects(members map[int]*guildsman, twins map[int]*twin, lenders map[int]*lender) {
	for id, m := range members { // want `range over map`
		m.purse.coins = id
	}
	for id, t := range twins { // want `range over map`
		t.purse.coins = id
	}
	for id, l := range lenders { // want `range over map`
		l.purse.coins = id
	}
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

type network struct {
	links         map[int]map[int]bool
	seen          map[int]bool
	level, parent map[int]int
	islands       int
}

func (n *network) mark(node int) {
	if !n.seen[node] {
		n.seen[node] = true
	}
}

func (n *network) looksBeforeMarking(teamOf map[int]int) {
	for id, team := range teamOf { // want `range over map`
		if !n.seen[team] {
			n.level[id] = 1
		}
		n.mark(team)
	}
}

func (n *network) depths(from, depth int) {
	if n.seen[from] {
		return
	}
	n.seen[from] = true
	n.level[from] = depth
	for to := range n.links[from] { // want `range over map`
		n.depths(to, depth+1)
	}
}

func (n *network) tree(from int) {
	if n.seen[from] {
		return
	}
	n.seen[from] = true
	for to := range n.links[from] { // want `range over map`
		n.parent[to] = from
		n.tree(to)
	}
}

func (n *network) flood(from int) {
	if n.seen[from] {
		return
	}
	n.seen[from] = true
	for to := range n.links[from] {
		n.flood(to)
	}
}

func (n *network) countsStarts() {
	for from := range n.links { // want `range over map`
		if !n.seen[from] {
			n.islands++
			n.flood(from)
		}
	}
}
