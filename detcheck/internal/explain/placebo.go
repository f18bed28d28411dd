package explain

import (
	"context"
	"iter"
	"slices"

	"github.com/sametick/sametick/detcheck/internal/explain/bisect"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite/pin"
	"github.com/sametick/sametick/internal/hazard"
)

// A placebo takes as long as a site's pin, and changes no result.
type placebo struct{ *rewrite.Site }

func (p placebo) pin(s *setup) { s.sites, s.modes[p.Site] = append(s.sites, p.Site), pin.Placebo }

// withPlacebo lists the kinds whose every pin has a placebo.
var withPlacebo = []hazard.Kind{hazard.KindMapOrder, hazard.KindClock, hazard.KindRandom, hazard.KindEnvironment, hazard.KindCPUCount}

func hasPlacebo(s suspect) bool {
	site, ok := s.(sitePin)
	return ok && !site.Watched && (slices.Contains(withPlacebo, site.Kind) || site.Hazard == hazard.Collected)
}

// merelySlow returns the first group of the pinned whose placebos do as well as their pins. A pin
// in a hot loop can make a program miss a deadline every time, which it otherwise misses by chance.
func (e *experiment) merelySlow(ctx context.Context, pinned []suspect, groups iter.Seq[[]suspect]) ([]suspect, error) {
	for group := range groups {
		group = slices.DeleteFunc(slices.Clone(group), func(s suspect) bool { return !hasPlacebo(s) })
		if !e.Noisy || len(group) == 0 {
			continue
		}
		treated := slices.Clone(pinned)
		for _, s := range group {
			treated = append(treated, placebo(s.(sitePin)))
		}
		if reach, err := e.Careful(e.trialUpTo).Reach(ctx, treated); err != nil {
			return nil, err
		} else if reach == bisect.Whole {
			return group, nil
		}
	}
	return nil, nil
}

// timed reports whether the program has set a timer.
func (e *experiment) timed() bool {
	return slices.ContainsFunc(e.sites, func(site *rewrite.Site) bool {
		return site.Hazard == hazard.Timer && site.Name != "time.Sleep" && e.events[site].level > 0
	})
}
