package probe_test

import (
	"fmt"
	"log/slog"

	"github.com/sametick/sametick/detcheck/probe"
)

func ExampleTick() {
	type state struct {
		balances map[string]int64
		lookups  int `det:"-"`
		log      *slog.Logger
	}
	s := state{balances: map[string]int64{}, log: slog.Default()}
	for height := range 3 {
		s.balances["alice"] += 10
		s.lookups++
		probe.Tick(height, &s, probe.IgnoreType[slog.Logger]())
	}
	fmt.Println(s.balances)
	// Output: map[alice:30]
}

func ExampleHash() {
	hash, err := probe.Hash(map[string]int{"alice": 30, "bob": 12})
	fmt.Printf("%016x %v\n", hash, err)
	// Output: fa67ec6da12daf1e <nil>
}
