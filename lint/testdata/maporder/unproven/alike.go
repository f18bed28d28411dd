package unproven

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"
)

// In this file every order most likely ends alike.

var escapes = map[string]string{" ": "%20", "#": "%23"}

func Escaped(s string) string {
	for from, to := range escapes { // want "maporder"
		s = strings.ReplaceAll(s, from, to)
	}
	return s
}

func AnyLarge(m map[string]int) bool {
	found := false
	for _, n := range m { // want "maporder"
		if found {
			break
		}
		found = n > 9
	}
	return found
}

type branch struct {
	trunk *branch
	links map[*branch]int
	twigs map[string]*branch
	size  int
}

func Trunk(branches map[string]*branch) *branch {
	for _, b := range branches { // want `whichever entry`
		return b.trunk
	}
	return nil
}

func (b *branch) Relink(to *branch, spare map[*branch]string) {
	for _, twig := range b.twigs { // want "maporder"
		above := twig.trunk
		above.links[to] = twig.size
	}
	for name := range b.twigs { // want "maporder"
		spare[&branch{}] = name
	}
}

func Acyclic(waiting map[int]int, edges map[int][]int) bool {
	var ready []int
	for node, n := range waiting { // want "maporder"
		if n == 0 {
			ready = append(ready, node)
		}
	}
	done := 0
	for len(ready) > 0 {
		node := ready[0]
		ready, done = ready[1:], done+1
		for _, next := range edges[node] {
			if waiting[next]--; waiting[next] == 0 {
				ready = append(ready, next)
			}
		}
	}
	return done == len(waiting)
}

func EachName(names *sync.Map, visit func(string) bool) {
	names.Range(func(name, _ any) bool { return visit(name.(string)) }) // want "maporder"
}

func ByOwner(owners map[int]string) map[string][]int {
	groups := map[string][]int{}
	for id, owner := range owners { // want `keeps that order`
		groups[owner] = append(groups[owner], id)
	}
	return groups
}

type Query struct{ Names []string }

func Ask(m map[string]int, run func(*Query)) {
	run(&Query{Names: slices.Collect(maps.Keys(m))}) // want `the field Names keeps that order`
}

type byLength struct {
	sort.Interface
	Names []string
}

func Wrapped(m map[string]int) []string {
	names := slices.Collect(maps.Keys(m)) // want "maporder"
	sort.Sort(byLength{Names: names})
	return names
}

func SortedIfSeveral(m map[string]int, n int) []string {
	names := slices.Collect(maps.Keys(m)) // want "maporder"
	if n > 1 {
		slices.Sort(names)
	}
	return names
}

type clan struct {
	ID     int
	Offset int
}

func Clans(m map[clan]bool, byName map[string]clan) (byID, byOffset []clan) {
	byID = slices.SortedFunc(maps.Keys(m), func(a, b clan) int { return cmp.Compare(a.ID, b.ID) })                    // want `if they tie`
	byOffset = slices.SortedFunc(maps.Values(byName), func(a, b clan) int { return cmp.Compare(a.Offset, b.Offset) }) // want `if they tie`
	return byID, byOffset
}

func Rolls(m map[string]int, roll func() int) (rolls []int) {
	for range m { // want "maporder"
		rolls = append(rolls, roll())
	}
	return rolls
}

type rack struct {
	ID     int
	books  map[string]int
	labels []string
	below  map[string]*rack
	beside *rack
}

func Holder(racks map[string]*rack, book string) (found *rack) {
	var ok bool
	for _, s := range racks { // want "maporder"
		if _, ok = s.books[book]; ok {
			return s
		}
	}
	for _, s := range racks { // want "maporder"
		if s.ID == 0 {
			found = s
		}
	}
	return found
}

func (s *rack) extend() *rack {
	s.beside = &rack{}
	return s.beside
}

func (s *rack) label(text string) { s.beside.labels = append(s.beside.labels, text) }

func (s *rack) Labels() []string {
	for name, lower := range s.below { // want "maporder"
		lower.label(name)
	}
	return s.labels
}

func AllEqual(m map[string]int) bool {
	values := slices.Collect(maps.Values(m)) // want "maporder"
	first := values[0]
	for _, v := range values {
		if v != first {
			return false
		}
	}
	return true
}

func (s *byLength) Keys(m map[string]int) []string {
	names := slices.Collect(maps.Keys(m)) // want "maporder"
	s.Names = names
	sort.Sort(s)
	return names
}

func Headers(m map[string]string) (host, agent string) {
	for name, value := range m { // want "maporder"
		switch {
		case name == "Host" && value != "":
			host = value
		case strings.EqualFold(name, "Agent"):
			agent = value
		}
	}
	return host, agent
}

func FirstPlace(names map[string]bool, places map[string]int) int {
	best := -1
	for name := range names { // want "maporder"
		if place, ok := places[name]; ok && (best < 0 || place < best) {
			best = place
		}
	}
	return best
}

func SoleFailure(failures map[string]error, all error) error {
	for _, err := range failures { // want "maporder"
		if len(failures) == 1 {
			return err
		}
		return all
	}
	return nil
}

type Job struct{ Env []string }

func (j *Job) SetEnv(m map[string]string) {
	for name, value := range m { // want `j.Env keeps that order`
		j.Env = append(j.Env, name+"="+value)
	}
}

type Span struct {
	File, Name string
	Known      bool
}

func Spans(m map[int]Span) []Span {
	spans := slices.Collect(maps.Values(m)) // want `if they tie`
	sort.Slice(spans, func(i, j int) bool {
		a, b := spans[i], spans[j]
		return a.Known && b.Known && (a.File < b.File || a.File == b.File && a.Name < b.Name)
	})
	return spans
}

type copier struct {
	path []string
	deep map[string]bool
}

func (c *copier) visit(name string) {
	c.path = append(c.path, "")
	c.deep[name] = len(c.path) > 9
	c.path = c.path[:len(c.path)-1]
}

func (c *copier) VisitAll(m map[string]int) {
	for name := range m { // want "maporder"
		c.visit(name)
	}
}

type Reading struct{ Sensor, Value int }

func TwoMaps(day, night map[int]int) (all []Reading) {
	for sensor, value := range day { // want `if they tie`
		all = append(all, Reading{sensor, value})
	}
	for sensor, value := range night { // want `if they tie`
		all = append(all, Reading{sensor, value})
	}
	slices.SortFunc(all, func(a, b Reading) int { return a.Sensor - b.Sensor })
	return all
}

func ManyMaps(days []map[int]int) (all []Reading) {
	for _, day := range days {
		for sensor, value := range day { // want `if they tie`
			all = append(all, Reading{sensor, value})
		}
	}
	slices.SortFunc(all, func(a, b Reading) int { return a.Sensor - b.Sensor })
	return all
}
