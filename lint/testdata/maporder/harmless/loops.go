// Package harmless has map iterations whose order cannot matter.
//
//detlint:sim floats=portable
package harmless

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/fixtures/dep/geo"
	"example.com/fixtures/dep/ledger"
)

type unit struct {
	id, hp, team int32
	pos          geo.Cell
	speed        float64
	buffs        map[string]int32
	path         []geo.Cell
}

type world struct {
	tick     int64
	units    map[int32]*unit
	stock    map[string]int64
	treasury int64
	perTeam  [4]int32
	dirty    bool
}

func (w *world) spawn(id int32) { w.units[id] = &unit{id: id} }

func (w *world) totals() (n int, sum int64, mask uint64, waited time.Duration) {
	for _, u := range w.units {
		if u.hp <= 0 {
			continue
		}
		n++
		sum = sum + int64(u.hp) - 1
		mask |= 1 << u.team
		waited += time.Duration(u.hp) * time.Second
		w.perTeam[u.team] += u.hp
	}
	return n, sum, mask, waited
}

func mix(x uint64) uint64 {
	x ^= x >> 31
	x *= 0x9e3779b97f4a7c15
	return bits.RotateLeft64(x, 17)
}

func unorderedHash(m map[uint64]uint64) (h uint64) {
	for k, v := range m {
		h ^= mix(k ^ mix(v))
	}
	return h
}

func bigSum(m map[string]*big.Int) *big.Int {
	sum := new(big.Int)
	for _, v := range m {
		sum.Add(sum, v)
	}
	return sum
}

func bigFees(m map[string]struct{ balance *big.Int }) {
	for _, account := range m {
		account.balance.Sub(account.balance, new(big.Int).Div(account.balance, big.NewInt(100)))
	}
}

func xorOfDigests(m map[string][32]byte) (digest [32]byte) {
	for _, sum := range m {
		for i := range digest {
			digest[i] ^= sum[i]
		}
	}
	return digest
}

func histogram(m map[string]int) (counts map[int]int, present map[int]struct{}) {
	counts, present = map[int]int{}, map[int]struct{}{}
	for _, v := range m {
		counts[v/10]++
		present[v] = struct{}{}
	}
	return counts, present
}

func (w *world) clone() *world {
	c := &world{units: make(map[int32]*unit, len(w.units)), stock: map[string]int64{}}
	for name, n := range w.stock {
		c.stock["old "+name] = n
	}
	for id, u := range w.units {
		twin := *u
		twin.buffs, twin.path = maps.Clone(u.buffs), slices.Clone(u.path)
		c.units[id] = &twin
	}
	return c
}

func deepCopy(m map[string]map[string][]int) map[string]map[string][]int {
	out := map[string]map[string][]int{}
	for k, inner := range m {
		out[k] = make(map[string][]int, len(inner))
		for j, list := range inner {
			out[k][j] = append([]int(nil), list...)
		}
	}
	return out
}

func intoSlots(m map[uint8]int64) (slots [256]int64) {
	for k, v := range m {
		slots[k] = v
	}
	return slots
}

func intoGrid(m map[geo.Cell]int8) (grid [16][16]int8) {
	for c, v := range m {
		grid[c.Y][c.X] = v
	}
	return grid
}

func (w *world) merge(income map[string]int64) {
	for name, n := range income {
		w.stock[name] += n
		if w.stock[name] > 100 {
			w.stock[name] = 100
		}
	}
}

func (w *world) expire() {
	for name, until := range w.stock {
		if until <= w.tick {
			delete(w.stock, name)
			w.treasury += until
			w.dirty = true
		}
	}
	maps.DeleteFunc(w.stock, func(_ string, until int64) bool { return until <= w.tick })
}

func (w *world) decay() {
	for name, n := range w.stock {
		if n -= n / 10; n == 0 {
			delete(w.stock, name)
		} else {
			w.stock[name] = n
		}
	}
}

func (u *unit) heal(limit int32) {
	u.hp = min(u.hp+1, limit)
	u.speed /= 3
	for name := range u.buffs {
		if u.buffs[name]--; u.buffs[name] == 0 {
			delete(u.buffs, name)
		}
	}
}

func (w *world) eachOnItsOwn() {
	for id, u := range w.units {
		u.heal(100)
		if len(u.path) > 0 {
			u.pos, u.path = u.path[0], u.path[1:]
		}
		u.path = append(u.path, geo.Cell{X: id})
		switch {
		case u.hp <= 0:
			delete(w.units, id)
		case w.tick%2 == 0:
			u.hp++
		}
	}
}

type pet struct {
	owner *unit
	mood  int32
}

func followsOwner(pets map[int]*pet) {
	for id, p := range pets {
		if p.mood = p.owner.hp; p.owner.hp <= 0 {
			delete(pets, id)
		}
	}
}

func valueStructs(m map[int]unit) {
	for id, u := range m {
		u.hp--
		m[id] = u
	}
}

func nextGeneration(alive map[geo.Cell]bool) map[geo.Cell]bool {
	neighbours := map[geo.Cell]int{}
	for c := range alive {
		for dx := int32(-1); dx <= 1; dx++ {
			for dy := int32(-1); dy <= 1; dy++ {
				if dx != 0 || dy != 0 {
					neighbours[geo.Cell{X: c.X + dx, Y: c.Y + dy}]++
				}
			}
		}
	}
	next := map[geo.Cell]bool{}
	for c, n := range neighbours {
		if n == 3 || n == 2 && alive[c] {
			next[c] = true
		}
	}
	return next
}

func doubleBuffer(heat map[int]int) map[int]int {
	next := make(map[int]int)
	for cell, h := range heat {
		next[cell] += h - h/4*2
		next[cell-1] += h / 4
		next[cell+1] += h / 4
	}
	return next
}

func (w *world) anyAlive() bool {
	for _, u := range w.units {
		if u.hp > 0 {
			return true
		}
	}
	return false
}

func (w *world) flagAndBreak() bool {
	found := false
	for _, u := range w.units {
		if u.hp > 0 {
			found = true
			break
		}
	}
	return found
}

func skipThenFlag(m map[int]*int32) (found bool) {
	for _, state := range m {
		if atomic.LoadInt32(state) == 0 {
			continue
		}
		found = true
		break
	}
	return found
}

func allPositive(m map[int]int) bool {
	ok := true
	for _, v := range m {
		ok = ok && v > 0
	}
	return ok
}

func equal(a, b map[string]int) bool {
	for k, v := range a {
		if other, ok := b[k]; !ok || other != v {
			return false
		}
	}
	return len(a) == len(b)
}

var errNegative = errors.New("negative")

func validate(m map[string]int) (map[string]int, error) {
	out := map[string]int{}
	for k, v := range m {
		if v < 0 {
			return nil, errNegative
		}
		out[k] = v
	}
	return out, nil
}

func findByKey(m map[string]int, wanted string) int {
	for k, v := range m {
		if k == wanted {
			return v
		}
	}
	return 0
}

func onlyEntry(m map[string]int) string {
	if len(m) == 1 {
		for k := range m {
			return k
		}
	}
	return ""
}

func extremes(m map[string]int, f map[string]float64) (lo, hi int, top float64) {
	lo = math.MaxInt
	for _, v := range m {
		lo = min(lo, v)
		if v > hi {
			hi = v
		}
	}
	for _, v := range f {
		top = math.Max(top, v)
	}
	return lo, hi, top
}

func highestPerGroup(m map[string]int, best map[int]int) {
	for name, v := range m {
		if v > best[len(name)] {
			best[len(name)] = v
		}
	}
}

func lowestKey(m map[int]string) (name string) {
	first, lowest := true, 0
	for k, v := range m {
		if first || k < lowest {
			first, lowest, name = false, k, v
		}
	}
	return name
}

func lowestKeySkipping(m map[int]bool) int {
	lowest := math.MaxInt
	for k, open := range m {
		if !open || k >= lowest {
			continue
		}
		lowest = k
	}
	return lowest
}

func winner(votes map[string]int) (winner string) {
	best := -1
	for name, n := range votes {
		if n > best || (n == best && name < winner) {
			best, winner = n, name
		}
	}
	return winner
}

func winnerInSteps(votes map[string]int) (winner string) {
	best := -1
	for name, n := range votes {
		if n > best {
			best, winner = n, name
		} else if n == best && name < winner {
			winner = name
		}
	}
	return winner
}

func winnerBySwitch(votes map[string]int) (winner string) {
	best := -1
	for name, n := range votes {
		switch {
		case n > best, n == best && name < winner:
			best, winner = n, name
		}
	}
	return winner
}

func distance(a, b geo.Cell) int32 { return max(a.X-b.X, b.X-a.X) + max(a.Y-b.Y, b.Y-a.Y) }

func (w *world) nearest(to geo.Cell) (best *unit) {
	var least int32
	for _, u := range w.units {
		if d := distance(u.pos, to); best == nil || d < least || d == least && u.id < best.id {
			best, least = u, d
		}
	}
	return best
}

func weaker(a, b *unit) bool {
	if a.hp != b.hp {
		return a.hp < b.hp
	}
	return a.id < b.id
}

func (w *world) weakest() (best *unit) {
	for _, u := range w.units {
		if best == nil || weaker(u, best) {
			best = u
		}
	}
	return best
}

func firstCell(m map[geo.Cell]int) (first geo.Cell) {
	found := false
	for c := range m {
		if !found || c.Less(first) {
			first, found = c, true
		}
	}
	return first
}

func firstCellByFields(m map[geo.Cell]int) (first geo.Cell) {
	for c := range m {
		if c.X < first.X || c.X == first.X && c.Y < first.Y {
			first = c
		}
	}
	return first
}

func index(m map[string]int) map[int]map[string]bool {
	teams := map[int]map[string]bool{}
	for name, team := range m {
		if teams[team] == nil {
			teams[team] = map[string]bool{}
		}
		teams[team][name] = true
	}
	return teams
}

type tally struct{ count, sum int }

func tallies(m map[string]int) map[int]*tally {
	out := map[int]*tally{}
	for name, v := range m {
		t, ok := out[len(name)]
		if !ok {
			t = &tally{}
			out[len(name)] = t
		}
		t.count++
		t.sum += v
	}
	return out
}

func valueTallies(m map[string]int) map[int]tally {
	out := map[int]tally{}
	for name, v := range m {
		t := out[len(name)]
		t.count++
		t.sum += v
		out[len(name)] = t
	}
	return out
}

func valueTalliesWithCheck(m map[string]int, out map[int]tally) {
	for name := range m {
		t, ok := out[len(name)]
		if !ok {
			t = tally{}
		}
		t.count++
		out[len(name)] = t
	}
}

func copiesPointees(m, out map[string][]*tally) {
	for name, list := range m {
		twins := make([]*tally, len(list))
		for i, t := range list {
			twins[i] = new(tally)
			*twins[i] = *t
		}
		out[name] = twins
	}
}

func quorum(votes map[string]bool, needed int) bool {
	n := 0
	for _, yes := range votes {
		if yes {
			if n++; n >= needed {
				return true
			}
		}
	}
	return false
}

type queue struct {
	items  map[int]*tally
	sorted []int
	mu     sync.Mutex
}

func (q *queue) flatten() []int {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.sorted == nil {
		q.sorted = make([]int, 0, len(q.items))
		for k := range q.items {
			q.sorted = append(q.sorted, k)
		}
		sort.Sort(sort.IntSlice(q.sorted))
	}
	list := make([]int, len(q.sorted))
	copy(list, q.sorted)
	return list
}

func eachWithItsCache(queues map[string]*queue, out map[string][]int) {
	for name, q := range queues {
		out[name] = q.flatten()
	}
}

func (t tally) plus(u tally) tally { return tally{t.count + u.count, t.sum + u.sum} }

type money int64

func (m money) add(n money) money { return m + n }

func sumsByMethod(m map[string]tally, prices map[string]money) (total tally, cost money) {
	for _, t := range m {
		total = total.plus(t)
	}
	for _, price := range prices {
		cost = cost.add(price)
	}
	return total, cost
}

func (w *world) earn(n int64) { w.treasury += n }

func (w *world) helpers(book *ledger.Book) {
	for name, n := range w.stock {
		w.earn(n)
		book.Credit(strings.ToLower(name), n)
	}
}

func (w *world) logging() {
	for name, n := range w.stock {
		log.Println(name, n)
		if n < 0 {
			panic(fmt.Sprint("negative stock of ", name))
		}
	}
}

func (w *world) scratchPerIteration(out map[string]string) {
	for name, n := range w.stock {
		var b strings.Builder
		fmt.Fprint(&b, name, n)
		out[name] = b.String()
	}
}

func transform[K comparable, V, W any](m map[K]V, f func(V) W) map[K]W {
	out := make(map[K]W, len(m))
	for k, v := range m {
		out[k] = f(v)
	}
	return out
}

type timer interface{ advance() }

type countdown struct{ left int }

func (c *countdown) advance() { c.left-- }

func advanceAll(timers map[string]timer) {
	for _, t := range timers {
		t.advance()
	}
}

func concurrentCount(m *sync.Map) (n int) {
	m.Range(func(_, _ any) bool {
		n++
		return true
	})
	return n
}

func onlyCounts(m map[int]int, list []int) (h int) {
	for range m {
		h = h*2 + 1
		list = append(list, h)
	}
	return h + list[0]
}

func notMaps(list []int, s string, n int) (h int) {
	for i := range list {
		h = h*2 + i
	}
	for i := range s {
		h = h*2 + i
	}
	for i := range n {
		h = h*2 + i
	}
	return h
}
