package molen

import "fmt"

// An Outcome is the class of a [Verdict].
type Outcome string

const (
	// Pass means that everything the fixture expects was reproduced.
	Pass Outcome = "pass"
	// Drift means that runs agree with each other but not with the fixture:
	// the rules, the scene or the fixture changed.
	Drift Outcome = "behavior-drift"
	// NonDeterministic means that runs disagree with each other.
	NonDeterministic Outcome = "non-deterministic"
)

// A Verdict is the result of running a fixture.
type Verdict struct {
	Outcome Outcome
	// Tick is that of the first state known to differ, numbered as keyframes and
	// hash streams are: the first step from tick 0 gives tick 1. It is 0 if no
	// state differs.
	Tick uint64
	// Fields are those in which two runs differ at Tick.
	Fields Differences

	detail string
}

// String explains the verdict. Its first line starts with the outcome.
func (v *Verdict) String() string {
	return fmt.Sprintf("%s: %s%s", v.Outcome, v.detail, formatDifferences(v.Fields))
}

// judge compares a complete run with what the fixture expects.
func judge(f *Fixture, got *Expected) *Verdict {
	want := f.Expected
	drift := func(tick uint64, format string, args ...any) *Verdict {
		return &Verdict{Outcome: Drift, Tick: tick, detail: fmt.Sprintf(format, args...)}
	}
	const hashes = "\n  expected %+q\n  got      %+q"
	for i := range min(len(want.TickHashes), len(got.TickHashes)) {
		if tick := f.tickOf(uint64(i)); want.TickHashes[i] != got.TickHashes[i] {
			return drift(tick, "first differs at tick %d (tickHashes[%d])"+hashes, tick, i, want.TickHashes[i], got.TickHashes[i])
		}
	}
	switch last := f.tickOf(f.Ticks - 1); {
	case len(want.TickHashes) > len(got.TickHashes):
		return drift(0, "expected %d tick hashes, but ticks is %d", len(want.TickHashes), f.Ticks)
	case want.StateHash != got.StateHash:
		return drift(last, "differs at or before the last tick, %d (stateHash)"+hashes, last, want.StateHash, got.StateHash)
	case want.EventCount != nil && *want.EventCount != *got.EventCount:
		return drift(0, "expected %d events, got %d (eventCount)", *want.EventCount, *got.EventCount)
	}
	detail := fmt.Sprintf("%d ticks; matched %d tick hashes and the final hash", f.Ticks, len(want.TickHashes))
	if want.EventCount != nil {
		detail = fmt.Sprintf("%d ticks; matched %d tick hashes, the final hash and %d events", f.Ticks, len(want.TickHashes), *want.EventCount)
	}
	return &Verdict{Outcome: Pass, detail: detail}
}
