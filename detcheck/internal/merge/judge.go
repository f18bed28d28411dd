package merge

import (
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/detcheck/internal/run"
	"github.com/sametick/sametick/detcheck/internal/trace"
)

// Baseline is the name under which a committed stream stands among the cells.
const Baseline = "baseline"

// Side is one run, set beside the reference.
type Side struct {
	Row     result.Cell
	Variant string
	Host    cell.Platform
	Outcome run.Outcome
	// Difference is nil unless the streams differ.
	Difference *trace.Difference

	named bool
}

// hasStream reports whether a run got to its end, so that others can be compared with it.
func hasStream(o run.Outcome) bool {
	return o.Ending == run.Finished || o.Ending == run.Raced && o.Trace.Length > 0
}

func (s *Side) describe() {
	o := s.Outcome
	s.Row.Host, s.Row.Ticks, s.Row.ByLine = s.Host.String(), o.Trace.Length, o.Trace.ByLine
	s.Row.Reason, s.Row.Detail, s.Row.SkippedTests = o.Reason, o.Detail, o.SkippedTests
}

// judgeReference sets the status of the reference itself.
func (s *Side) judgeReference() {
	s.describe()
	s.Row.Reference, s.Row.IgnoredLines = true, s.Outcome.Trace.Ignored
	switch s.Outcome.Ending {
	case run.Finished:
		s.Row.Status = result.Same
	case run.Raced:
		s.Row.Status = result.Diverged
	default:
		s.Row.Status = result.Error
	}
}

// judge sets the side's status. It is Same only for a run that finished with a stream equal to the reference's.
func (s *Side) judge(reference run.Outcome) error {
	s.describe()
	o, row := s.Outcome, &s.Row
	switch {
	case o.Ending == run.Unsupported || o.Ending == run.Dropped:
		row.Status = result.Skipped
		return nil
	case o.Ending == run.Failed || o.Ending == run.Silent && o.SkippedTests != nil:
		row.Status = result.Error
		return nil
	case row.Name == Baseline && o.Trace.ByLine && reference.Ending == run.Finished && !reference.Trace.ByLine:
		row.Status, row.Reason = result.Error, `the program gives "<tick> <hash>" lines, but this file is other text; write it with --update`
		return nil
	case !hasStream(reference):
		switch o.Ending {
		case run.Raced:
			row.Status = result.Diverged
		case run.Finished:
			row.Status, row.Reason = result.Skipped, "no reference to compare with"
		default:
			row.Status = result.Error
		}
		return nil
	}

	row.ByLine = reference.Trace.ByLine
	if o.Trace.Digest != "" {
		var err error
		if s.Difference, err = trace.Compare(reference.Trace, o.Trace); err != nil {
			return err
		}
	}
	d := s.Difference
	switch {
	case o.Ending == run.Finished && d == nil:
		row.Status = result.Same
		return nil
	// A slow cell may have been stopped in mid-line, so only an earlier line shows a divergence.
	case o.Ending == run.Stopped && (d == nil || d.Index+1 >= o.Trace.Length || o.Trace.ByLine != reference.Trace.ByLine):
		row.Status, s.Difference = result.Error, nil
		return nil
	}
	row.Status = result.Diverged
	if d != nil {
		row.FirstDivergentTick = &d.Tick
	}
	if o.Ending == run.Finished && row.Name != Baseline && !slices.Equal(o.SkippedTests, reference.SkippedTests) {
		row.Reason = "it skipped other tests than the reference did"
	}
	if s.Variant != "" {
		row.Reason = strings.TrimSpace(row.Reason + " under " + s.Variant)
	}
	return nil
}

// severity orders the statuses, so that a cell with several runs shows its worst.
var severity = map[result.Status]int{result.Same: 0, result.Skipped: 1, result.Error: 2, result.Diverged: 3}
