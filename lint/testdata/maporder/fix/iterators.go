package fix

import (
	"maps"
	"slices"
)

func collected(m map[string]int) string {
	return slices.Collect(maps.Keys(m))[0] // want "maporder"
}

func ranged(m map[string]int) (s string) {
	for k := range maps.Keys(m) { // want "maporder"
		s += k
	}
	return s
}
