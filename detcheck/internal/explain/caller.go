package explain

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite/pin"
	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/internal/hazard"
)

// A callerPin pins a site where one of the user's lines leads to it or, if spared, leaves it
// alone there. Calls from lines that no callerPin names are pinned.
type callerPin struct {
	site   *rewrite.Site
	at     program.Place
	spared bool
}

func (p callerPin) pin(s *setup) {
	s.sites, s.modes[p.site] = append(s.sites, p.site), pin.ByCaller
	sign := "+"
	if p.spared {
		sign = "-"
	}
	s.callers = append(s.callers, fmt.Sprintf("%s%s:%d", sign, filepath.Base(p.at.File), p.at.Line))
}

// guiltyCaller returns a line through which a guilty site does harm, if several lead to it.
// A helper such as Keys or NewID is harmless to most of its callers, and often to the first.
func (v *conviction) guiltyCaller(ctx context.Context, site *rewrite.Site) (*result.Site, error) {
	e, own := v.experiment, v.program.Owns(site.Position.Filename)
	if !v.proven || site.Kind == hazard.KindScheduling || own && e.slow {
		return nil, nil
	}
	others := slices.DeleteFunc(slices.Clone(v.guilty), func(s suspect) bool { return s == sitePin{site} })
	seen, err := e.observe(ctx, slices.Concat(v.held, others, []suspect{callerPin{site: site}}), site)
	if err != nil {
		return nil, err
	}
	var callers []suspect
	for _, stack := range seen[site].calls {
		stack = stack[min(1, len(stack)):]
		if i := slices.IndexFunc(stack, func(at program.Place) bool { return v.program.Owns(at.File) }); i >= 0 {
			callers = union(callers, []suspect{callerPin{site, stack[i], false}})
			others = union(others, []suspect{callerPin{site, stack[i], true}})
		}
	}
	if len(callers) < 2 {
		return nil, nil
	}
	v.progress("bisecting %s", count(len(callers), "caller"))
	// A bench of its own keeps these trials out of the evidence.
	b := *e.bench
	b.events = events{}
	first, found, err := e.Careful(b.trialUpTo).First(ctx, others, callers, e.reach)
	if !found {
		return nil, err
	}
	return new(v.program.Site(first.(callerPin).at)), nil
}
