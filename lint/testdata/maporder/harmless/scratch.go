package harmless

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

func setWithOthers(m, prices map[int]int) (sum int) {
	var price int
	var known bool
	for k := range m {
		price, known = prices[k]
		if known {
			sum += price
		}
	}
	for k := range m {
		price, known = prices[-k]
	rounds:
		for i := range 3 {
			if !known || i == price {
				break rounds
			}
			sum += price
		}
	}
	return sum
}

func scratchArray(m map[string]int, out map[string]string) (sum int) {
	var digest [32]byte
	for k := range m {
		digest = sha256.Sum256([]byte(k))
		out[k] = hex.EncodeToString(digest[:])
		sum += int(digest[0])
	}
	return sum
}

type lineup struct{ Names []string }

func exceptionOnEmptyReturn(m map[string]int, r *lineup, quick bool) {
	for k := range m { //detlint:allow maporder it is sorted unless it is empty
		r.Names = append(r.Names, k)
	}
	if quick && len(r.Names) == 0 {
		return
	}
	slices.Sort(r.Names)
}

func checksum(b []byte) int { return int(b[0]) + int(b[1]) }

func lentToAReader(m map[int][2]byte) (sum int) {
	var pair [2]byte
	for _, v := range m {
		pair = v
		sum += checksum(pair[:])
	}
	return sum
}
