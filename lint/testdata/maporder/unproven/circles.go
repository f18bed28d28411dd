package unproven

import (
	"cmp"
	"maps"
	"slices"
)

// In this file a comparison decides between any two items, yet is no order.

type payment struct {
	sender, nonce, fee int
	local              bool
}

func byNonceOrFee(a, b payment) int {
	if a.sender == b.sender {
		return cmp.Or(cmp.Compare(a.nonce, b.nonce), cmp.Compare(b.fee, a.fee))
	}
	return cmp.Or(cmp.Compare(b.fee, a.fee), cmp.Compare(a.sender, b.sender))
}

func Queued(pool map[int]payment) []int {
	return slices.SortedFunc(maps.Keys(pool), func(a, b int) int { // want `three items in a circle`
		return cmp.Or(byNonceOrFee(pool[a], pool[b]), cmp.Compare(a, b))
	})
}

func LocalsByNonce(pool map[int]payment) []int {
	return slices.SortedFunc(maps.Keys(pool), func(a, b int) int { // want `three items in a circle`
		if pool[a].local && pool[b].local && pool[a].nonce != pool[b].nonce {
			return cmp.Compare(pool[a].nonce, pool[b].nonce)
		}
		return cmp.Compare(a, b)
	})
}
