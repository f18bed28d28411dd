package harmless

import (
	"errors"
	"fmt"
	"hash/crc32"
	"log"
	"maps"
	"slices"
	"strconv"
	"sync"
)

var errFrozen = errors.New("frozen")

type book struct{ balances map[int]int }

func payIntoClone(b *book, due map[int]int) (*book, error) {
	balances, paid := maps.Clone(b.balances), 0
	next := &book{balances: balances}
	defer func() { log.Print(paid) }()
	for who, amount := range due {
		if amount < 0 {
			return nil, errFrozen
		}
		next.balances[who] += amount
		paid++
	}
	return next, nil
}

func (b *book) replacedOnSuccess(due map[int]int) error {
	balances := map[int]int{}
	next := &book{}
	next.balances = balances
	for who, amount := range due {
		if amount < 0 {
			return errFrozen
		}
		balances[who] = amount
	}
	*b = *next
	return nil
}

func bothBooksByKey(due, debit, credit map[int]int) {
	for who, amount := range due {
		for _, side := range []map[int]int{debit, credit} {
			side[who] = amount
		}
	}
}

func encodedApart(due map[int]int64, out map[int][]byte, buf []byte) {
	for who, amount := range due {
		out[who] = strconv.AppendInt(buf[:0:0], amount, 10)
	}
}

func setAlikeByClosure(scores map[int]int) (status string) {
	set := func(s string) { status = s }
	for _, score := range scores {
		if score > 20 {
			set("over")
		} else if score < 0 {
			set("over")
		}
	}
	return status
}

func oneNameTwice(m, out map[string]int) {
	for k, v := range m {
		out[fmt.Sprintf("%s_max", k)] = max(v, out[fmt.Sprintf("%s_max", k)])
	}
}

type lazyTable struct {
	once sync.Once
	rows []int
}

func (t *lazyTable) has(size, row int) bool {
	t.once.Do(func() { t.rows = make([]int, size) })
	return row < size
}

func countRows(rows map[int]bool, t *lazyTable) (n int) {
	for row := range rows {
		if t.has(8, row) {
			n++
		}
	}
	return n
}

type racer struct{ lane int }

func (r *racer) swerve() { r.lane++ }

type track struct{ lanes map[int]*racer }

func (t *track) move(r *racer) {
	delete(t.lanes, r.lane)
	r.swerve()
	t.lanes[r.lane] = r
}

func (t *track) reindexed() map[int]*racer {
	next := map[int]*racer{}
	for _, r := range t.lanes {
		next[r.lane] = r
	}
	return next
}

type runner struct{ lane int }

type course struct {
	lanes map[int]*runner
	spare *runner
}

func (c *course) add(r *runner) { c.lanes[r.lane] = r }

func (c *course) move(r *runner, to int) {
	delete(c.lanes, r.lane)
	r.lane = to
	c.add(r)
}

func (c *course) recycled(lane int) *runner {
	r := c.spare
	r.lane = lane
	return r
}

func (c *course) ByLane() []*runner {
	return slices.SortedFunc(maps.Values(c.lanes), func(a, b *runner) int { return a.lane - b.lane })
}

func (b *book) committedByDefer(due map[int]int) (err error) {
	next := map[int]int{}
	defer func() {
		if err == nil {
			b.balances = next
		}
	}()
	for who, amount := range due {
		if amount < 0 {
			return errFrozen
		}
		next[who] = amount
	}
	return nil
}

type wallet struct{ coins int }

func payIntoDeepCopy(wallets map[int]*wallet, due map[int]int) (map[int]*wallet, error) {
	next := map[int]*wallet{}
	for who, w := range wallets {
		twin := *w
		next[who] = &twin
	}
	for who, amount := range due {
		if amount < 0 {
			return nil, errFrozen
		}
		next[who].coins += amount
	}
	return next, nil
}

func hashedInOneBuffer(due map[int]int64, out map[int]uint32, buf []byte) {
	for who, amount := range due {
		text := strconv.AppendInt(buf[:0], amount, 10)
		out[who] = crc32.ChecksumIEEE(text)
	}
}

type leaf struct{ address, value [4]byte }

func Leaves(m map[[4]byte][]byte, out map[[4]byte]byte) (leaves []leaf) {
	first := func(b []byte) byte { return b[0] }
	for address, value := range m {
		l := leaf{address: address}
		copy(l.value[:], value)
		leaves = append(leaves, l)
		out[address] = first(address[:])
	}
	slices.SortFunc(leaves, func(a, b leaf) int { return slices.Compare(a.address[:], b.address[:]) })
	return leaves
}
