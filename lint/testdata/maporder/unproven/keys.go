package unproven

import (
	"encoding/binary"
	"fmt"
	"maps"
	"net/textproto"
	"slices"
	"sort"
)

// In this file only a part or a likeness of the key is used.

type edgeKey struct{ ends [2]int }

func pairsNormalised(m, out map[[2]int]int, wrapped, wrappedOut map[edgeKey]int) {
	for k, v := range m { // want `what ends up in out\[k\]`
		slices.Sort(k[:])
		out[k] = v
	}
	for k, v := range wrapped { // want `what ends up in wrappedOut\[k\]`
		slices.Sort(k.ends[:])
		wrappedOut[k] = v
	}
	for k, v := range wrapped { // want `what ends up in wrappedOut\[k\]`
		k.ends[0] = 0
		wrappedOut[k] = v
	}
}

func maskHost(address []byte) { address[3] = 0 }

func addressesMasked(m, out map[[4]byte]int, prefix []byte) {
	for k, v := range m { // want `what ends up in out\[network\]`
		network := k
		maskHost(network[:])
		out[network] = v
	}
	for k, v := range m { // want `what ends up in out\[k\]`
		copy(k[:], prefix)
		out[k] = v
	}
	for k, v := range m { // want `what ends up in out\[k\]`
		binary.BigEndian.PutUint16(k[2:], 0)
		out[k] = v
	}
	for k, v := range m { // want `what ends up in out\[k\]`
		tail := k[2:]
		tail[1]--
		clear(tail[:1])
		out[k] = v
	}
}

type tile struct{ x, y int }

type piece struct {
	team int
	at   tile
}

type board struct{ pieces map[tile]piece }

func (b *board) add(p piece) { b.pieces[p.at] = p }

func (b *board) byTeamAndRow(grid [][]tile) {
	for at, p := range b.pieces { // want `what ends up in grid`
		grid[p.team][at.y] = at
	}
}

func flattened(voxels map[[3]int]int, grid [][]int) {
	for k, v := range voxels { // want `what ends up in grid`
		grid[k[0]][k[1]] = v
	}
}

func SortedAsPrinted(m map[tile]bool) (tiles []tile) {
	for k := range m { // want `if they tie`
		tiles = append(tiles, k)
	}
	sort.Slice(tiles, func(i, j int) bool { return fmt.Sprint(tiles[i]) < fmt.Sprint(tiles[j]) })
	return tiles
}

type codec struct{ Sort func([]string) }

func (c codec) Tags(m map[string]int) (tags []string) {
	for tag := range m { // want "maporder"
		tags = append(tags, tag)
	}
	c.Sort(tags)
	return tags
}

func setHost(headers map[string]string, host *string) {
	for name, value := range headers { // want "maporder"
		if textproto.CanonicalMIMEHeaderKey(name) == "Host" {
			*host = value
		}
	}
}

type ends struct{ list []int }

func (e ends) normalise() { slices.Sort(e.list) }

func pairsChangedThroughWrappers(m, out map[[2]int]int) {
	for k, v := range m { // want `what ends up in out\[k\]`
		sort.Sort(sort.Reverse(sort.IntSlice(k[:])))
		out[k] = v
	}
	for k, v := range m { // want `what ends up in out\[k\]`
		ends{k[:]}.normalise()
		out[k] = v
	}
}

type row []int

func (r row) less(i, j int) bool { return r[i] < r[j] }

func SortedByEarlierReceiver(m map[int]bool, r row) row {
	less := r.less
	r = slices.Collect(maps.Keys(m)) // want `if they tie`
	sort.Slice(r, less)
	return r
}
