package effect

import (
	"go/types"
	"slices"
	"sync"

	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/formula"
)

// An Analysis finds the effects of one package's functions and loops.
type Analysis struct {
	*code.Package
	Formulas *formula.Translator

	imported        func(*types.Func) *Summary
	summaries       map[*types.Func]*Summary
	implementations map[types.Type][]types.Type // of each interface
	concreteTypes   func() []concreteType
	owners          map[*types.Var]bool
	copied          func() map[*types.TypeName]bool
	done            []*types.Func          // in order of completion
	guesses         map[*types.Func]*guess // for each function in progress
}

// New returns an analysis that asks imported about other packages' functions.
func New(pkg *code.Package, formulas *formula.Translator, imported func(*types.Func) *Summary) *Analysis {
	return &Analysis{
		Package: pkg, Formulas: formulas, imported: imported, summaries: map[*types.Func]*Summary{},
		implementations: map[types.Type][]types.Type{}, guesses: map[*types.Func]*guess{},
		concreteTypes: sync.OnceValue(func() []concreteType { return concreteTypes(pkg.Pkg) }),
		owners:        map[*types.Var]bool{}, copied: sync.OnceValue(func() map[*types.TypeName]bool { return copiedTypes(pkg) }),
	}
}

// maxAccesses bounds a summary. A function with more is given up on.
const maxAccesses = 48

// Summary returns what fn does, or nil if it may do anything.
func (a *Analysis) Summary(fn *types.Func) *Summary {
	if fn == nil {
		return nil
	}
	f := a.FuncAt(a.Decl(fn))
	if f == nil {
		return a.imported(fn)
	}
	if summary, known := a.summaries[fn]; known {
		return summary
	}
	if guess, inProgress := a.guesses[fn]; inProgress {
		guess.used = true
		return &Summary{Accesses: guess.accesses, Result: Value{Uses: anyInput}}
	}
	summary := a.settle(f)
	a.summaries[fn] = summary
	if summary != nil {
		a.done = append(a.done, fn)
	}
	return summary
}

// A guess is what a function is taken to do where it calls itself.
type guess struct {
	accesses []Access
	used     bool
}

// settle summarizes a function until what its recursive calls were taken to do is all that it does.
func (a *Analysis) settle(f *code.Func) *Summary {
	const maxPasses = 3
	g, first := &guess{}, len(a.done)
	a.guesses[f.Object] = g
	defer delete(a.guesses, f.Object)
	for range maxPasses {
		summary := a.summarize(f)
		if !g.used || summary != nil && g.covers(summary) {
			return summary
		}
		for _, callee := range a.done[first:] {
			delete(a.summaries, callee)
		}
		a.done = a.done[:first]
		if summary == nil {
			break
		}
		g.accesses = summary.Accesses
	}
	return nil
}

func (g *guess) covers(s *Summary) bool {
	return !slices.ContainsFunc(s.Accesses, Access.changes) ||
		!slices.ContainsFunc(s.Accesses, func(a Access) bool { return !slices.ContainsFunc(g.accesses, a.equal) })
}

func (a *Analysis) summarize(f *code.Func) *Summary {
	w := a.newWalker(f.Node)
	for i, input := range f.Inputs() {
		root := Root{Kind: Input, Input: i + 1}
		w.bind(input, Value{Place: Place{Root: root}, Uses: 1 << i, Key: Key{Input: i + 1}})
	}
	w.block(f.Body.List)
	summary := &Summary{Result: merge(w.results)}
	for _, found := range w.accesses {
		access := Access{Op: found.Op, Place: found.Place, Text: found.Text, Uses: found.Uses}
		if access.Op == Append {
			access.Op = Write // no caller can see whether it gets sorted
		}
		if access.changes() && access.Place.Root == anywhere.Root && len(access.Place.Steps) == 0 {
			return nil
		}
		if !slices.ContainsFunc(summary.Accesses, access.equal) {
			summary.Accesses = append(summary.Accesses, access)
		}
		if len(summary.Accesses) > maxAccesses && !summary.coarsen() {
			return nil
		}
	}
	return summary
}

func (a Access) equal(b Access) bool {
	return a.Op == b.Op && a.Text == b.Text && a.Uses == b.Uses &&
		a.Place.Root == b.Place.Root && slices.Equal(a.Place.Steps, b.Place.Steps)
}

// coarsen replaces the reads by one for each input, and reports whether that made room.
func (s *Summary) coarsen() bool {
	var kept []Access
	for _, a := range s.Accesses {
		if a.Op < Query {
			a = Access{Op: Survey, Place: Place{Root: a.Place.Root}}
		}
		if !slices.ContainsFunc(kept, a.equal) {
			kept = append(kept, a)
		}
	}
	s.Accesses = kept
	return len(kept) < maxAccesses
}

// MayUse reports whether a function with this summary, which may be nil, can get at a field.
func (s *Summary) MayUse(field *types.Var) bool {
	return s == nil || field == nil || slices.ContainsFunc(s.Accesses, func(a Access) bool {
		return a.Op == Survey && !a.logs() || slices.ContainsFunc(a.Place.Steps, func(step Step) bool { return step.Name == field.Name() })
	})
}
