package merge

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/detcheck/internal/run"
	"github.com/sametick/sametick/detcheck/internal/scenario"
	"github.com/sametick/sametick/detcheck/internal/trace"
)

// outcome has one tick for each letter of hashes.
func outcome(t *testing.T, ending run.Ending, hashes string) run.Outcome {
	var lines strings.Builder
	for tick, hash := range hashes {
		fmt.Fprintf(&lines, "%d %016x\n", tick, hash)
	}
	made, err := trace.FromOutput(strings.NewReader(lines.String()), filepath.Join(t.TempDir(), "trace"))
	if err != nil {
		t.Fatal(err)
	}
	return run.Outcome{Ending: ending, Trace: made}
}

func TestOnlyAFinishedEqualStreamIsTheSame(t *testing.T) {
	for _, test := range []struct {
		reference, ending run.Ending
		hashes            string
		want              result.Status
	}{
		{run.Finished, run.Finished, "abc", result.Same},
		{run.Finished, run.Finished, "ab", result.Diverged},
		{run.Finished, run.Finished, "abcd", result.Diverged},
		{run.Finished, run.Raced, "abc", result.Diverged},
		{run.Finished, run.Crashed, "abc", result.Diverged},
		{run.Finished, run.Silent, "", result.Diverged},
		{run.Finished, run.Stopped, "abc", result.Error},
		{run.Finished, run.Stopped, "a", result.Error},
		{run.Finished, run.Stopped, "ax", result.Error}, // its last line may be cut short
		{run.Finished, run.Stopped, "axc", result.Diverged},
		{run.Finished, run.Failed, "abc", result.Error},
		{run.Finished, run.Unsupported, "abc", result.Skipped},
		{run.Finished, run.Dropped, "abc", result.Skipped},
		{run.Crashed, run.Finished, "abc", result.Skipped},
		{run.Crashed, run.Crashed, "abc", result.Error},
		{run.Crashed, run.Raced, "abc", result.Diverged},
		{run.Stopped, run.Stopped, "abc", result.Error},
	} {
		side := Side{Outcome: outcome(t, test.ending, test.hashes)}
		if err := side.judge(outcome(t, test.reference, "abc")); err != nil || side.Row.Status != test.want {
			t.Errorf("%s with %q beside a reference that %s: got %s, %v; want %s", test.ending, test.hashes, test.reference, side.Row.Status, err, test.want)
		}
	}
}

func TestASweepKeepsARowOnlyWhereItsOutcomeChanges(t *testing.T) {
	seeds := scenario.Seeds{First: 1, Last: 10_000}
	tally := newTally(false)
	for seed := seeds.First; seed <= seeds.Last; seed++ {
		reference := result.Cell{Name: "amd64", Seed: new(seed), Status: result.Same, Reference: true, Ticks: seed}
		other := result.Cell{Name: "arm64", Seed: new(seed), Status: result.Same}
		if seed == 77 {
			other.Status = result.Diverged
		}
		tally.add(0, []Side{{Row: reference}, {Row: other}})
	}
	r := tally.result()
	var got []string
	for _, row := range r.Cells {
		got = append(got, fmt.Sprint(row.Name, " ", row.Status, " ", row.Seeds()))
	}
	const want = "amd64 same seeds 1..10000; arm64 same seeds 1..76; arm64 diverged seed 77; arm64 same seeds 78..10000"
	if strings.Join(got, "; ") != want || r.Counts() != (result.Counts{Same: 9999, Diverged: 1}) || r.Verdict != result.Diverged {
		t.Errorf("got %q, %v and %s", got, r.Counts(), r.Verdict)
	}
}
