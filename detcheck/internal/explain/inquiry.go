package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/explain/bisect"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite/pin"
	"github.com/sametick/sametick/internal/hazard"
)

const (
	// maxGuilty bounds the sites that one inquiry names.
	maxGuilty = 16
	// patience is how many pairs of runs a divergence gets to show itself.
	patience = 20
)

// An inquiry looks for what splits one side from the reference.
type inquiry struct {
	*search
	other   Side
	factors factors

	// reproduced says that the sides diverged often enough to search, exact that they
	// did so alike each time, and spaced that they need a second between their runs.
	reproduced, exact, spaced bool
	// last is the widest experiment so far.
	last *experiment
	// seen has the events of all experiments.
	seen events
}

// An experiment is a bench, with a set of suspects and how far pinning them gets.
type experiment struct {
	*bench
	*bisect.Search[suspect]
	suspects []suspect
	reach    uint64
}

func (s *search) inquiry(other Side) *inquiry {
	return &inquiry{search: s, other: other, factors: differences(s.Reference.Cell, other.Cell), seen: events{}}
}

func (q *inquiry) progress(format string, args ...any) {
	q.Progress("looking for the cause on " + q.other.name() + ": " + fmt.Sprintf(format, args...))
}

// solve adds the causes that it finds to the search, and reports whether they are all there are.
func (q *inquiry) solve(ctx context.Context) (bool, error) {
	best, err := q.widen(ctx)
	if best != nil && ctx.Err() == nil {
		if solved, err := q.convict(ctx, best); solved || err != nil {
			return solved, err
		}
	}
	if !q.reproduced && !q.factors.anything && !slices.ContainsFunc(q.Others, q.isReference) {
		return false, err // the reference differed only from its run on another machine
	}
	return false, cmp.Or(err, q.conjecture(ctx))
}

// widen goes through the stages until the sides agree. Failing that, it returns the
// experiment in which they agreed for longest, if any did better than its control.
func (q *inquiry) widen(ctx context.Context) (best *experiment, failure error) {
	var tried [][]suspect
	for _, st := range stages {
		sites, err := q.sitesAt(ctx, st)
		if err != nil {
			return best, err
		}
		buildPins, err := q.buildPinsAt(ctx, st)
		if err != nil {
			return best, err
		}
		suspects := slices.Concat(sitePins(sites), buildPins)
		if len(suspects) == 0 || slices.ContainsFunc(tried, func(before []suspect) bool { return slices.Equal(before, suspects) }) {
			continue
		}
		tried = append(tried, suspects)
		q.progress("trying %s", st.what)

		e, err := q.experiment(ctx, sites, suspects)
		if refusal, ok := errors.AsType[*build.Error](err); ok {
			lines := strings.SplitN(refusal.Output, "\n", 3)
			failure = fmt.Errorf("the instrumented program does not build: %s", strings.Join(lines[:min(2, len(lines))], ": "))
			continue
		}
		switch {
		case err != nil:
			return best, err
		case e.reach == bisect.Whole:
			return e, nil
		case e.reach > e.Base() && (best == nil || e.reach > best.reach):
			best = e
		case !q.reproduced && len(sites) > 0 && (!q.factors.build || e.Diverged > 0):
			return nil, failure
		}
	}
	return best, failure
}

// experiment instruments sites, runs the control, and pins all suspects.
func (q *inquiry) experiment(ctx context.Context, sites []*rewrite.Site, suspects []suspect) (*experiment, error) {
	e := &experiment{bench: q.bench(q.other, slices.Concat(sitesOf(q.held), sites)), suspects: suspects}
	if err := e.prepare(ctx); err != nil {
		return nil, err
	}
	defer func() { maps.Copy(q.seen, e.events) }()
	if err := q.control(ctx, e); err != nil {
		return nil, err
	}
	q.last = e
	if !e.Reproduces() {
		_, err := e.trial(ctx, slices.Concat(q.held, suspects)) // to learn which sites run
		return e, err
	}
	q.reproduced, q.exact = true, !e.Noisy

	var err error
	if e.reach, err = e.Reach(ctx, suspects); err != nil || !e.broken {
		return e, err
	}
	// Some pin wrecks the program, and need not be of the guilty kind.
	for _, group := range byKind(suspects) {
		reach, err := e.Reach(ctx, group)
		if reach > e.reach {
			e.reach, e.suspects = reach, group
		}
		if err != nil || reach == bisect.Whole {
			return e, err
		}
	}
	return e, nil
}

func (q *inquiry) control(ctx context.Context, e *experiment) error {
	e.spaced = q.spaced
	e.Search = &bisect.Search[suspect]{Target: e.trialUpTo, Held: q.held, Noisy: !q.factors.anything, Patience: patience}
	if q.exact || q.spaced || q.last != nil && !q.reproduced {
		e.Patience = 2
	}
	e.Steady = q.spaced && !q.reproduced
	if err := e.Control(ctx); err != nil {
		return err
	}
	// A clock that is read in whole seconds gives runs in quick succession the same time.
	readsClock := slices.ContainsFunc(e.sites, func(site *rewrite.Site) bool { return site.Hazard == hazard.Clock })
	if q.reproduced || q.spaced || !readsClock || 2*e.Diverged > e.Trials {
		return nil
	}
	quick := e.Search
	q.spaced = true
	if err := q.control(ctx, e); err != nil || e.Reproduces() && e.Diverged == e.Trials {
		return err
	}
	q.spaced, e.spaced, e.Search = false, false, quick
	return nil
}

func byKind(suspects []suspect) [][]suspect {
	var groups [][]suspect
	index := map[hazard.Kind]int{}
	for _, s := range suspects {
		site, ok := s.(sitePin)
		if !ok {
			groups = append(groups, []suspect{s})
			continue
		}
		if _, known := index[site.Kind]; !known {
			index[site.Kind], groups = len(groups), append(groups, nil)
		}
		groups[index[site.Kind]] = append(groups[index[site.Kind]], s)
	}
	return groups
}

// convict finds the guilty among an experiment's suspects, and reports whether they are proven.
func (q *inquiry) convict(ctx context.Context, e *experiment) (bool, error) {
	suspects := e.active()
	e.Slow = e.slow
	// Bisecting pins that help only by their delay would follow the load of the machine.
	if e.timed() {
		if innocent, err := e.merelySlow(ctx, e.suspects, slices.Values([][]suspect{e.suspects})); err != nil {
			return false, err
		} else if len(innocent) > 0 {
			return q.convictWithout(ctx, e, innocent)
		}
	}
	q.progress("bisecting %s", count(len(suspects), "suspect"))
	more := func(found int) bool { return found < maxGuilty }
	verdict, proven, err := e.Convict(ctx, suspects, e.reach, more)
	if err == nil && !verdict.Enough && len(suspects) < len(e.suspects) && len(verdict.Guilty) == len(suspects) {
		// A pin may matter without knowing it, as one that puts a time in UTC on both sides.
		verdict, proven, err = e.Convict(ctx, union(suspects, e.suspects), e.reach, more)
	}
	q.exact = !e.Noisy // a proof can find that the controls were alike only by chance
	if proven && e.Noisy {
		var innocent []suspect
		if innocent, err = e.merelySlow(ctx, verdict.Guilty, slices.Chunk(verdict.Guilty, 1)); len(innocent) > 0 {
			return q.convictWithout(ctx, e, innocent)
		}
		proven = err == nil
	}
	v := &conviction{inquiry: q, experiment: e, guilty: verdict.Guilty, proven: proven}
	if len(v.guilty) == 0 && len(verdict.Open) <= maxSuspected {
		v.guilty = verdict.Open
	}
	v.partial = !v.proven && !e.Noisy && e.reach != bisect.Whole && len(verdict.Guilty) > 0
	v.partial = v.partial && (verdict.Enough || err != nil)
	if !v.proven && !v.partial {
		v.guilty = v.guilty[:min(maxSuspected, len(v.guilty))]
		if err == nil && verdict.Enough && len(v.guilty) > 1 || e.Noisy && len(verdict.Guilty) > 1 {
			return false, err // some are there by luck, and nothing says which
		}
	}
	return v.proven, cmp.Or(err, v.report(ctx))
}

func (q *inquiry) convictWithout(ctx context.Context, e *experiment, innocent []suspect) (bool, error) {
	e.suspects = slices.DeleteFunc(slices.Clone(e.suspects), func(s suspect) bool { return slices.Contains(innocent, s) })
	if reach, err := e.Careful(e.trialUpTo).Reach(ctx, e.active()); reach != bisect.Whole {
		return false, err
	}
	return q.convict(ctx, e)
}

// active returns the suspects whose pins did anything, the likeliest first.
func (e *experiment) active() []suspect {
	active := slices.DeleteFunc(slices.Clone(e.suspects), func(s suspect) bool {
		site, ok := s.(sitePin)
		return ok && (site.Watched || e.events[site.Site].level < pin.Fired)
	})
	// Several pins may each be enough. Those that only pass a difference on come last, and
	// among the rest the first to act is the source.
	rank := func(s suspect) (class, turn int) {
		site, ok := s.(sitePin)
		switch {
		case !ok:
			return 1, 0
		case site.Hazard == hazard.NaNBits, site.Kind == hazard.KindScheduling, site.Kind == hazard.KindOther:
			class = 2
		}
		return class, e.events[site.Site].order
	}
	slices.SortStableFunc(active, func(a, b suspect) int {
		classA, turnA := rank(a)
		classB, turnB := rank(b)
		return cmp.Or(classA-classB, turnA-turnB)
	})
	return active
}
