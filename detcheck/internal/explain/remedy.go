package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/explain/bisect"
	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/internal/hazard"
)

// remedy looks for build flags that end a divergence whose cause lies in a dependency, and
// tries them on the program as it is, with no pins but in the user's own code. It returns "" if none work.
func (v *conviction) remedy(ctx context.Context) (string, error) {
	var own, foreign []suspect
	for _, s := range slices.Concat(v.held, v.guilty) {
		if module := v.moduleOf(s); module != nil && module.Own {
			own = append(own, s)
		} else {
			foreign = append(foreign, s)
		}
	}
	if !v.proven || !v.exact || !slices.ContainsFunc(v.guilty, func(s suspect) bool { return slices.Contains(foreign, s) }) {
		return "", nil
	}
	v.progress("verifying a remedy")
	candidates, err := v.remedies(ctx, foreign)
	if err != nil {
		return "", err
	}
	for _, pinned := range slices.CompactFunc([][]suspect{nil, own}, slices.Equal) {
		for _, flags := range candidates {
			agrees := func(side Side) (bool, error) {
				trial, err := v.bench(side, sitesOf(pinned)).trial(ctx, slices.Concat(pinned, flags))
				return trial.Reach == bisect.Whole, err
			}
			if works, err := agrees(v.other); err != nil {
				return "", err
			} else if works {
				return v.recommend(flags, len(pinned) > 0, agrees)
			}
		}
	}
	return "", nil
}

func (l *lab) moduleOf(s suspect) *program.Module {
	switch p := s.(type) {
	case sitePin:
		return l.program.PackageOf(p.Position.Filename).Module
	case flagPin:
		return p.module
	case swapPin:
		return p.portable.Module
	}
	return nil
}

// remedies returns sets of build flags that could stand in for pins, the smallest first.
func (v *conviction) remedies(ctx context.Context, pins []suspect) ([][]suspect, error) {
	var flags, inlined []suspect
	needsTag := false
	for _, s := range pins {
		if p, ok := s.(flagPin); ok {
			// Inlined and generic code is compiled in the package that uses it.
			off := func(m *program.Module) []suspect {
				return []suspect{buildFlag(gcflag(m.Path+"/...", p.flag.name+"=qn"))}
			}
			flags = union(flags, off(p.module))
			for _, m := range v.program.Modules() {
				inlined = union(inlined, off(m))
			}
		} else if p, ok := s.(sitePin); ok && p.Kind == hazard.KindMathLib {
			flags = union(flags, []suspect{buildFlag(gcflag("math/...", fusing.name+"=qn"))})
		} else {
			needsTag = true
		}
	}
	candidates := slices.CompactFunc([][]suspect{flags, union(flags, inlined)}, slices.Equal)
	if !needsTag {
		return candidates, nil
	}
	tags, err := v.portableTags(ctx)
	var tagged [][]suspect
	for _, tag := range tags {
		tagged = append(tagged, append(slices.Clone(candidates[len(candidates)-1]), tag))
	}
	return tagged, err
}

// recommend words a remedy, and tries it on the other cells that diverged.
func (v *conviction) recommend(flags []suspect, withOwnFixes bool, agrees func(Side) (bool, error)) (string, error) {
	var cured, left []string
	var err error
	for _, side := range v.Others {
		works := slices.Equal(side.Labels, v.other.Labels)
		if !works && err == nil {
			works, err = agrees(side)
		}
		if works {
			cured = append(cured, side.Labels[0])
		} else if err == nil {
			left = append(left, side.Labels[0])
		}
	}
	text := "build every peer with " + strings.Join(setupOf(flags).flags, " ")
	if withOwnFixes {
		text += ", and fix your own lines"
	}
	text += fmt.Sprintf("\nVerified: all %s then match on %s.", v.span(v.experiment.length), strings.Join(cured, ", "))
	if len(left) > 0 {
		text += " That is not enough for " + strings.Join(left, ", ") + "."
	}
	return text, err
}
