package unproven

import (
	"errors"
	"slices"
	"sort"
	"strings"
)

// In this file the order most likely does no harm, because one entry matches or a sort follows.

func expand(aliases map[string]string, path string) (string, []string) {
	var used []string
	for short, long := range aliases { // want "maporder"
		if strings.HasPrefix(path, short) {
			path = long + path[len(short):]
		}
	}
	for short := range aliases { // want "maporder"
		if rest, ok := strings.CutPrefix(path, short); ok {
			used = append(used, rest)
		}
	}
	return path, used
}

type shelf interface {
	Find(name string) (*unit, bool)
}

func Find(shelves map[int]shelf, name string) *unit {
	for _, s := range shelves { // want "maporder"
		if u, ok := s.Find(name); ok {
			return u
		}
	}
	return nil
}

type Manifest struct {
	Names  []string
	Labels map[string]int
}

func (m *Manifest) add(name string) { m.Names = append(m.Names, name) }

func Describe(stock map[string]int) *Manifest {
	m := new(Manifest)
	for name := range stock { // want "maporder"
		m.add(name)
	}
	for name, n := range stock { // want "maporder"
		if m.Labels == nil {
			m.Labels = map[string]int{name: n}
		} else {
			m.Labels[name] = n
		}
	}
	defer slices.Sort(m.Names)
	return m
}

type ranked struct{ distance, tieBreaker int }

func Ranked(all map[string]ranked) (list []ranked) {
	type entry struct {
		ranked
		name string
	}
	var entries []entry
	for name, r := range all { // want `if they tie`
		entries = append(entries, entry{r, name})
	}
	sort.Slice(entries, func(i, j int) bool {
		a, b := entries[i], entries[j]
		return a.distance < b.distance || a.distance == b.distance && a.tieBreaker < b.tieBreaker
	})
	for _, e := range entries {
		list = append(list, e.ranked)
	}
	return list
}

func leaves(root any) (n int) {
	for pending := []any{root}; len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		children, _ := node.(map[string]any)
		for _, child := range children { // want "maporder"
			pending = append(pending, child)
		}
		n++
	}
	return n
}

func OnlyFormat(flags map[string]bool) (format string, err error) {
	for name, set := range flags { // want "maporder"
		if set {
			if format != "" {
				return "", errTwice
			}
			format = name
		}
	}
	return format, nil
}

var errTwice = errors.New("more than one")

func OnlyPage(pages map[int]bool) (int, error) {
	page, count := 0, 0
	for n, selected := range pages { // want "maporder"
		if selected {
			page = n
			count++
		}
	}
	if count != 1 {
		return 0, errTwice
	}
	return page, nil
}

var registers = map[int]string{0: "Rax", 1: "Rdx"}

func Registers() map[string]int {
	numbers := map[string]int{}
	for n, name := range registers { // want "maporder"
		numbers[strings.ToLower(name)] = n
	}
	return numbers
}

func Parse(reply map[any][]string) (m Manifest) {
	for k, v := range reply { // want "maporder"
		name, _ := k.(string)
		switch name {
		case "names":
			for _, item := range v {
				m.Names = append(m.Names, item)
			}
		}
	}
	return m
}

func SortedUnderAnotherName(stock map[string]int) *Manifest {
	m := new(Manifest)
	for name := range stock { // want "maporder"
		m.Names = append(m.Names, name)
	}
	names := m.Names
	slices.Sort(names)
	return m
}

func sameItems(groups map[string][]int, want []int) bool {
	var sorted []int
	for _, group := range groups { // want "maporder"
		sorted = append(sorted[:0], group...)
		slices.Sort(sorted)
		if !slices.Equal(sorted, want) {
			return false
		}
	}
	return true
}

type (
	cursor struct{ offset int }
	lease  struct {
		from   *cursor
		offset int
	}
)

func (c *cursor) seek(offset int) { c.offset = offset }
func (c *cursor) lease() *lease   { return &lease{c, c.offset} }

func release(leases map[int]*lease) {
	for _, l := range leases { // want "maporder"
		l.from.seek(l.offset)
	}
}

func (w *world) retain(keep func(string) bool, dropped func()) {
	for name := range w.stock { // want "maporder"
		if !keep(name) {
			delete(w.stock, name)
			dropped()
		}
	}
}

func (w *world) retainWanted(wanted map[string]bool) {
	w.retain(func(name string) bool { return wanted[name] }, nil)
}

func Earliest(units map[string]*unit, before func(a, b int32) bool) (first *unit) {
	for _, u := range units { // want "maporder"
		if first == nil {
			first = u
		} else if before(u.seq, first.seq) || u.id < first.id {
			first = u
		}
	}
	return first
}

func Lowered(headers map[string]string) map[string]string {
	lower := map[string]string{}
	for name, value := range headers { // want "maporder"
		lower[strings.ToLower(name)] = value
	}
	return lower
}

func (x *index) complain(sizes map[string]int) {
	text := ""
	for name := range sizes { // want "maporder"
		text += name
	}
	x.Warnf("too large: %s", text)
}

func levels(depths map[string]int) int {
	var rows [][]string
	for _, depth := range depths { // want "maporder"
		if len(rows) <= depth {
			rows = append(rows, make([][]string, depth+1-len(rows))...)
		}
	}
	return len(rows)
}

func padded(sizes map[string]int, buffer []byte, use func([]byte)) {
	for name, size := range sizes { // want "maporder"
		buffer = buffer[:size]
		copy(buffer, name)
		use(buffer)
	}
}
