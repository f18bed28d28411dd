package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/detcheck/internal/result"
)

// FusedSites compiles the program as in.Reference, a cell that need not be able to run, and
// returns a warning of the lines of the user's own code that it fuses, if there are any.
func FusedSites(ctx context.Context, in Input) ([]result.Cause, error) {
	l, err := openLab(ctx, in)
	if err != nil {
		return nil, err
	}
	defer l.close()
	c := in.Reference.Cell
	matches, err := l.matches(ctx, c, nil, flagPin{flag: fusing, depth: ownCode})
	var lines []program.Place
	for _, m := range matches {
		if l.program.Owns(m.place().File) {
			lines = append(lines, m.place().OnLine())
		}
	}
	if len(lines) == 0 {
		return nil, err
	}
	slices.SortFunc(lines, program.Place.Compare)
	lines = slices.Compact(lines)

	warning := result.Cause{
		Kind: result.FMA, Site: l.program.Site(lines[0]), SiteCount: len(lines), Scenario: in.Scenario.Name, Cells: in.Reference.Labels,
		Why:      sentence(fusing.subject + " " + fusing.hazard.Effect),
		Evidence: fmt.Sprintf("The compiler fuses here for %s, which could not run to show whether that changes the result.", c.Name),
		Fix:      fusing.hazard.Fix,
	}
	for _, line := range lines[1:min(len(lines), 1+maxRelated)] {
		warning.Related = append(warning.Related, l.program.Site(line))
	}
	return []result.Cause{warning}, nil
}
