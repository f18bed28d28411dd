package explain

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/explain/bisect"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite/pin"
	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/detcheck/internal/run"
	"github.com/sametick/sametick/internal/hazard"
)

// maxSuspected bounds the causes that are reported without proof.
const maxSuspected = 3

// conjecture adds the causes for which there is evidence short of a proof.
func (q *inquiry) conjecture(ctx context.Context) error {
	causes := q.crashCause()
	hidden, err := q.oneProcessorHides(ctx)
	causes = append(causes, q.suspectedSites(hidden)...)
	if q.exact || q.last == nil {
		forks, errList := q.forks(ctx)
		c, found, errForks := q.describeForks(ctx, result.Cause{Evidence: "Both versions are in use, and no pin ended the divergence."}, forks, nil)
		if err = cmp.Or(err, errList, errForks); found {
			causes = append(causes, c)
		}
	}
	for _, c := range causes {
		suspected := slices.DeleteFunc(slices.Clone(q.causes), func(c result.Cause) bool { return c.Proven || c.Partial })
		if c.Cells = q.other.Labels; len(suspected) < maxSuspected {
			q.add(c)
		}
	}
	return err
}

// oneProcessorHides reports whether the sides agree when no goroutines run at once.
// It then has the race detector look at them.
func (q *inquiry) oneProcessorHides(ctx context.Context) (bool, error) {
	concurrent := slices.ContainsFunc(slices.Collect(maps.Keys(q.seen)), func(site *rewrite.Site) bool { return site.Hazard == hazard.Goroutine })
	if !concurrent {
		return false, nil
	}
	if err := q.seekRaces(ctx); err != nil || !q.last.Reproduces() {
		return false, err
	}
	reach, err := q.last.Reach(ctx, []suspect{oneProcessor{}})
	return reach == bisect.Whole, err
}

// suspectedSites returns the sites that ran and that no experiment has cleared, best first.
// A site is cleared if the divergence went on with it firmly pinned.
func (q *inquiry) suspectedSites(oneProcessorHides bool) []result.Cause {
	type lead struct {
		site     *rewrite.Site
		rank     int
		evidence string
	}
	const lastResort = 4
	var leads []lead
	for site, e := range q.seen {
		byChance := site.Kind == hazard.KindMapOrder || site.Kind == hazard.KindRandom || site.Kind == hazard.KindClock
		switch {
		case slices.Contains(q.held, suspect(sitePin{site})), q.exact && byChance, site.Name == "time.Sleep":
		case site.Hazard == hazard.Goroutine && oneProcessorHides:
			leads = append(leads, lead{site, 0, "It ran, and on one processor the runs agree."})
		case site.Watched && (!q.exact || site.Kind != hazard.KindScheduling):
			leads = append(leads, lead{site, 1, "It ran, and it cannot be pinned. Pinning the other hazards did not end the divergence."})
		case e.level == pin.Loose && !site.Tidied && !q.exact:
			leads = append(leads, lead{site, 2, "It ran, and could be pinned only in part."})
		case !q.reproduced && e.level >= pin.Fired && !site.Tidied:
			leads = append(leads, lead{site, 3, "It ran. The runs differ too seldom here for an experiment."})
		case site.Communicates && !q.exact:
			leads = append(leads, lead{site, lastResort, "It ran, and its pin cannot order all that goroutines do. Nothing else is left."})
		}
	}
	slices.SortFunc(leads, func(a, b lead) int {
		return cmp.Or(a.rank-b.rank, likelihood(a.site)-likelihood(b.site), q.seen[a.site].order-q.seen[b.site].order, a.site.ID-b.site.ID)
	})
	var causes []result.Cause
	for _, l := range leads {
		if l.rank < lastResort || leads[0].rank == lastResort {
			causes = append(causes, q.describe(result.Cause{Evidence: l.evidence}, l.site))
		}
	}
	return causes
}

// likelihood is lower for the hazards that are less often harmless.
func likelihood(site *rewrite.Site) int {
	if site.Hazard == hazard.Collected {
		return 1
	}
	return -1 - slices.Index([]hazard.Kind{hazard.KindScheduling, hazard.KindClock, hazard.KindMapOrder, hazard.KindRandom}, site.Kind)
}

// crashCause points at the line where the other side crashed.
func (q *inquiry) crashCause() []result.Cause {
	outcome := q.other.Outcome
	_, dump, found := strings.Cut(outcome.Detail, "\ngoroutine ")
	stack := q.program.Places(dump)
	if outcome.Ending != run.Crashed || !found || len(stack) == 0 {
		return nil
	}
	c := result.Cause{
		Kind: result.Other, Site: q.program.Site(stack[0]),
		Why: "The program crashes here on " + q.other.name() + ".", Evidence: "This is the top of the stack trace.",
	}
	switch {
	case strings.Contains(outcome.Detail, "unaligned 64-bit atomic operation"):
		c.Kind, c.Fix = result.Layout, "use atomic.Int64 or atomic.Uint64, which align themselves"
		c.Why = "A 64-bit atomic operation needs an aligned field, which 32-bit targets do not give it."
	case strings.Contains(outcome.Detail, "fatal error: concurrent map"):
		c.Kind, c.Fix = result.DataRace, "give each goroutine its own map, and merge them in a fixed order"
	}
	if c.Module != "" {
		c.Caller = q.caller(stack)
	}
	return []result.Cause{c}
}
