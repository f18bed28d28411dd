package unproven

import (
	"errors"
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

func (b *book) install(balances map[int]int) { b.balances = balances }

func (b *book) installedThenFilled(due map[int]int) error {
	byCall, inLiteral := map[int]int{}, map[int]int{}
	b.install(byCall)
	b.archive[0] = &book{balances: inLiteral}
	for who, amount := range due { // want `changed byCall`
		if amount < 0 {
			return errFrozen
		}
		byCall[who] = amount
	}
	for who, amount := range due { // want `changed inLiteral`
		if amount < 0 {
			return errFrozen
		}
		inLiteral[who] = amount
	}
	return nil
}

type encoder struct{ buf []byte }

func (e *encoder) encode(n int64) []byte { return strconv.AppendInt(e.buf[:0], n, 10) }

func encodedByHelper(due map[int]int64, out map[int][]byte, e *encoder) {
	for who, amount := range due { // want `calls e.encode`
		out[who] = e.encode(amount)
	}
}

type firstFailure struct {
	once sync.Once
	err  error
}

func (f *firstFailure) check(text string) {
	if _, err := strconv.Atoi(text); err != nil {
		f.once.Do(func() { f.err = err })
	}
}

func checkAll(texts map[string]bool, f *firstFailure) {
	for text := range texts { // want `calls f.check`
		f.check(text)
	}
}
