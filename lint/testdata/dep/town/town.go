// Package town is an unmarked helper package with the shared state of a game.
package town

import (
	"errors"
	"fmt"
	"log"
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

type Dice struct{ s [2]uint64 }

func (d *Dice) next() uint64 {
	s0, s1 := d.s[0], d.s[1]^d.s[0]
	d.s[0], d.s[1] = bits.RotateLeft64(s0, 24)^s1^s1<<16, bits.RotateLeft64(s1, 37)
	return s0 * 5
}

func (d *Dice) Roll(sides uint64) uint64 { return d.next() % sides }

type Event struct {
	Kind string
	Unit int32
}

type Bus struct{ events []Event }

func (b *Bus) Emit(e Event)    { b.events = append(b.events, e) }
func (b *Bus) Events() []Event { return slices.Clone(b.events) }

func (b *Bus) EmitAll(events []Event) {
	for _, e := range events {
		b.Emit(e)
	}
}

func (b *Bus) EmitSorted(units []int32) {
	slices.Sort(units)
	for _, id := range units {
		b.Emit(Event{Unit: id})
	}
}

type Bank struct {
	mu       sync.Mutex
	balances map[string]int64
}

var ErrFunds = errors.New("not enough funds")

func (b *Bank) Transfer(from, to string, amount int64) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.balances[from] < amount {
		return ErrFunds
	}
	b.balances[from] -= amount
	b.balances[to] += amount
	return nil
}

func CheckName(name string) error {
	if len(name) > 8 {
		return fmt.Errorf("%q is too long", name)
	}
	return nil
}

var lastID int32

func NewID() int32 {
	lastID++
	return lastID
}

type Roster struct{ members map[int32]int64 }

func (r *Roster) Each(visit func(id int32, gold int64)) {
	for id, gold := range r.members {
		visit(id, gold)
	}
}

// A Batch collects keys that are then deleted in any order.
type Batch struct {
	keys  []string
	table map[string]int
}

func (b *Batch) Delete(key string) { b.keys = append(b.keys, key) }

func (b *Batch) Commit() {
	for _, key := range b.keys {
		delete(b.table, key)
	}
}

func Census(wages map[string]int64) int {
	var names []string
	for name := range wages {
		names = append(names, name)
	}
	log.Print(strings.Join(names, " "))
	return len(names)
}

type Coins struct{ n *big.Int }

func (c Coins) Below(d Coins) bool  { return c.n.Cmp(d.n) < 0 }
func (c Coins) Minus(d Coins) Coins { return Coins{new(big.Int).Sub(c.n, d.n)} }

func Arrange(ids []int32) { slices.Sort(ids) }
