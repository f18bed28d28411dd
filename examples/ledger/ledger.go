package main

import (
	"errors"
	"maps"
	"math/big"
	"slices"
	"time"
)

const (
	feePerMille       = 3
	blocksPerInterest = 10
	treasury          = "treasury"
)

var errOverdrawn = errors.New("the sender cannot cover the amount and the fee")

type transfer struct {
	From, To string
	Amount   int64
}

// block is what consensus hands to every replica. It carries the time, so that no replica asks its own clock.
type block struct {
	Height    uint64
	Time      time.Time
	Transfers []transfer
}

type account struct {
	Balance  *big.Int
	Sent     int
	LastSeen time.Time
}

// ledger is the replicated state: ordinary maps, pointers and big numbers.
type ledger struct {
	Height   uint64
	Accounts map[string]*account
	Refused  int

	// node differs between replicas on purpose, so the probe leaves it out.
	node string `det:"-"`
}

func newLedger(node string, genesis map[string]int64) *ledger {
	l := &ledger{node: node, Accounts: map[string]*account{}}
	for name, balance := range genesis {
		l.Accounts[name] = &account{Balance: big.NewInt(balance)}
	}
	return l
}

func (l *ledger) apply(b block) {
	for _, t := range b.Transfers {
		if l.transfer(t, b.Time) != nil {
			l.Refused++
		}
	}
	if b.Height%blocksPerInterest == 0 {
		l.payInterest()
	}
	l.Height = b.Height
}

func (l *ledger) transfer(t transfer, now time.Time) error {
	from := l.account(t.From)
	cost := t.Amount + t.Amount*feePerMille/1000
	if from.Balance.Cmp(big.NewInt(cost)) < 0 {
		return errOverdrawn
	}
	from.move(l.account(t.To), big.NewInt(t.Amount))
	from.move(l.account(treasury), big.NewInt(cost-t.Amount))
	from.Sent++
	from.LastSeen = now
	return nil
}

// payInterest pays a tenth of a percent while the treasury lasts. Who goes
// without depends on the order, so the names are sorted: range over the map
// itself, and detcheck names this line.
func (l *ledger) payInterest() {
	funds := l.account(treasury)
	for _, name := range slices.Sorted(maps.Keys(l.Accounts)) {
		holder := l.Accounts[name]
		if due := new(big.Int).Quo(holder.Balance, big.NewInt(1000)); due.Cmp(funds.Balance) <= 0 {
			funds.move(holder, due)
		}
	}
}

func (l *ledger) account(name string) *account {
	if l.Accounts[name] == nil {
		l.Accounts[name] = &account{Balance: new(big.Int)}
	}
	return l.Accounts[name]
}

func (a *account) move(to *account, amount *big.Int) {
	a.Balance.Sub(a.Balance, amount)
	to.Balance.Add(to.Balance, amount)
}
