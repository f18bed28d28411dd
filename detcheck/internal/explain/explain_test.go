package explain

import (
	"testing"

	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/explain/bisect"
	"github.com/sametick/sametick/detcheck/internal/run"
	"github.com/sametick/sametick/detcheck/internal/trace"
	"github.com/sametick/sametick/internal/hazard"
)

func TestHashPattern(t *testing.T) {
	for want, isOff := range map[string]map[string]bool{
		"":        {"a1": false},
		listOff:   {"a1": true, "b2": true},
		"qxc3":    {"a1": true, "b2": true, "c3": false},
		"q-xa1":   {"a1": true, "b2": false, "c3": false},
		"q-x1-x2": {"1": true, "2": true, "3": false, "4": false},
	} {
		if got := hashPattern(isOff); got != want {
			t.Errorf("%v: got %q, want %q", isOff, got, want)
		}
	}
}

func TestOnlyHazardsThatCanSplitTheCellsArePinned(t *testing.T) {
	lookup := func(name string) cell.Cell {
		return cell.Lookup(name, cell.Platform{OS: "linux", Arch: "amd64"}, nil)[0]
	}
	for _, test := range []struct {
		hazard  *hazard.Hazard
		can, no string
	}{
		{hazard.IntOverflow, "386", "arm64"},
		{hazard.NativeOrder, "s390x", "386"},
		{hazard.UnsafeCast, "386", "arm64"},
		{hazard.InexactMath, "nofma", "repeat"},
		{hazard.LocalZone, "tz", "repeat"},
		{hazard.SharedAppend, "noopt", "gc"},
	} {
		admits := func(name string) bool { return differences(lookup("amd64"), lookup(name)).admit(test.hazard) }
		if !admits(test.can) || admits(test.no) {
			t.Errorf("%s: want it pinned against %s and not against %s", test.hazard.Kind, test.can, test.no)
		}
	}
}

func TestRunsThatPinsCutShortDoNotAgree(t *testing.T) {
	outcome := func(ending run.Ending, length uint64) run.Outcome {
		return run.Outcome{Ending: ending, Trace: trace.Trace{Digest: "equal", Length: length}}
	}
	whole, crash := outcome(run.Finished, 100), outcome(run.Crashed, 7)
	for name, test := range map[string]struct {
		usual, both run.Outcome
		agree       bool
	}{
		"finished":         {whole, whole, true},
		"left early":       {whole, outcome(run.Finished, 3), false},
		"crashed":          {whole, outcome(run.Crashed, 100), false},
		"abandoned":        {whole, outcome(abandoned, 100), false},
		"hung":             {whole, outcome(run.Stopped, 100), false},
		"crashed as usual": {crash, crash, true},
		"crashed sooner":   {crash, outcome(run.Crashed, 6), false},
	} {
		b := &bench{sides: [2]Side{{Outcome: whole}, {Outcome: test.usual}}}
		if trial, err := b.judge([2]run.Outcome{test.both, test.both}); err != nil || (trial.Reach == bisect.Whole) != test.agree {
			t.Errorf("%s: got %+v, %v", name, trial, err)
		}
	}
}
