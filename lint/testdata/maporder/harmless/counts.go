package harmless

import (
	"iter"
	"slices"
)

func commonUpTo(a, b map[string]bool, limit int) (n int) {
	for k := range a {
		if !b[k] {
			continue
		}
		n++
		if n == limit {
			break
		}
	}
	return n
}

func cappedFromWithin(squads map[int][]int, limit int) int {
	n := 0
squads:
	for _, squad := range squads {
		for _, hp := range squad {
			if hp > 0 {
				if n++; n >= limit {
					break squads
				}
			}
		}
	}
	return n
}

func assertedKeys(m map[any]int, a, b, c map[string]int) {
	for k, v := range m {
		if name, ok := k.(string); ok && v > 0 {
			a[name] = v
		}
	}
	for k, v := range m {
		name, ok := k.(string)
		if !ok {
			continue
		}
		b[name] = v
	}
	for k, v := range m {
		c[k.(string)] = v
	}
}

func allKeys(m map[string]int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for k := range m {
			if more := yield(k); !more {
				return
			}
		}
	}
}

func allKeysSorted(m map[string]int) []string { return slices.Sorted(allKeys(m)) }
