package explain

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/detcheck/internal/run"
)

// seekRaces runs the race detector, if there is no report yet and this machine has one.
func (s *search) seekRaces(ctx context.Context) error {
	if s.Race != nil || s.racesSought {
		return nil
	}
	s.racesSought = true
	host := s.Builder.Host
	c, err := host.Prepare(ctx, cell.Lookup("race", host.Platform, nil)[0])
	if err != nil {
		return context.Cause(ctx)
	}
	s.Progress("running the race detector")
	binary, err := s.build(ctx, c, nil)
	if _, refused := errors.AsType[*build.Error](err); refused {
		return nil
	} else if err != nil {
		return err
	}
	outcome, err := run.Run(ctx, run.Request{Binary: binary, Scenario: s.Scenario, Cell: c, Folder: s.newFolder(), MaxBytes: s.MaxBytes})
	if outcome.Ending == run.Raced {
		s.Race = &Side{Cell: c, Outcome: outcome}
	}
	s.raceFree = outcome.Ending == run.Finished
	return err
}

// A race is what a report says, without the frames of the standard library.
type race struct {
	// accesses has the two stacks, a write first.
	accesses [][]program.Place
	// starts has the stacks at which their goroutines were started.
	starts []program.Place
}

func (s *search) race() (r race) {
	if s.Race == nil {
		return r
	}
	var reads [][]program.Place
	for section := range strings.SplitSeq(strings.TrimPrefix(s.Race.Outcome.Detail, "WARNING: DATA RACE\n"), "\n\n") {
		heading, _, _ := strings.Cut(strings.ToLower(section), "\n")
		switch stack := s.program.Places(section); {
		case len(stack) == 0:
		case strings.HasPrefix(heading, "goroutine"):
			r.starts = append(r.starts, stack[0])
		case strings.Contains(heading, "write"):
			r.accesses = append(r.accesses, stack)
		default:
			reads = append(reads, stack)
		}
	}
	r.accesses = append(r.accesses, reads...)
	return r
}

func (s *search) raceCause() (result.Cause, bool) {
	if s.Race == nil {
		return result.Cause{}, false
	}
	c := result.Cause{
		Kind: result.DataRace, Cells: s.Race.Labels,
		Why:      "Two goroutines use this memory at once, so the result depends on their timing.",
		Evidence: "The race detector saw it happen.",
		Fix:      "give each goroutine its own data, and combine the results in a fixed order",
	}
	r := s.race()
	if len(r.accesses) == 0 {
		return c, true
	}
	first := r.accesses[0]
	if c.Site = s.program.Site(first[0]); c.Module != "" {
		c.Caller = s.caller(first)
	}
	second := r.accesses[len(r.accesses)-1]
	for _, at := range union(first[:1], slices.Concat(second[:1], r.starts))[1:] {
		c.Related = append(c.Related, s.program.Site(at))
	}
	return c, true
}

// orRace tells a race from a mere order of goroutines, both of which the same pin ends.
func (v *conviction) orRace(c result.Cause, site *rewrite.Site) result.Cause {
	r := v.race()
	racing := slices.ContainsFunc(slices.Concat(append(r.accesses, r.starts)...), func(at program.Place) bool {
		return at.File == site.Position.Filename && site.Position.Line <= at.Line && at.Line <= site.LastLine
	})
	if !racing {
		switch {
		case v.Race == nil && !v.raceFree:
			c.Proven = false
			c.Evidence += " The race detector did not run, so this may be a data race."
		// A report names a go statement, but not the caller of a function such as WaitGroup.Go.
		case v.Race != nil && (site.Indirect || len(r.starts) == 0):
			c.Proven = false
			c.Evidence += " The data race may be among these goroutines."
		}
		return c
	}
	race, _ := v.raceCause()
	race.Cells = union(c.Cells, race.Cells)
	race.Evidence += " " + strings.Replace(c.Evidence, pinning[site.Kind], "these goroutines run one at a time", 1)
	if race.Proven = c.Proven && !site.Communicates; c.Proven && site.Communicates {
		race.Evidence += " They also communicate, so their order may matter even without the race."
	}
	return race
}
