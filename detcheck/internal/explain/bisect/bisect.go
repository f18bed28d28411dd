// Package bisect finds, among suspects that can be pinned, those whose pinning makes two
// runs agree. It knows the runs only as a [Target].
package bisect

import (
	"context"
	"math"
	"slices"
)

// Whole is the reach of two runs that agree from start to end.
const Whole = math.MaxUint64

// A Trial is one run of each side.
type Trial struct {
	// Reach counts the lines on which the streams agree before they differ, or is Whole.
	Reach uint64
	// Usual says that each side gave the very stream that it gave before the search.
	Usual bool
}

// A Target makes a trial with the given suspects pinned, and no others.
type Target[S comparable] func(ctx context.Context, pinned []S) (Trial, error)

const (
	// runs is how often a run-to-run bug must show, and the least that it must then stay away.
	runs = 5
	// exactRuns is the same for sides that repeat exactly.
	exactRuns = 2
	// maxControls bounds the wait for a rare divergence.
	maxControls = 40

	// The chances of agreeing by luck that a step of the search, and a proof, may take.
	stepDoubt  = 0.03
	proofDoubt = 1e-4
)

// A Search knows how a target behaves with only Held pinned, and judges trials by that.
type Search[S comparable] struct {
	Target Target[S]
	// Held is pinned in every trial.
	Held []S

	// Trials were made as a control, and Diverged of them did.
	Trials, Diverged int
	// Exact says that both sides repeat exactly, so that Base is where they always part.
	Exact bool
	Base  uint64
}

// Start runs the control.
func Start[S comparable](ctx context.Context, target Target[S], held []S) (*Search[S], error) {
	s := &Search[S]{Target: target, Held: held, Exact: true}
	for s.Diverged < runs && s.Trials < maxControls && (!s.Exact || s.Trials < exactRuns) {
		trial, err := target(ctx, held)
		if err != nil {
			return nil, err
		}
		s.Trials++
		if trial.Reach != Whole {
			s.Diverged++
		}
		s.Exact = s.Exact && trial.Usual && trial.Reach != Whole
		s.Base = trial.Reach
	}
	return s, nil
}

// Reproduces reports whether the control diverged often enough to search.
func (s *Search[S]) Reproduces() bool { return s.Exact || s.Diverged >= runs }

// repeats returns how many trials must agree for luck to be less likely than doubt.
func (s *Search[S]) repeats(doubt float64) int {
	agreeing := float64(s.Trials-s.Diverged+1) / float64(s.Trials+2)
	return int(math.Ceil(math.Log(doubt) / math.Log(agreeing)))
}

// ProofRuns returns the number of trials behind a proof.
func (s *Search[S]) ProofRuns() int {
	if s.Exact {
		return exactRuns
	}
	return max(runs, s.repeats(proofDoubt))
}

// Reach returns how far the sides agree with these suspects pinned as well. Unless they
// repeat exactly a later divergence means nothing, so it is then 0 or Whole.
func (s *Search[S]) Reach(ctx context.Context, pinned []S) (uint64, error) {
	if s.Exact {
		return s.reach(ctx, pinned, 1)
	}
	return s.reach(ctx, pinned, s.repeats(stepDoubt))
}

func (s *Search[S]) reach(ctx context.Context, pinned []S, trials int) (uint64, error) {
	for range trials {
		trial, err := s.Target(ctx, slices.Concat(s.Held, pinned))
		switch {
		case err != nil, trial.Reach != Whole && !s.Exact:
			return 0, err
		case trial.Reach != Whole:
			return trial.Reach, nil
		}
	}
	return Whole, nil
}

// Prove reports whether the control diverges and these suspects, pinned, always end that.
func (s *Search[S]) Prove(ctx context.Context, guilty []S) (bool, error) {
	if len(guilty) == 0 || !s.Reproduces() {
		return false, nil
	}
	reach, err := s.reach(ctx, guilty, s.ProofRuns())
	return reach == Whole, err
}

// Minimize returns the guilty among suspects that, all pinned along with fixed, reach goal.
// It prefers those early in the list, and returns first those that break the run first.
// It stops after limit of them, or at an error; enough then says that they do not suffice.
func (s *Search[S]) Minimize(ctx context.Context, fixed, suspects []S, goal uint64, limit int) (guilty []S, enough bool, err error) {
	reach := func(pinned ...[]S) uint64 {
		var r uint64
		if err == nil {
			r, err = s.Reach(ctx, slices.Concat(append(pinned, fixed)...))
		}
		return r
	}
	suspects = slices.Clone(suspects)
	for {
		sofar := reach(guilty)
		if sofar >= goal {
			break
		}
		if err != nil || len(guilty) == limit || len(suspects) == 0 {
			return guilty, false, err
		}
		// The last of the shortest prefix that gets further is needed to get further.
		low, high := 0, len(suspects)-1
		for low < high {
			if middle := (low + high) / 2; reach(guilty, suspects[:middle+1]) > sofar {
				high = middle
			} else {
				low = middle + 1
			}
		}
		if err != nil {
			return guilty, false, err
		}
		guilty = append(guilty, suspects[low])
		suspects = slices.Delete(suspects, low, low+1)
	}
	if len(guilty) < 2 {
		return guilty, true, nil
	}

	// Harmless pins can depend on each other, as two uses of one random hash do, or move
	// a divergence by chance. Then they look needed above, but not here.
	for _, alone := range guilty[1:] {
		if reach([]S{alone}) >= goal {
			return []S{alone}, true, nil
		}
	}
	for i := len(guilty) - 2; i >= 0 && len(guilty) > 2; i-- {
		if others := slices.Delete(slices.Clone(guilty), i, i+1); reach(others) >= goal {
			guilty = others
		}
	}
	return guilty, err == nil, err
}
