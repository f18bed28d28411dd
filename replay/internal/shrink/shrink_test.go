package shrink

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// long has the commands 1 to 2000, one every third tick.
func long() Run[int] {
	run := Run[int]{Ticks: 6100}
	for n := 1; n <= 2000; n++ {
		run.Commands = append(run.Commands, Timed[int]{uint64(3 * n), n})
	}
	return run
}

func tickOf(run Run[int], command int) uint64 {
	for _, timed := range run.Commands {
		if timed.Command == command {
			return timed.Tick
		}
	}
	return 0
}

func TestMinimize(t *testing.T) {
	tests := []struct {
		name    string
		failsAt func(Run[int]) uint64
		want    Run[int]
	}{
		{"three commands in ticks of their own", func(r Run[int]) uint64 {
			if a, b, c := tickOf(r, 17), tickOf(r, 900), tickOf(r, 1500); 0 < a && a < b && b < c {
				return c
			}
			return 0
		}, Run[int]{3, []Timed[int]{{1, 17}, {2, 900}, {3, 1500}}}},
		{"a fuse of 40 ticks", func(r Run[int]) uint64 {
			if lit := tickOf(r, 700); lit > 0 {
				return lit + 40
			}
			return 0
		}, Run[int]{41, []Timed[int]{{1, 700}}}},
		{"a command after tick 1000", func(r Run[int]) uint64 {
			if tick := tickOf(r, 1234); tick > 1000 {
				return tick
			}
			return 0
		}, Run[int]{1001, []Timed[int]{{1001, 1234}}}},
		{"no command at all", func(Run[int]) uint64 { return 777 }, Run[int]{777, nil}},
	}
	for _, test := range tests {
		for _, tellsTick := range []bool{true, false} {
			trials := 0
			got, err := Minimize(long(), func(r Run[int]) (Verdict, error) {
				trials++
				tick := test.failsAt(r)
				verdict := Verdict{Fails: 0 < tick && tick <= r.Ticks}
				if tellsTick {
					verdict.Tick = tick
				}
				return verdict, nil
			})
			if err != nil || got.Ticks != test.want.Ticks || !slices.Equal(got.Commands, test.want.Commands) {
				t.Errorf("%s: got %v, %v; want %v", test.name, got, err, test.want)
			}
			if trials > 120 {
				t.Errorf("%s (tellsTick=%v): %d trials", test.name, tellsTick, trials)
			}
		}
	}
}

// A predicate with no logic to it must still give well-formed candidates, and a result that it saw fail.
func TestErraticPredicate(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		run := long().until(random.Uint64N(200))
		var last *Run[int]
		got, err := Minimize(run, func(r Run[int]) (Verdict, error) {
			previous := uint64(1)
			for _, timed := range r.Commands {
				if timed.Tick < previous || timed.Tick > r.Ticks || r.Ticks > run.Ticks {
					t.Fatalf("seed %d: malformed candidate %v", seed, r)
				}
				previous = timed.Tick
			}
			fails := last == nil || random.IntN(4) == 0
			if fails {
				last = &r
			}
			return Verdict{fails, random.Uint64N(300)}, nil
		})
		if diff := cmp.Diff(*last, got); err != nil || diff != "" {
			t.Fatalf("seed %d: %v\n%s", seed, err, diff)
		}
	}
}

func TestPassingRun(t *testing.T) {
	if _, err := Minimize(long(), func(Run[int]) (Verdict, error) { return Verdict{}, nil }); !errors.Is(err, ErrPasses) {
		t.Errorf("got %v, want ErrPasses", err)
	}
}

func TestErrorKeepsTheBestSoFar(t *testing.T) {
	stop, trials := errors.New("stop"), 0
	got, err := Minimize(long(), func(Run[int]) (Verdict, error) {
		if trials++; trials > 2 {
			return Verdict{}, stop
		}
		return Verdict{Fails: true, Tick: 30}, nil
	})
	if !errors.Is(err, stop) || got.Ticks != 30 || trials != 3 {
		t.Errorf("got %d ticks and %v after %d trials", got.Ticks, err, trials)
	}
}
