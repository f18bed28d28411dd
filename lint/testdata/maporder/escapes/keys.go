package escapes

import (
	"cmp"
	"slices"
)

type kerning struct{ left, right, shift int }

func SortedByHalfAPair(m map[[2]int]int) (list []kerning) {
	for k, v := range m { // want `can tie`
		list = append(list, kerning{k[0], k[1], v})
	}
	slices.SortFunc(list, func(a, b kerning) int { return cmp.Compare(a.left, b.left) })
	return list
}

type font struct{ size int }

func (font) byLeft(a, b kerning) int { return cmp.Compare(a.left, b.left) }

func (f font) SortedByMethodWithTies(m map[kerning]bool) (list []kerning) {
	for k := range m { // want `can tie`
		list = append(list, k)
	}
	slices.SortFunc(list, f.byLeft)
	return list
}
