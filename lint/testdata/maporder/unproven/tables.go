package unproven

import (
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
