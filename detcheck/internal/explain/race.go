package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/explain/bisect"
	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite/pin"
	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/detcheck/internal/run"
)

// seekRaces runs the race detector once, if this machine has one. The matrix keeps only its first report.
func (s *search) seekRaces(ctx context.Context) error {
	if s.racesSought {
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
	request := run.Request{Binary: binary, Scenario: s.Scenario, Cell: c, Folder: s.newFolder(), MaxBytes: s.MaxBytes}
	outcome, err := s.execute(ctx, request)
	if s.reports = request.RaceReports(); outcome.Ending == run.Raced && s.Race == nil {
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
	// idle says that its write does not seem to reach the stream.
	idle bool
}

func (s *search) parseRace(report string) (r race) {
	var reads [][]program.Place
	for section := range strings.SplitSeq(strings.TrimPrefix(report, "WARNING: DATA RACE\n"), "\n\n") {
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

// lines returns where the two accesses are.
func (r race) lines() (lines []program.Place) {
	for _, stack := range r.accesses {
		lines = append(lines, stack[0])
	}
	return lines
}

// among reports whether a site starts one of the racing goroutines.
func (r race) among(site *rewrite.Site) bool {
	return slices.ContainsFunc(slices.Concat(slices.Concat(r.accesses...), r.starts), func(at program.Place) bool {
		return at.File == site.Position.Filename && site.Position.Line <= at.Line && at.Line <= site.LastLine
	})
}

func (s *search) raceCause(r race) result.Cause {
	c := result.Cause{
		Kind: result.DataRace, Cells: s.Race.Labels,
		Why:      "Two goroutines use this memory at once, so the result depends on their timing.",
		Evidence: "The race detector saw it happen.",
		Fix:      "give each goroutine its own data, and combine the results in a fixed order",
	}
	if len(r.accesses) == 0 {
		return c
	}
	if c.Site = s.program.Site(r.accesses[0][0]); c.Module != "" {
		c.Caller = s.caller(r.accesses[0])
	}
	for _, at := range union(nil, slices.Concat(r.lines(), r.starts))[1:] {
		c.Related = append(c.Related, s.program.Site(at))
	}
	return c
}

// orRaces tells races from a mere order of goroutines, both of which the same pin ends.
// So a race is proven only if nothing else about those goroutines could be to blame.
func (v *conviction) orRaces(ctx context.Context, c result.Cause, site *rewrite.Site) ([]result.Cause, error) {
	if v.Race == nil {
		if !v.raceFree {
			c.Proven = false
			c.Evidence += " The race detector did not run, so this may be a data race."
		}
		return []result.Cause{c}, nil
	}
	var races []race
	var lines []program.Place
	// A report names a go statement, but not the caller of a function such as WaitGroup.Go.
	unplaced := site.Indirect
	for _, report := range slices.Concat([]string{v.Race.Outcome.Detail}, v.reports) {
		r := v.parseRace(report)
		if unplaced = unplaced || len(r.starts) == 0; !r.among(site) {
			continue
		}
		if !slices.ContainsFunc(r.lines(), func(at program.Place) bool { return slices.Contains(lines, at) }) {
			races = append(races, r)
		}
		lines = append(lines, r.lines()...)
	}
	if len(races) == 0 {
		if unplaced {
			c.Proven = false
			c.Evidence += " The data race may be among these goroutines."
		}
		return []result.Cause{c}, nil
	}

	var doubt string
	switch {
	case len(races) > 1:
		doubt = fmt.Sprintf(" They have %d races, and no experiment can prove which of them do harm.", len(races))
	case site.Communicates || !site.Sealed:
		doubt = " They may also communicate, and their order then matters even without the race."
	case len(v.reports) == 0:
		doubt = " They may have other races, which the detector could not show here."
	}
	var causes []result.Cause
	var err error
	if doubt != "" && c.Proven {
		if races, err = v.idleLast(ctx, races); races[0].idle {
			order := c
			order.Proven = false
			order.Evidence += " They also race, but on memory that does not seem to reach the stream."
			causes = append(causes, order)
		}
	}
	for _, r := range races[:min(maxSuspected-len(causes), len(races))] {
		r.starts = []program.Place{placeOf(site).OnLine()}
		cause := v.raceCause(r)
		cause.Cells, cause.Proven = union(c.Cells, cause.Cells), c.Proven && doubt == ""
		if r.idle {
			cause.Evidence += " It may be harmless: with these goroutines run one at a time, leaving out this write changes nothing in the stream."
		} else {
			cause.Evidence += " " + strings.Replace(c.Evidence, pinning[site.Kind], "these goroutines run one at a time", 1) + doubt
		}
		causes = append(causes, cause)
	}
	return causes, err
}

// maxOmissions bounds the races that get a trial of their own.
const maxOmissions = 8

// idleLast marks the races whose write one side can leave out and still agree, and puts them last.
// That proves nothing: a value that is soon overwritten can matter only when goroutines overlap.
func (v *conviction) idleLast(ctx context.Context, races []race) ([]race, error) {
	pinned := slices.Concat(v.held, v.guilty)
	sites := sitesOf(pinned)
	omissions := make([]*rewrite.Site, len(races))
	for i, r := range races[:min(maxOmissions, len(races))] {
		if len(r.accesses) == 0 {
			continue
		}
		write := r.accesses[0][0]
		omission, err := v.catalog.Omission(write.File, write.Line)
		if err != nil {
			return races, err
		}
		if omissions[i] = omission; omission != nil {
			sites = append(sites, omission)
		}
	}
	b := v.bench(v.other, sites)
	b.limit = v.experiment.limit // a goroutine may wait for the write
	var active, idle []race
	var err error
	for i, r := range races {
		if omission := omissions[i]; omission != nil && err == nil {
			var trial bisect.Trial
			trial, err = b.trial(ctx, append(slices.Clip(pinned), sitePin{omission}))
			r.idle = trial.Reach == bisect.Whole && b.events[omission].level >= pin.Fired
		}
		if r.idle {
			idle = append(idle, r)
		} else {
			active = append(active, r)
		}
	}
	return append(active, idle...), err
}
