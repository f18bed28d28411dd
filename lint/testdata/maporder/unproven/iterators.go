package unproven

import (
	"iter"
	"slices"
)

func untilNegative(m map[string]int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for k, v := range m { // want `having yielded only some entries`
			if v < 0 || !yield(k) {
				return
			}
		}
	}
}

func sortedPart(m map[string]int) []string { return slices.Sorted(untilNegative(m)) }

func drain(m map[string]int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for k := range m { // want `can stop early, having changed m`
			delete(m, k)
			if !yield(k) {
				return
			}
		}
	}
}

func dropOne(m map[string]int) {
	for range drain(m) {
		break
	}
}
