package explain

import (
	"context"
	"slices"

	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
)

// depth is how much of a program something covers.
type depth int

const (
	nothing depth = iota
	ownCode
	// imported adds what that imports. Changing a deeper package means compiling all above it.
	imported
	allCode
)

func (d depth) covers(pkg *program.Package) bool {
	return d == allCode || d >= imported && pkg.Direct || d >= ownCode && pkg.Module.Own
}

// A stage is a circle of suspects.
type stage struct {
	what          string
	sites, fusing depth
	// common adds the constructs that are everywhere, swaps the packages whose files differ
	// between the sides, and tags the build tags that ask for portable code.
	common, swaps, tags bool
}

// stages go from what is likely and cheap to what is neither. Each has the suspects of
// those before it that could share the guilt, since two causes may hide each other.
var stages = []stage{
	{what: "fused multiply-adds", fusing: ownCode},
	{what: "hazards", sites: ownCode, fusing: ownCode},
	{what: "fused multiply-adds in imported packages", sites: ownCode, fusing: imported},
	{what: "per-architecture files", sites: ownCode, fusing: imported, swaps: true},
	{what: "hazards in imported packages", sites: imported, fusing: imported},
	{what: "arithmetic, slices and printing", sites: ownCode, fusing: imported, common: true},
	{what: "all dependencies", sites: allCode, fusing: allCode},
	{what: "build tags", sites: allCode, fusing: allCode, tags: true},
	{what: "everything", sites: allCode, fusing: allCode, common: true, swaps: true},
	// Instrumenting changes what is inlined and what escapes, which can hide a difference.
	{what: "the build alone", fusing: allCode, common: true, swaps: true},
}

// sitesAt returns the hazard sites of a stage that could split the two sides.
func (q *inquiry) sitesAt(ctx context.Context, st stage) ([]*rewrite.Site, error) {
	built := map[string]bool{}
	for _, side := range []Side{q.Reference, q.other} {
		if err := q.findSites(ctx, side.Cell, st.sites.covers); err != nil {
			return nil, err
		}
		listed, err := q.packages(ctx, side.Cell)
		if err != nil {
			return nil, err
		}
		for _, pkg := range listed {
			for _, file := range pkg.Files {
				built[file] = st.sites.covers(pkg)
			}
		}
	}
	held := sitesOf(q.held)
	return slices.DeleteFunc(slices.Clone(q.catalog.Sites), func(site *rewrite.Site) bool {
		return site.Hazard == nil || !built[site.Position.Filename] || site.Common && !st.common ||
			!q.factors.admit(site.Hazard) || slices.Contains(held, site)
	}), nil
}

// buildPinsAt returns the suspects of a stage that are pinned by building differently.
func (q *inquiry) buildPinsAt(ctx context.Context, st stage) ([]suspect, error) {
	var pins []suspect
	var err error
	add := func(more []suspect, failure error) {
		if pins = append(pins, more...); err == nil {
			err = failure
		}
	}
	if plain := q.bench(q.other, nil); q.factors.build {
		add(plain.parts(ctx, flagPin{flag: fusing, depth: q.shallowest(ctx, st.fusing)}))
		if st.common && !q.factors.arch {
			add(plain.parts(ctx, flagPin{flag: stackSlices, depth: q.shallowest(ctx, st.fusing)}))
		}
	}
	if st.swaps {
		add(q.swaps(ctx))
	}
	if st.tags && q.factors.anything {
		add(q.portableTags(ctx))
	}
	return slices.DeleteFunc(pins, func(p suspect) bool { return slices.Contains(q.held, p) }), err
}

// shallowest returns the least depth that covers what d does, so that equal pins compare equal.
func (q *inquiry) shallowest(ctx context.Context, d depth) depth {
	listed, _ := q.packages(ctx, q.other.Cell) // sitesAt has reported any error
	least := ownCode
	for _, pkg := range listed {
		for d.covers(pkg) && !least.covers(pkg) {
			least++
		}
	}
	return least
}
