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

// unfusedMath is the build flag that makes the standard library's portable math agree.
var unfusedMath = buildFlag(gcflag("math/...", fusing.name+"=qn"))

// portableMath has the settings that make an architecture use that, instead of its assembly.
var portableMath = map[string]string{"s390x": "GODEBUG=cpu.vx=off"}

// A remedy is a set of build flags, and the guilty that stay pinned since it does not stand in for them.
type remedy struct{ flags, kept []suspect }

// setting returns what a side must also have in its environment, if anything.
func (r remedy) setting(side Side) string {
	if !slices.Contains(r.flags, suspect(unfusedMath)) {
		return ""
	}
	return portableMath[side.Cell.Arch]
}

func (l *lab) cures(ctx context.Context, r remedy, side Side) (bool, error) {
	b := l.bench(side, sitesOf(r.kept))
	for i, side := range b.sides {
		if setting := r.setting(side); setting != "" {
			b.sides[i].Cell.Env = append(slices.Clip(side.Cell.Env), setting)
		}
	}
	trial, err := b.trial(ctx, slices.Concat(r.kept, r.flags))
	return trial.Reach == bisect.Whole, err
}

// A testedRemedy has been tried on the sides that diverged.
type testedRemedy struct {
	remedy
	cured, left []Side
}

func (s *search) chancyPins() (pins []suspect) {
	for _, v := range s.chancy {
		pins = append(pins, v.guilty...)
	}
	return pins
}

// needRemedy splits all that is guilty into what needs a fix of its own and what build flags
// may cure, if this conviction calls for a remedy.
func (v *conviction) needRemedy() (kept, foreign []suspect) {
	for _, s := range slices.Concat(v.held, v.guilty) {
		if v.owns(s) || slices.Contains(v.chancyPins(), s) {
			kept = append(kept, s)
		} else {
			foreign = append(foreign, s)
		}
	}
	if !v.proven || !v.exact || !slices.ContainsFunc(v.guilty, func(s suspect) bool { return slices.Contains(foreign, s) }) {
		return nil, nil
	}
	return kept, foreign
}

// findRemedy looks for build flags that stand in for the pins in dependencies, and tries them on
// the program with as few of the kept pins as will do. It returns nil if none work.
func (q *inquiry) findRemedy(ctx context.Context, kept, foreign []suspect) (*testedRemedy, error) {
	candidates, err := q.remedies(ctx, foreign)
	if err != nil {
		return nil, err
	}
	// What strikes by chance is always pinned: a trial without it could agree by luck.
	for _, pinned := range slices.CompactFunc([][]suspect{q.chancyPins(), kept}, slices.Equal) {
		for _, flags := range candidates {
			r := remedy{flags, pinned}
			if works, err := q.cures(ctx, r, q.other); err != nil {
				return nil, err
			} else if !works {
				continue
			}
			cured, left, err := q.sift(q.Others, func(side Side) (bool, error) {
				if side.name() == q.other.name() {
					return true, nil
				}
				return q.cures(ctx, r, side)
			})
			return &testedRemedy{r, cured, left}, err
		}
	}
	return nil, nil
}

func (l *lab) owns(s suspect) bool {
	module := l.moduleOf(s)
	return module != nil && module.Own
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
func (q *inquiry) remedies(ctx context.Context, pins []suspect) ([][]suspect, error) {
	var flags, inlined []suspect
	needsTag := false
	for _, s := range pins {
		if p, ok := s.(flagPin); ok {
			// Inlined and generic code is compiled in the package that uses it.
			off := func(m *program.Module) []suspect {
				return []suspect{buildFlag(gcflag(m.Path+"/...", p.flag.name+"=qn"))}
			}
			flags = union(flags, off(p.module))
			for _, m := range q.program.Modules() {
				inlined = union(inlined, off(m))
			}
		} else if p, ok := s.(sitePin); ok && p.Kind == hazard.KindMathLib {
			flags = union(flags, []suspect{unfusedMath})
		} else {
			needsTag = true
		}
	}
	candidates := slices.CompactFunc([][]suspect{flags, union(flags, inlined)}, slices.Equal)
	if !needsTag {
		return candidates, nil
	}
	tags, err := q.portableTags(ctx)
	var tagged [][]suspect
	for _, tag := range tags {
		tagged = append(tagged, append(slices.Clone(candidates[len(candidates)-1]), tag))
	}
	return tagged, err
}

// recommend makes a remedy the fix of all that it stands in for, which includes the causes of earlier convictions.
func (v *conviction) recommend(r *testedRemedy) {
	var settings []string
	for _, side := range append([]Side{v.Reference}, r.cured...) {
		if setting := r.setting(side); setting != "" {
			settings = union(settings, []string{fmt.Sprintf(", and run it on %s with %s", side.Cell.Arch, setting)})
		}
	}
	text := "build every peer with " + strings.Join(setupOf(r.flags).flags, " ") + strings.Join(settings, "")
	if slices.ContainsFunc(r.kept, func(s suspect) bool { return !v.owns(s) }) {
		text += ", and fix the other causes"
	} else if len(r.kept) > 0 {
		text += ", and fix your own lines"
	}
	text += fmt.Sprintf("\nVerified: all %s then match on %s.", v.span(v.experiment.length), strings.Join(names(r.cured), ", "))
	if len(r.left) > 0 {
		text += " That is not enough for " + strings.Join(names(r.left), ", ") + "."
	}
	for i, c := range v.causes {
		byChance := slices.ContainsFunc(v.chancy, func(earlier *conviction) bool { return slices.Contains(earlier.reported, c.Site) })
		if c.Module != "" && (c.Proven || c.Partial) && !byChance {
			v.causes[i].Fix = text
		}
	}
	// The user's lines were pinned by the module, and another side may need more of them than were named.
	if v.remedied = nil; len(r.kept) == 0 {
		v.remedied = names(r.cured)
	}
}
