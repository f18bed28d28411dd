package harmless

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"sort"
	"strings"

	"example.com/fixtures/dep/geo"
	"example.com/fixtures/dep/ledger"
	"example.com/fixtures/dep/util"
)

type score struct {
	name   string
	points int
}

func sortedKeys(m map[string]int) []string {
	keys := make([]string, 0, len(m))
	for k := range m {
		keys = append(keys, k)
	}
	sort.Strings(keys)
	return keys
}

func filledByIndex(m map[int]int) []int {
	keys, n := make([]int, len(m)), 0
	for k := range m {
		keys[n] = k
		n++
	}
	sort.Sort(sort.Reverse(sort.IntSlice(keys)))
	return keys
}

func library(m map[string]int) ([]string, []int, int, bool) {
	values := slices.Collect(maps.Values(m))
	return slices.Sorted(maps.Keys(m)), slices.Sorted(maps.Values(m)), slices.Max(values), slices.Contains(values, 3)
}

func copies(m, other map[string]int) map[string]int {
	maps.Insert(other, maps.All(m))
	return maps.Collect(maps.All(m))
}

func emptyLeavesEarly(m map[int]int) []int {
	var keys []int
	for k, v := range m {
		if v > 0 {
			keys = append(keys, k)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	slices.Sort(keys)
	return keys[:min(3, len(keys))]
}

func twoMaps(a, b map[string]int) []string {
	var keys []string
	for k := range a {
		keys = append(keys, k)
	}
	for k := range b {
		if _, both := a[k]; !both {
			keys = append(keys, k)
		}
	}
	slices.Sort(keys)
	return keys
}

func lines(m map[string]int) string {
	var lines []string
	for k, v := range m {
		lines = append(lines, fmt.Sprintf("%s=%d", k, v))
	}
	sort.Strings(lines)
	return strings.Join(lines, "\n")
}

func ranking(m map[string]int) []score {
	var list []score
	for name, points := range m {
		list = append(list, score{name, points})
	}
	sort.Slice(list, func(i, j int) bool {
		a, b := list[i], list[j]
		if a.points != b.points {
			return a.points > b.points
		}
		return a.name < b.name
	})
	return list
}

func rankingInSteps(m map[string]int) []score {
	var list []score
	for name, points := range m {
		list = append(list, score{name, points})
	}
	sort.Slice(list, func(i, j int) bool {
		if list[i].points > list[j].points {
			return true
		}
		if list[i].points < list[j].points {
			return false
		}
		return list[i].name < list[j].name
	})
	return list
}

func rankingBySwitch(m map[string]int) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int {
		switch {
		case m[a] != m[b]:
			return m[b] - m[a]
		case a < b:
			return -1
		case a > b:
			return 1
		}
		return 0
	})
}

func rankingByOr(m map[string]int) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int { return cmp.Or(m[b]-m[a], strings.Compare(a, b)) })
}

func rankingByInit(m map[string]int) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int {
		if c := cmp.Compare(m[b], m[a]); c != 0 {
			return c
		}
		return -cmp.Compare(a, b)
	})
}

func rankingEqualFirst(m map[string]int) []string {
	keys := slices.Collect(maps.Keys(m))
	sort.Slice(keys, func(i, j int) bool {
		if m[keys[i]] == m[keys[j]] {
			return keys[i] < keys[j]
		}
		return m[keys[i]] > m[keys[j]]
	})
	return keys
}

func stableAfterTotal(m map[string]int) []string {
	keys := slices.Collect(maps.Keys(m))
	slices.Sort(keys)
	slices.SortStableFunc(keys, func(a, b string) int { return m[b] - m[a] })
	return keys
}

func byteKeys(m map[[20]byte]int) [][20]byte {
	keys := slices.Collect(maps.Keys(m))
	sort.Slice(keys, func(i, j int) bool { return bytes.Compare(keys[i][:], keys[j][:]) < 0 })
	return keys
}

func cells(m map[geo.Cell]int) (a, b, c, d []geo.Cell) {
	a = slices.Collect(maps.Keys(m))
	sort.Slice(a, func(i, j int) bool { return a[i].Y < a[j].Y || a[i].Y == a[j].Y && a[i].X < a[j].X })
	b = slices.Collect(maps.Keys(m))
	sort.Slice(b, func(i, j int) bool { return b[i].Less(b[j]) })
	c = slices.SortedFunc(maps.Keys(m), geo.ByPosition)
	d = util.SortedKeysFunc(m, geo.ByPosition)
	return a, b, c, d
}

func (w *world) byID() []*unit {
	units := slices.Collect(maps.Values(w.units))
	slices.SortFunc(units, func(a, b *unit) int { return cmp.Compare(a.id, b.id) })
	return units
}

type entity interface{ id() int }

type scene struct{ entities map[int]entity }

func (s *scene) add(e entity) { s.entities[e.id()] = e }

func (s *scene) byMethod() []entity {
	return slices.SortedFunc(maps.Values(s.entities), func(a, b entity) int { return a.id() - b.id() })
}

type byName []score

func (s byName) Len() int           { return len(s) }
func (s byName) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }
func (s byName) Less(i, j int) bool { return s[i].name < s[j].name }

func sortInterface(m map[string]int) []score {
	var list []score
	for name, points := range m {
		list = append(list, score{name: name, points: points})
	}
	sort.Sort(byName(list))
	return list
}

func builtInSteps(m map[string]int) []score {
	var list []score
	for name, points := range m {
		s := score{name: name}
		s.points = points
		list = append(list, s)
	}
	sort.Sort(byName(list))
	return list
}

type roster struct {
	members map[string]int
	order   []string
	changes int
}

func (r *roster) reorder() {
	r.order = r.order[:0]
	for name := range r.members {
		r.order = append(r.order, name)
	}
	r.changes++
	sort.Strings(r.order)
}

func (r *roster) scratch() []string {
	order := r.order[:0]
	for name := range r.members {
		order = append(order, name)
	}
	slices.Sort(order)
	r.order = order
	return order
}

func tidy(names []string) { sort.Strings(names) }

func sortedByHelper(m map[string]int) []string {
	names := slices.Collect(maps.Keys(m))
	tidy(names)
	return names
}

func unsorted(m map[string]int) (names []string) {
	for name := range m {
		names = append(names, name)
	}
	return names
}

func sortedByCaller(m map[string]int, book *ledger.Book) ([]string, []string, []string, int) {
	names, others := unsorted(m), book.Names()
	slices.Sort(names)
	slices.Sort(others)
	return names, others, util.SortedKeys(m), len(util.Keys(m))
}

func collectThenDelete(m map[int]int) {
	var dead []int
	for k, hp := range m {
		if hp <= 0 {
			dead = append(dead, k)
		}
	}
	for _, k := range dead {
		delete(m, k)
	}
}

func sortedGroups(m map[string]int) map[int][]string {
	byTeam := map[int][]string{}
	for name, team := range m {
		byTeam[team] = append(byTeam[team], name)
	}
	for _, names := range byTeam {
		sort.Strings(names)
	}
	return byTeam
}

func (w *world) living() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for id, u := range w.units {
			if u.hp > 0 && !yield(id) {
				return
			}
		}
	}
}

func (w *world) ownIterator() (ids []int32, sum int32) {
	for id := range w.living() {
		sum += id
	}
	return slices.Sorted(w.living()), sum
}

func reflection(v reflect.Value) []reflect.Value {
	keys := v.MapKeys()
	sort.Slice(keys, func(i, j int) bool { return keys[i].String() < keys[j].String() })
	return keys
}

func encodersThatSort(m map[string]int, list []score) (string, []byte, error) {
	var b bytes.Buffer
	gob.NewEncoder(&b).Encode(list)
	text, err := json.Marshal(m)
	return fmt.Sprint(m), text, err
}

func DefaultFirst(m map[string]int, preferred string) []string {
	names := slices.Collect(maps.Keys(m))
	sort.Slice(names, func(i, j int) bool {
		if names[i] == preferred {
			return true
		}
		return names[j] != preferred && names[i] < names[j]
	})
	return names
}

type account struct{ owner, coin string }

type Balance struct {
	Owner, Coin string
	Amount      int
}

func Balances(m map[account]int) (rows []Balance) {
	for k, amount := range m { //detlint:allow maporder sorted by the whole key, but the first release reported it
		rows = append(rows, Balance{Owner: k.owner, Coin: k.coin, Amount: amount})
	}
	slices.SortFunc(rows, func(a, b Balance) int { return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Coin, b.Coin)) })
	return rows
}

func BalancePointers(m map[account]int) (rows []*Balance) {
	for k, amount := range m {
		rows = append(rows, &Balance{k.owner, k.coin, amount})
	}
	slices.SortFunc(rows, func(a, b *Balance) int { return cmp.Or(cmp.Compare(a.Coin, b.Coin), cmp.Compare(a.Owner, b.Owner)) })
	return rows
}

func StableOverSeveralMaps(books []map[string]int) (rows []Balance) {
	for _, book := range books {
		for owner, amount := range book {
			rows = append(rows, Balance{Owner: owner, Amount: amount})
		}
	}
	slices.SortStableFunc(rows, func(a, b Balance) int { return cmp.Compare(a.Owner, b.Owner) })
	return rows
}

func spread(n int) ([]int, int) { return []int{1, 2}, n }

func AnyListed(m map[string]int) bool {
	for _, n := range m {
		if slices.Contains(spread(n)) {
			return true
		}
	}
	return false
}

func SortedByBothKeys(books map[string]map[string]int) (rows []Balance) {
	for _, owner := range slices.Sorted(maps.Keys(books)) {
		for coin, amount := range books[owner] {
			rows = append(rows, Balance{owner, coin, amount})
		}
	}
	slices.SortFunc(rows, func(a, b Balance) int { return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Coin, b.Coin)) })
	return rows
}
