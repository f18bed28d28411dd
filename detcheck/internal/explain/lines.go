package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/result"
)

// Each step of bisecting a compiler flag is a build, and real code has dozens of guilty
// lines. Past these bounds the module is reported as a whole, with the lines found by then.
const (
	maxLines    = 6
	linesBudget = 20 * time.Second
	// A dependency is cured by a build flag, whatever its lines are.
	dependencyBudget = 10 * time.Second
)

// compilerCauses narrows a guilty module down to lines.
func (v *conviction) compilerCauses(ctx context.Context, whole flagPin) ([]result.Cause, error) {
	e := v.experiment
	candidates, err := e.parts(ctx, whole)
	others := slices.DeleteFunc(slices.Clone(v.guilty), func(s suspect) bool { return s == whole })
	v.progress("bisecting %s of %s", count(len(candidates), "line"), whole.module.Path)
	start, budget := time.Now(), linesBudget
	if !whole.module.Own {
		budget = dependencyBudget
	}
	verdict, failure := e.Minimize(ctx, others, candidates, e.reach, func(found int) bool {
		return found < maxLines && time.Since(start) < budget
	})
	err = cmp.Or(err, failure)
	if verdict.Enough && v.proven && len(verdict.Guilty) < len(candidates) {
		verdict.Enough, err = e.Prove(ctx, slices.Concat(others, verdict.Guilty))
	}
	if verdict.Enough {
		v.guilty = slices.Concat(others, verdict.Guilty)
	}

	var causes []result.Cause
	for i, line := range verdict.Guilty {
		c, failure := v.lineCause(ctx, line.(flagPin), i == 0)
		causes, err = append(causes, c), cmp.Or(err, failure)
	}
	if verdict.Enough {
		return causes, err
	}

	group := v.cause(fmt.Sprintf("%s on %s of %s", whole.flag.off, count(len(candidates), "line"), whole.module.Path))
	group.Kind, group.SiteCount = result.Kind(whole.flag.hazard.Kind), len(candidates)
	group.Why, group.Fix = sentence(whole.flag.subject+" "+whole.flag.hazard.Effect), whole.flag.hazard.Fix
	if !whole.module.Own {
		group.Module = whole.module.Path
	}
	if len(causes) == 0 {
		group.Evidence += " The search did not find out which of them do harm."
		return []result.Cause{group}, err
	}
	group.Site, group.Caller = causes[0].Site, causes[0].Caller
	for _, c := range causes[1:] {
		group.Related = append(group.Related, c.Site)
	}
	group.Evidence += " Those shown are the first to change the result. The rest were pinned together, and some may be harmless."
	return []result.Cause{group}, err
}

// lineCause describes a guilty line. Finding its caller takes further builds.
func (v *conviction) lineCause(ctx context.Context, p flagPin, withCaller bool) (result.Cause, error) {
	c := v.cause(p.flag.off + " on this line")
	c.Kind, c.Why, c.Fix = result.Kind(p.flag.hazard.Kind), sentence(p.flag.subject+" "+p.flag.hazard.Effect), p.flag.hazard.Fix
	at := p.line
	matches, err := v.experiment.matchesOf(ctx, p)
	if p.flag == fusing {
		pkg := v.program.PackageOf(at.File)
		err = cmp.Or(err, v.findSites(ctx, v.other.Cell, func(other *program.Package) bool { return other.Path == pkg.Path }))
		if product, rounded, ok := v.catalog.Product(at.File, at.Line); ok {
			if at.Line, at.Column, c.Fix = product.Line, product.Column, rounded; !p.module.Own {
				c.Fix = "write " + rounded
			}
		}
	}
	c.Site = v.program.Site(at)
	if err != nil || !withCaller {
		return c, err
	}
	// A product of the user's own needs no more context, but a bare sum or a dependency's line does.
	inlined := slices.ContainsFunc(matches, func(m match) bool { return len(m.frames) > 1 && v.program.Owns(m.frames[0].File) })
	if inlined && (at.Column == 0 || !p.module.Own) {
		c.Caller, err = v.inlinedAt(ctx, p)
	}
	if c.Caller == nil && !p.module.Own && err == nil {
		c.Caller, err = v.callerOf(ctx, p.line)
	}
	return c, err
}

// inlinedAt returns the user's line at which a guilty line first does harm, if it is inlined there.
func (v *conviction) inlinedAt(ctx context.Context, p flagPin) (*result.Site, error) {
	uses, err := v.experiment.parts(ctx, p)
	if err != nil || !slices.Contains(v.guilty, suspect(p)) {
		return nil, err
	}
	others := slices.DeleteFunc(slices.Clone(v.guilty), func(s suspect) bool { return s == p })
	first, found, err := v.experiment.First(ctx, others, uses, v.experiment.reach)
	if !found || first.(flagPin).caller == p.line {
		return nil, err
	}
	return v.caller([]program.Place{first.(flagPin).caller}), nil
}

// callerOf returns the user's line that first reaches the function around a place.
func (q *inquiry) callerOf(ctx context.Context, at program.Place) (*result.Site, error) {
	declarations, err := q.catalog.Declarations(at.File)
	for _, d := range declarations {
		if d.Entry != nil && d.Line <= at.Line && at.Line <= d.LastLine {
			entry := []*rewrite.Site{d.Entry}
			seen, err := q.bench(q.other, entry).observe(ctx, sitePins(entry), d.Entry)
			return q.caller(seen[d.Entry].stack), err
		}
	}
	return nil, err
}
