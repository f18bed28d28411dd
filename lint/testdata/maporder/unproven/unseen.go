// Package unproven has map iterations that are shown neither to be safe nor to
// escape. maps=evident leaves them out.
//
//detlint:sim floats=portable
package unproven

import (
	"container/heap"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"

	"example.com/fixtures/dep/geo"
	"example.com/fixtures/dep/ledger"
)

// In this file the order can escape, given the right data or code out of sight.

type unit struct {
	id, seq int32
	name    string
}

type world struct {
	units map[int32]*unit
	stock map[string]int64
}

func invert(m map[string]int) map[int]string {
	inverse := map[int]string{}
	for k, v := range m { // want "maporder"
		inverse[v] = k
	}
	return inverse
}

func callbacks(m map[int]func(), visit func(int)) {
	for _, f := range m { // want "maporder"
		f()
	}
	for k := range m { // want "maporder"
		visit(k)
	}
}

// The only listener in sight does nothing; the real one is elsewhere.
type listener interface{ died(id int32) }

type deaf struct{}

func (deaf) died(int32) {}

func (w *world) notify(l listener) {
	for id := range w.units { // want "maporder"
		l.died(id)
	}
}

func pushing(m map[int]int, h heap.Interface) {
	for k := range m { // want "maporder"
		heap.Push(h, k)
	}
}

func (w *world) each(yield func(*unit) bool) {
	for _, u := range w.units { // want "maporder"
		if !yield(u) {
			return
		}
	}
}

func summedDifferences(m map[geo.Cell]int) []geo.Cell {
	return slices.SortedFunc(maps.Keys(m), func(a, b geo.Cell) int { return int((a.X - b.X) + (a.Y - b.Y)) }) // want "maporder"
}

func someGroupsSorted(m map[string]int) map[int][]string {
	byTeam := map[int][]string{}
	for name, team := range m { // want "maporder"
		byTeam[team] = append(byTeam[team], name)
	}
	for team, names := range byTeam {
		if team > 0 {
			sort.Strings(names)
		}
	}
	return byTeam
}

func flipped(m map[string]int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for k, v := range m { // want "maporder"
			if !yield(v, k) {
				return
			}
		}
	}
}

func collectsDuplicates(m map[string]int) map[int]string { return maps.Collect(flipped(m)) }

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

type purse struct{ coins int }

type (
	twin   struct{ purse *purse }
	lender struct{ purse *purse }
)

func newTwins() (*twin, *twin) {
	first := &twin{&purse{}}
	second := *first
	return first, &second
}

func newLender() *lender { return &lender{&purse{}} }

func (l *lender) share(with *lender) { with.purse = l.purse }

func sharedObjects(twins map[int]*twin, lenders map[int]*lender) {
	for id, t := range twins { // want `range over map`
		t.purse.coins = id
	}
	for id, l := range lenders { // want `range over map`
		l.purse.coins = id
	}
}

func collidingSlots(m, short map[string]int, cells map[geo.Cell]int, grid [][]int) {
	for k, v := range m { // want "maporder"
		short[fmt.Sprintf("%.3s", k)] = v
	}
	for c, v := range cells { // want "maporder"
		grid[c.Y/2][c.X] = v
	}
}

func (w *world) bankMayBeAmongThem(book *ledger.Book) {
	for name := range w.stock { // want "maporder"
		book.Credit(name, book.Balance("bank"))
	}
}

func packedWithPriority(priority map[int]int) []int {
	ids := slices.Collect(maps.Keys(priority)) // want `if they tie`
	sort.Slice(ids, func(i, j int) bool { return priority[ids[i]]*100+ids[i] < priority[ids[j]]*100+ids[j] })
	return ids
}

type coffer struct{ coins int }

type guildsman struct{ purse *coffer }

func join(guild *coffer) *guildsman { return &guildsman{guild} }

func sharedThroughEntries(members map[int]*guildsman) {
	for id, m := range members { // want `range over map`
		m.purse.coins = id
	}
}
