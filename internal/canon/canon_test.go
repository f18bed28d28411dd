package canon

import (
	"encoding/hex"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/zeebo/xxh3"

	"github.com/sametick/sametick/internal/dump"
)

type node struct {
	id   int8
	next *node
}

func ring(ids ...int8) *node {
	nodes := make([]node, len(ids))
	for i, id := range ids {
		nodes[i] = node{id, &nodes[(i+1)%len(ids)]}
	}
	return &nodes[0]
}

func mustHash(t *testing.T, value any, excluded Exclusions) uint64 {
	t.Helper()
	hash, err := NewEncoder(excluded).Hash(value)
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

func mustList(t *testing.T, value any) []dump.Record {
	t.Helper()
	records, err := NewEncoder(Exclusions{}).AppendRecords(nil, "", value)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// The bytes are written out from the package comment. They are version 1 and never change.
func TestKnownEncodings(t *testing.T) {
	type padded struct {
		a uint8
		b int
		_ int32
		c float32 `det:"derived"`
		d bool
	}
	for name, test := range map[string]struct {
		value any
		bytes string
	}{
		"struct":    {padded{a: 1, b: -2, c: 3, d: true}, "01 feffffffffffffff 01"},
		"array":     {[2]uint16{1, 0x203}, "0100 0302"},
		"slice":     {[]uint{7}, "0100000000000000 0700000000000000"},
		"string":    {"é", "0200000000000000 c3a9"},
		"floats":    {[]float32{1, math.Float32frombits(0xffc00001)}, "0200000000000000 0000803f 0000c07f"},
		"complex":   {complex(math.Copysign(0, -1), math.NaN()), "0000000000000080 000000000000f87f"},
		"interface": {[2]any{nil, int8(5)}, "0000000000000000 0400000000000000 696e7438 05"},
		"map":       {map[int8]bool{1: true, -1: false}, "0100000000000000 0200000000000000 ff00 0101"},
		"cycle":     {ring(7, 8), "07 0200000000000000 08 0100000000000000"},
		"big":       {big.NewInt(-12), "0300000000000000 2d3132"},
	} {
		want, err := hex.DecodeString(strings.ReplaceAll(test.bytes, " ", ""))
		if err != nil {
			t.Fatal(err)
		}
		if got := mustHash(t, test.value, Exclusions{}); got != xxh3.Hash(want) {
			t.Errorf("%s: the hash is not that of %s", name, test.bytes)
		}
	}
	if got, want := mustHash(t, ring(7, 8), Exclusions{}), uint64(0x0048a98d87203e55); got != want {
		t.Errorf("hash of a ring = %#x, want %#x", got, want)
	}
}

func TestEqualStatesHashAlike(t *testing.T) {
	type guarded struct {
		sync.Mutex
		n int
	}
	locked := &guarded{n: 1}
	locked.Lock()
	defer locked.Unlock()
	now := time.Now()
	var shared struct{}

	for name, pair := range map[string][2]any{
		"value and pointer":  {node{id: 1}, &node{id: 1}},
		"nil and empty":      {[]int(nil), make([]int, 0, 9)},
		"nil and empty map":  {map[int]int(nil), map[int]int{}},
		"lock":               {locked, &guarded{n: 1}},
		"monotonic reading":  {now, now.Round(0)},
		"big spare capacity": {big.NewInt(1), new(big.Int).Rsh(new(big.Int).Lsh(big.NewInt(1), 200), 200)},
		"empty things":       {[]*struct{}{&shared, &shared}, []*struct{}{new(struct{}), &(&struct{ e, f struct{} }{}).f}},
	} {
		if mustHash(t, pair[0], Exclusions{}) != mustHash(t, pair[1], Exclusions{}) {
			t.Errorf("%s: the hashes differ", name)
		}
	}
}

func TestDifferentStatesDifferInHashAndRecords(t *testing.T) {
	type amount big.Int
	type kelvin int
	one, other := 1, 1
	atomicTo := func(n int) *atomic.Pointer[int] {
		var p atomic.Pointer[int]
		p.Store(&n)
		return &p
	}
	syncMapOf := func(n int) *sync.Map {
		var m sync.Map
		m.Store("k", n)
		return &m
	}
	long := strings.Repeat("x", 3*pieceBytes)
	for name, pair := range map[string][2]any{
		"signed zero":    {0.0, math.Copysign(0, -1)},
		"boundaries":     {[]string{"ab", "c"}, []string{"a", "bc"}},
		"dynamic type":   {[]any{1}, []any{kelvin(1)}},
		"aliasing":       {[]*int{&one, &one}, []*int{&one, &other}},
		"nil pointer":    {[]*struct{}{nil}, []*struct{}{{}}},
		"cycle length":   {ring(1, 1), ring(1, 1, 1)},
		"set member":     {map[[2]int]struct{}{{1, 2}: {}}, map[[2]int]struct{}{{1, 3}: {}}},
		"key type":       {map[any]int{1: 1}, map[any]int{kelvin(1): 1}},
		"long key":       {map[string]int{long + "a": 1}, map[string]int{long + "b": 1}},
		"pointer key":    {map[*node]bool{{id: 1}: true}, map[*node]bool{{id: 2}: true}},
		"zone":           {time.Unix(0, 0).UTC(), time.Unix(0, 0).In(time.FixedZone("", 3600))},
		"defined on big": {(*amount)(big.NewInt(1)), (*amount)(big.NewInt(2))},
		"rational":       {big.NewRat(1, 2), big.NewRat(1, 3)},
		"big float":      {big.NewFloat(1), big.NewFloat(1.5)},
		"atomic pointer": {atomicTo(1), atomicTo(2)},
		"sync.Map":       {syncMapOf(1), syncMapOf(2)},
	} {
		if mustHash(t, pair[0], Exclusions{}) == mustHash(t, pair[1], Exclusions{}) {
			t.Errorf("%s: the hashes are equal", name)
		}
		if dump.Diff(slices.Values(mustList(t, pair[0])), slices.Values(mustList(t, pair[1])), 1).Total == 0 {
			t.Errorf("%s: no record differs", name)
		}
	}
}

func TestPointerKeysFollowFirstSight(t *testing.T) {
	type world struct {
		Scores  map[*node]int
		Players []*node
	}
	build := func() world {
		w := world{Scores: map[*node]int{}}
		for score := range 40 {
			player := &node{} // all alike, so only their place in Players tells them apart
			w.Players, w.Scores[player] = append(w.Players, player), score
		}
		return w
	}
	first, second := build(), build()
	if mustHash(t, first, Exclusions{}) != mustHash(t, second, Exclusions{}) {
		t.Error("two equal worlds hash differently")
	}
	if want := (dump.Record{Path: "Scores[&Players[7]]", Value: "7"}); !slices.Contains(mustList(t, first), want) {
		t.Errorf("no record %v", want)
	}
}

func TestRecords(t *testing.T) {
	type q16 struct {
		raw int32 `canon:"q16.16"`
	}
	type pinned struct {
		bits uint32 `canon:"float32"`
	}
	state := struct {
		Fixed  q16
		Pinned pinned
		Digest [2]byte
		ByName map[string]float64
		Ring   *node
		Any    any
		Trace  []string `det:"observation"`
	}{q16{98304}, pinned{0x3fc00000}, [2]byte{0xab, 1}, map[string]float64{"b": 2, "a": 0.1}, ring(4), true, []string{"x"}}

	var got []string
	for _, record := range mustList(t, state) {
		got = append(got, record.Path+" = "+record.Value)
	}
	want := []string{
		"Fixed = 1.50000 (raw 98304)",
		"Pinned = 1.5 (0x3fc00000)",
		"Digest = 0xab01",
		"type(Any) = bool",
		"Any = true",
		"len(ByName) = 2",
		`ByName["a"] = 0.1 (0x3fb999999999999a)`,
		`ByName["b"] = 2 (0x4000000000000000)`,
		"Ring.id = 4",
		"Ring.next = &Ring",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLongListHasShortPaths(t *testing.T) {
	for _, record := range mustList(t, ring(make([]int8, 10*maxDepth)...)) {
		if len(record.Path) > 2*maxPathBytes {
			t.Fatalf("a path of %d bytes", len(record.Path))
		}
	}
}

func TestExclusions(t *testing.T) {
	type logger struct{ write func() }
	type account struct{ balance, cache int }
	type bank struct {
		Accounts map[string]*account
		Reserve  account
		Log      *logger
	}
	build := func(cache, reserveCache int) bank {
		return bank{map[string]*account{"a": {1, cache}}, account{2, reserveCache}, &logger{func() {}}}
	}
	for _, path := range []string{"Accounts.cache", "Accounts[*].cache"} {
		excluded := Exclusions{Paths: []string{path}, Types: []reflect.Type{reflect.TypeFor[logger]()}}
		base := mustHash(t, build(0, 0), excluded)
		if mustHash(t, build(9, 0), excluded) != base {
			t.Errorf("%s: the ignored field counts", path)
		}
		if mustHash(t, build(0, 9), excluded) == base {
			t.Errorf("%s: the same field at another path does not count", path)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	type worker struct{ jobs chan int }
	type misspelt struct {
		N int `det:"derive"`
	}
	loop := []any{nil}
	loop[0] = loop
	for _, test := range []struct {
		value  any
		ignore []string
		want   string
	}{
		{value: map[string][]worker{"a": {{}, {make(chan int)}}}, want: `["a"][1].jobs: a chan int has no value`},
		{value: struct{ At uintptr }{}, want: "At: a uintptr has no value"},
		{value: []misspelt{{}}, want: `[0].N: unknown tag det:"derive"`},
		{value: struct{ M map[*node]int }{map[*node]int{{}: 1, {}: 2}}, want: "M: two of the map's keys hold equal values"},
		{value: loop, want: "does a slice hold itself?"},
		{value: (*node)(nil), want: "the state is nil"},
		{value: &node{}, ignore: []string{"next.ID"}, want: `cannot ignore "next.ID": canon.node has no field "ID"`},
	} {
		_, err := NewEncoder(Exclusions{Paths: test.ignore}).Hash(test.value)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error = %v, want one with %q", err, test.want)
		}
	}
}
