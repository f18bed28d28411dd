package merge

import (
	"cmp"
	"math"
	"slices"

	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/plan"
	"github.com/sametick/sametick/detcheck/internal/result"
)

// Failure is a scenario's first seed that diverged, with all that is needed to look into it.
type Failure struct {
	plan.Batch
	// Sides has every run, the reference first.
	Sides []Side
	// Groups belong to the divergence's groups, one to one.
	Groups [][]Side

	runToRun bool
}

func newFailure(batch plan.Batch, sides []Side) Failure {
	f := Failure{Batch: batch, Sides: sides}
	for _, side := range worstByLabel(sides) {
		if side.Row.Status != result.Diverged {
			continue
		}
		i := slices.IndexFunc(f.Groups, func(group []Side) bool { return group[0].Outcome.Trace.Digest == side.Outcome.Trace.Digest })
		if i < 0 {
			f.Groups = append(f.Groups, []Side{side})
		} else {
			f.Groups[i] = append(f.Groups[i], side)
		}
	}

	reference := sides[0]
	repeats := func(s Side) bool {
		return s.Row.Name == cell.Repeat && s.Row.Machine == reference.Row.Machine && reference.Row.Name == reference.Host.Arch
	}
	rank := func(group []Side) uint64 {
		switch d := group[0].Difference; {
		case slices.ContainsFunc(group, repeats):
			return 0
		case d == nil:
			return math.MaxUint64
		default:
			return 1 + d.Index
		}
	}
	slices.SortStableFunc(f.Groups, func(a, b []Side) int { return cmp.Compare(rank(a), rank(b)) })
	f.runToRun = rank(f.Groups[0]) == 0
	return f
}

func (f Failure) divergence(p *plan.Plan) result.Divergence {
	reference := f.Sides[0]
	d := result.Divergence{
		Scenario: f.Scenario.Name, Seed: f.Seed, Reference: reference.Row.Label(), Agreeing: []string{},
		RunToRun: f.runToRun, ByLine: reference.Row.ByLine,
	}
	for _, side := range worstByLabel(f.Sides)[1:] {
		if side.Row.Status == result.Same {
			d.Agreeing = append(d.Agreeing, side.Row.Label())
		}
	}

	var cells []string
	for _, sides := range f.Groups {
		var group result.Group
		for _, side := range sides {
			group.Cells = append(group.Cells, side.Row.Label())
		}
		if diff := sides[0].Difference; diff != nil {
			group.Tick, group.ReferenceLine, group.CellLine = &diff.Tick, diff.A, diff.B
		}
		d.Groups = append(d.Groups, group)
		name := sides[0].Row.Name
		if name == Baseline { // which is compared whatever the cells
			name = cell.Plain
		}
		if !slices.Contains(cells, name) {
			cells = append(cells, name)
		}
	}
	if f.runToRun {
		cells = []string{cell.Repeat}
	}
	d.Reproduce = p.Command(plan.Rerun{Scenario: f.Scenario, Seed: f.Seed, Cells: cells})
	return d
}
