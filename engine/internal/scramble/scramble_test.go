package scramble_test

import (
	"os"
	"reflect"
	"sync"
	"testing"

	"github.com/sametick/sametick/engine/fixed"
	"github.com/sametick/sametick/engine/internal/scramble"
)

type link struct {
	value int32
	next  *link
}

type state struct {
	number   int
	real     float64
	text     string
	position fixed.Vec2
	list     []uint64
	table    map[string]uint64
	ring     *link

	lock *sync.Mutex
	own  sync.Mutex
	file *os.File
}

func newState() *state {
	ring := new(link)
	ring.next = ring
	return &state{list: make([]uint64, 3), table: map[string]uint64{"a": 0, "b": 0}, ring: ring, lock: new(sync.Mutex), file: os.Stdout}
}

func TestScramble(t *testing.T) {
	s, again := newState(), newState()
	list, table, ring, lock := s.list, s.table, s.ring, s.lock
	scramble.New(1).Scramble(s, nil)
	scramble.New(1).Scramble(again, nil)

	for what, ok := range map[string]bool{
		"numbers and text change":     s.number != 0 && s.real != 0 && s.text != "" && s.position != fixed.Vec2{},
		"what is referred to changes": s.list[0] != 0 && s.table["a"] != 0 && s.ring.value != 0,
		"a cycle stays one":           s.ring.next == s.ring,
		"shared memory is spared":     list[0] == 0 && table["a"] == 0 && ring.value == 0,
		"locks and files are spared":  s.lock == lock && s.own.TryLock() && s.file == os.Stdout,
		"the seed decides the noise":  s.number == again.number && reflect.DeepEqual(s.table, again.table),
	} {
		if !ok {
			t.Errorf("it is not true that %s", what)
		}
	}
}
