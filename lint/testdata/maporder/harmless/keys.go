package harmless

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"sort"
)

type kerning struct{ left, right, shift int }

func SortedByWholePair(m map[[2]int]int) (list []kerning) {
	for k, v := range m {
		list = append(list, kerning{k[0], k[1], v})
	}
	slices.SortFunc(list, func(a, b kerning) int { return cmp.Or(cmp.Compare(a.left, b.left), cmp.Compare(a.right, b.right)) })
	return list
}

func pairsAsCoordinates(m map[[2]int]int, grid [][]int, flat []int, width int) {
	for k, v := range m { //detlint:allow maporder each has its own cell, but the first release reported it
		grid[k[1]][k[0]] = v
	}
	for k, v := range m {
		flat[k[1]*width+k[0]] = v
	}
}

func isLocal(address []byte) bool { return address[0] == 127 }

func arrayKeysOnlyRead(m map[[4]byte]int, out map[[4]byte]string, prefix []byte) {
	for k := range m {
		var twin [4]byte
		copy(twin[:], k[:])
		if whole := k[:]; bytes.HasPrefix(whole, prefix) && !isLocal(k[:]) && string(k[1:]) != "" {
			out[k] = hex.EncodeToString(whole)
		}
	}
}

type league struct {
	points map[int]int
	table  []int
}

func (l *league) byPoints(a, b int) int {
	return cmp.Or(cmp.Compare(l.points[b], l.points[a]), cmp.Compare(a, b))
}

func (l *league) before(i, j int) bool { return l.table[i] < l.table[j] }

func (l *league) SortedByMethodValue() (teams []int) {
	for team := range l.points { //detlint:allow maporder ties go by the key, but the first release reported it
		teams = append(teams, team)
	}
	slices.SortFunc(teams, l.byPoints)
	return teams
}

func (l *league) Rebuild() {
	for team := range l.points {
		l.table = append(l.table, team)
	}
	sort.Slice(l.table, l.before)
}

func firstByte[H ~[4]byte | ~[8]byte](h H) byte { return h[0] }

func genericArrayKeys(m map[[4]byte]int, out map[[4]byte][]byte) (sum byte) {
	for k := range m {
		sum += firstByte(k)
		out[k] = append(k[:], 0)
	}
	return sum
}

type payment struct {
	sender, nonce, fee int
	local              bool
}

func LocalsFirstByNonceOthersByFee(pool map[int]payment, descending bool) []int {
	return slices.SortedFunc(maps.Keys(pool), func(a, b int) int {
		x, y := pool[a], pool[b]
		switch {
		case x.local && !y.local:
			return -1
		case y.local && !x.local:
			return 1
		case x.local && x.nonce != y.nonce:
			return cmp.Compare(x.nonce, y.nonce)
		case !x.local && x.fee != y.fee && descending:
			return cmp.Compare(y.fee, x.fee)
		}
		return cmp.Compare(a, b)
	})
}
