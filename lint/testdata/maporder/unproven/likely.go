package unproven

import (
	"bytes"
	"cmp"
	"container/heap"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"example.com/fixtures/dep/town"
)

// In this file the order most likely does no harm, but that hangs on the data or on code out of sight.

func uniqueFields(units map[string]*unit, name string, id int32) (byName, bySeq []*unit, found *unit) {
	byName = slices.SortedFunc(maps.Values(units), func(a, b *unit) int { return cmp.Compare(a.name, b.name) }) // want `if they tie`
	bySeq = slices.SortedFunc(maps.Values(units), func(a, b *unit) int { return cmp.Compare(a.seq, b.seq) })    // want `if they tie`
	for _, u := range units {                                                                                   // want "maporder"
		if u.name == name {
			found = u
		}
	}
	for _, u := range units { // want "maporder"
		if u.id != id {
			continue
		}
		return nil, nil, u
	}
	for _, u := range units { // want "maporder"
		if found == nil || u.seq < found.seq {
			found = u
		}
	}
	return byName, bySeq, found
}

func reindexed(units map[string]*unit, byID map[int32]string) {
	for name, u := range units { // want "maporder"
		byID[u.id] = name
	}
}

type span struct{ from, to int }

func searches(spans map[string]span, things map[string]any, at int, path string, match func(span) bool) string {
	for name, s := range spans { // want "maporder"
		if s.from <= at && at < s.to {
			return name
		}
	}
	for name := range spans { // want "maporder"
		if strings.HasPrefix(path, name) {
			return name
		}
	}
	for name, s := range spans { // want "maporder"
		if match(s) {
			return name
		}
	}
	for name, thing := range things { // want "maporder"
		if _, ok := thing.(span); ok {
			return name
		}
	}
	return ""
}

func settings(values map[string]int) (s span) {
	for name, v := range values { // want "maporder"
		switch strings.ToLower(name) {
		case "from":
			s.from = v
		case "to":
			s.to = v
		}
	}
	return s
}

type store interface {
	Put(key string, n int64) error
}

func (w *world) save(db store, batch *town.Batch) error {
	for name, n := range w.stock { // want "maporder"
		if err := db.Put(name, n); err != nil {
			return err
		}
	}
	for name := range w.stock { // want "maporder"
		batch.Delete(name)
	}
	return nil
}

func (w *world) sortedElsewhere(bus *town.Bus, send func([]int32)) {
	bus.EmitSorted(slices.Collect(maps.Keys(w.units))) // want "maporder"
	send(slices.Collect(maps.Keys(w.units)))           // want "maporder"
}

func (w *world) names() []string { return slices.Collect(maps.Keys(w.stock)) } // want "maporder"

func (w *world) forget(drop func(string)) {
	for _, name := range w.names() {
		drop(name)
	}
}

func scratch(names map[string]span, out map[string][]byte, use func(*span)) {
	var text bytes.Buffer
	var current span
	h := sha256.New()
	for name := range names { // want "maporder"
		text.Reset()
		fmt.Fprint(&text, name)
		out[name] = bytes.Clone(text.Bytes())
	}
	for name := range names { // want "maporder"
		h.Reset()
		h.Write([]byte(name))
		out[name] = h.Sum(nil)
	}
	for _, s := range names { // want "maporder"
		current.from = s.from
		use(&current)
	}
}

func computedOnce(out map[string]string, render func() string) {
	var text string
	for name := range out { // want "maporder"
		if text == "" {
			text = render()
		}
		out[name] = text
	}
}

type index struct {
	mu      sync.Mutex
	size    int
	publish func(int)
	pending []string
	evicted []string
	queue   byID
	Warnf   func(format string, v ...any)
}

func (x *index) grow(n int) {
	x.size += n
	x.publish(x.size)
}

func (x *index) touch(name string, full bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if full {
		if x.size > 0 {
			x.evicted = append(x.evicted, name)
		}
	}
}

func (x *index) flush() { slices.Sort(x.pending) }

type byID []*unit

func (q byID) Len() int           { return len(q) }
func (q byID) Less(i, j int) bool { return q[i].id < q[j].id }
func (q byID) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *byID) Push(u any)        { *q = append(*q, u.(*unit)) }
func (q *byID) Pop() any          { return nil }

func (x *index) upkeep(sizes map[string]int, units map[string]*unit) {
	for _, n := range sizes { // want "maporder"
		x.grow(n)
	}
	for name, n := range sizes { // want "maporder"
		x.touch(name, n > 9)
	}
	for name := range sizes { // want "maporder"
		x.pending = append(x.pending, name)
	}
	for _, u := range units { // want "maporder"
		heap.Push(&x.queue, u)
	}
	x.Warnf("%s", strings.Join(slices.Collect(maps.Keys(sizes)), " ")) // want "maporder"
}

func onlyOne(m map[string]int) string {
	names := slices.Collect(maps.Keys(m)) // want "maporder"
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

func totals(roster *town.Roster) (sum int64) {
	roster.Each(func(_ int32, gold int64) { sum += gold }) // want `town.Roster.Each -> `
	return sum
}

func spent(claims map[string]town.Coins, pool town.Coins) town.Coins {
	for _, claim := range claims { // want "maporder"
		pool = pool.Minus(claim)
	}
	return pool
}

func chores(sizes map[string]int, pause func(), cancelled func() error, roster *town.Roster) (sum int64, err error) {
	n := 0
	for _, size := range sizes { // want "maporder"
		if n%512 == 0 && cancelled() != nil {
			return 0, cancelled()
		}
		if n++; n > 9 {
			pause()
		}
		sum += int64(size)
	}
	roster.Each(func(id int32, gold int64) { // want "maporder"
		if id == 0 {
			return
		}
		sum += gold
	})
	return sum, nil
}

func filledThenSorted(sizes map[string]int) (names []string, total int) {
	names, n := make([]string, len(sizes)), 0
	for name, size := range sizes { // want "maporder"
		names[n] = name
		total += size
		n++
	}
	slices.Sort(names)
	return names, total
}

func split(segments map[int]bool, from int, drop func(int)) (last int) {
	for n := range segments { // want "maporder"
		switch {
		case n >= from:
			drop(n)
		case n > last:
			last = n
		}
	}
	return last
}

func batches(sizes map[string]int, work chan *[]string) {
	batch := new([]string)
	for name := range sizes { // want "maporder"
		*batch = append(*batch, name)
	}
	work <- batch
}

type labels struct{ text string }

func (a labels) Compare(b labels) int {
	return len(a.text) - len(b.text) + strings.Compare(a.text, b.text)
}

type series struct{ labels labels }

func byLabels(all map[int]series) []series {
	return slices.SortedFunc(maps.Values(all), func(a, b series) int { return a.labels.Compare(b.labels) }) // want `if they tie`
}

func announce(text string) { fmt.Println(text) }

func sameForEach(listeners map[string]bool, text string) {
	for _, awake := range listeners { // want "maporder"
		if awake {
			announce(text)
		}
	}
}

func (w *world) AppendIDs(ids []int32) []int32 {
	n := len(ids)
	for id := range w.units { // want "maporder"
		ids = append(ids, id)
	}
	slices.Sort(ids[n:])
	return ids
}

func (w *world) IDs() []int32 {
	ids := slices.Collect(maps.Keys(w.units)) // want "maporder"
	town.Arrange(ids)
	return ids
}

func removed(groups map[string][]*unit, id int32) (found *unit) {
	for name, group := range groups { // want "maporder"
		var kept []*unit
		for _, u := range group {
			if u.id != id {
				kept = append(kept, u)
			} else {
				found = u
			}
		}
		groups[name] = kept
	}
	return found
}

func refusedForOneReason(units map[string]*unit, frozen, full bool) error {
	for _, u := range units { // want "maporder"
		if u.seq > 0 {
			if frozen {
				return fmt.Errorf("frozen")
			}
			if full {
				return fmt.Errorf("full")
			}
		}
	}
	return nil
}

func Table(stock map[string]string) (rows [][]string) {
	for name, count := range stock { // want `if they tie`
		rows = append(rows, []string{name, count})
	}
	slices.SortFunc(rows, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return rows
}

func Items(anything reflect.Value) (text string) {
	for item := range anything.Seq() { // want "maporder"
		text += item.String()
	}
	return text
}
