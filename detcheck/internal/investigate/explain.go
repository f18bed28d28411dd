package investigate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/explain"
	"github.com/sametick/sametick/detcheck/internal/merge"
	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/detcheck/internal/run"
	"github.com/sametick/sametick/detcheck/internal/scenario"
)

// explain searches with one cell of each group that can run here.
func (v *Investigator) explain(ctx context.Context, f merge.Failure) ([]result.Cause, error) {
	in := v.input(f.Scenario)
	var err, skipped error
	if in.Reference, err = v.side(ctx, f, f.Sides[:1]); err != nil {
		return nil, err
	}
	for _, group := range f.Groups {
		group = slices.DeleteFunc(slices.Clone(group), func(s merge.Side) bool { return s.Row.Name == merge.Baseline })
		if i := slices.IndexFunc(group, func(s merge.Side) bool { return s.Outcome.Ending == run.Raced }); i >= 0 && in.Race == nil {
			in.Race = &explain.Side{Outcome: group[i].Outcome, Labels: []string{group[i].Row.Label()}}
		}
		group = slices.DeleteFunc(group, func(s merge.Side) bool { return s.Difference == nil && s.Outcome.Ending == run.Raced })
		if len(group) == 0 {
			continue
		}
		if side, err := v.side(ctx, f, group); err == nil {
			in.Others = append(in.Others, side)
		} else {
			skipped = cmp.Or(skipped, err)
		}
	}

	ctx, cancel := context.WithTimeoutCause(ctx, v.Timeout, fmt.Errorf("it reached --explain-timeout %v", v.Timeout))
	defer cancel()
	causes, err := explain.Search(ctx, in)
	if len(causes) == 0 {
		err = cmp.Or(err, skipped)
	}
	return causes, err
}

func (v *Investigator) input(s scenario.Scenario) explain.Input {
	return explain.Input{
		Builder: v.Pool.Builder, Scenario: s, Folder: v.Pool.NewFolder(), Jobs: v.Pool.Size, MaxBytes: v.Pool.MaxBytes, Progress: v.Progress,
	}
}

// side stands for a group by the first of its cells that can run here.
// The wasm runner comes last, since it compiles each new binary for seconds.
func (v *Investigator) side(ctx context.Context, f merge.Failure, group []merge.Side) (_ explain.Side, failure error) {
	candidates := slices.Clone(group)
	if i := slices.IndexFunc(group, func(s merge.Side) bool { return s.Row.Name == "wasip1" }); i >= 0 {
		candidates = append(slices.Delete(candidates, i, i+1), group[i])
	}
	for _, s := range candidates {
		request, err := v.request(ctx, f, s)
		if failure = cmp.Or(failure, err); err != nil {
			continue
		}
		side := explain.Side{Cell: request.Cell, Outcome: s.Outcome, Labels: []string{s.Row.Label()}}
		for _, other := range group {
			if !slices.Contains(side.Labels, other.Row.Label()) {
				side.Labels = append(side.Labels, other.Row.Label())
			}
		}
		return side, nil
	}
	return explain.Side{}, failure
}

// Warnings returns the hazards that a cell which could not run might have shown.
// Being no part of the verdict, they are left out if they cannot be found.
func (v *Investigator) Warnings(ctx context.Context, r *result.Result) []result.Cause {
	const fusing = "arm64"
	ctx, cancel := context.WithTimeout(ctx, v.Timeout)
	defer cancel()
	c := cell.Lookup(fusing, v.Pool.Builder.Host.Platform, nil)[0]
	var warnings []result.Cause
	compiled := map[string]bool{}
	for _, s := range v.Plan.Scenarios {
		skipped := slices.ContainsFunc(r.Cells, func(row result.Cell) bool {
			return row.Scenario == s.Name && row.Name == fusing && row.Status == result.Skipped
		})
		referenceRan := slices.ContainsFunc(r.Cells, func(row result.Cell) bool {
			return row.Scenario == s.Name && row.Reference && row.Status != result.Error
		})
		if !skipped || !referenceRan || compiled[build.Key(s, c)] {
			continue
		}
		compiled[build.Key(s, c)] = true
		v.Progress(fmt.Sprintf("compiling %s for %s, to see what it would fuse", s.Name, fusing))
		in := v.input(s)
		in.Reference = explain.Side{Cell: c, Labels: []string{fusing}}
		found, _ := explain.FusedSites(ctx, in)
		warnings = append(warnings, found...)
	}
	return warnings
}

// Rank puts proven causes first, and otherwise keeps their order.
func Rank(causes []result.Cause) { explain.Rank(causes) }
