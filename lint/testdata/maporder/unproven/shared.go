package unproven

import (
	"errors"
	"fmt"
	"strconv"
	"sync"
)

// In this file what looks like a function's own memory, or like one value, is not.

var errFrozen = errors.New("frozen")

type book struct {
	balances map[int]int
	archive  []*book
}

func (b *book) openAndFill(due map[int]int) error {
	balances := map[int]int{}
	page := &book{}
	page.balances = balances
	b.archive = append(b.archive, page)
	for who, amount := range due { // want `can stop early`
		if amount < 0 {
			return errFrozen
		}
		balances[who] = amount
	}
	return nil
}

func bothBooks(due, debit, credit map[int]int) {
	for who, amount := range due { // want `what ends up in side`
		for _, side := range []map[int]int{debit, credit} {
			side[who%2] = amount
		}
	}
}

func encodedInOneBuffer(due map[int]int64, out map[int][]byte, buf []byte) {
	for who, amount := range due { // want "maporder"
		out[who] = strconv.AppendInt(buf[:0], amount, 10)
	}
}

func setByClosure(scores map[int]int) (status string) {
	set := func(s string) { status = s }
	for _, score := range scores { // want "maporder"
		if score > 20 {
			set("won")
		} else {
			set("lost")
		}
	}
	return status
}

func twoNamesForEach(m, out map[string]int) {
	for k, v := range m { // want "maporder"
		out[fmt.Sprintf("%s", k)] = v
		out[fmt.Sprintf("%s_max", k)] = 10 * v
	}
}

func twoOffsets(m, out map[int]int) {
	for k, v := range m { // want "maporder"
		put := func(offset int) { out[k+offset] = v }
		put(0)
		put(1)
	}
}

type prize struct {
	once   sync.Once
	winner int
}

func (p *prize) claim(id int) { p.once.Do(func() { p.winner = id }) }

func firstClaim(ids map[int]bool, p *prize) {
	for id := range ids { // want `calls p.claim`
		p.claim(id)
	}
}
