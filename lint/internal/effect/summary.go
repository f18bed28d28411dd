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
	// Shows reports whether the order of a slice that is kept in v evidently matters.
	Shows func(v *types.Var) bool

	imported          func(*types.Func) *Summary
	summaries         map[*types.Func]*Summary
	implementations   map[types.Type][]types.Type // of each interface
	concreteTypes     func() []concreteType
	owners, borrowers map[*types.Var]bool
	copied            func() map[*types.TypeName]bool
	concurrent        func() bool
	done              []*types.Func          // in order of completion
	guesses           map[*types.Func]*guess // for each function in progress
}

// New returns an analysis that asks imported about other packages' functions.
func New(pkg *code.Package, formulas *formula.Translator, imported func(*types.Func) *Summary) *Analysis {
	return &Analysis{
		Package: pkg, Formulas: formulas, imported: imported, summaries: map[*types.Func]*Summary{},
		implementations: map[types.Type][]types.Type{}, guesses: map[*types.Func]*guess{},
		concreteTypes: sync.OnceValue(func() []concreteType { return concreteTypes(pkg.Pkg) }),
		owners:        map[*types.Var]bool{}, borrowers: map[*types.Var]bool{},
		concurrent: sync.OnceValue(func() bool { return startsGoroutines(pkg) }),
		copied:     sync.OnceValue(func() map[*types.TypeName]bool { return copiedTypes(pkg) }),
	}
}

// maxAccesses bounds each list in a summary. A function with more is taken to do anything.
const maxAccesses = 48

// Summary returns what fn does, or nil if nothing is known of it.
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
	if !summary.Opaque() {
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
	for pass := 1; ; pass++ {
		summary := a.summarize(f)
		if !g.used || !summary.Opaque() && g.covers(summary) {
			return summary
		}
		for _, callee := range a.done[first:] {
			delete(a.summaries, callee)
		}
		a.done = a.done[:first]
		if summary.Opaque() {
			return summary
		}
		if pass == maxPasses {
			return summary.giveUp(append(summary.Accesses, summary.Details...))
		}
		g.accesses = summary.Accesses
	}
}

func (g *guess) covers(s *Summary) bool {
	return !slices.ContainsFunc(s.Accesses, Access.changes) ||
		!slices.ContainsFunc(s.Accesses, func(a Access) bool { return !slices.ContainsFunc(g.accesses, a.equal) })
}

func (a *Analysis) summarize(f *code.Func) *Summary {
	w := a.newWalker(f.Node)
	for i, v := range f.Inputs() {
		root := Root{Kind: Input, Input: i + 1}
		w.bind(v, Value{Place: Place{Root: root}, Uses: input(i), Key: Key{Input: i + 1}})
	}
	w.block(f.Body.List)
	w.weigh(f)
	summary, all, details := &Summary{Result: merge(w.results)}, slices.Concat(w.accesses, w.details), w.details
	for _, access := range w.accesses {
		if access.opaque() {
			return summary.giveUp(all)
		}
		if summary.Accesses = include(summary.Accesses, access); len(summary.Accesses) > maxAccesses {
			if details = all; !summary.coarsen() {
				return summary.giveUp(all)
			}
		}
	}
	summary.Details = telling(details)
	return summary
}

// include adds an access to a summary's list, as callers see it.
func include(list []Access, found Access) []Access {
	a := Access{Op: found.Op, Place: found.Place, Text: found.Text, Uses: found.Uses, Manner: found.Manner, Doubt: found.Doubt, list: found.list}
	if a.Op == Append {
		a.Op = Write // no caller can see whether it gets sorted
	}
	i := slices.IndexFunc(list, func(b Access) bool { return a.equal(b) && (a.Manner == Resets) == (b.Manner == Resets) })
	if i < 0 {
		return append(list, a)
	}
	if known := &list[i]; a.Doubt < known.Doubt {
		*known = a
	} else if a.Doubt == known.Doubt {
		known.Uses, known.Manner = known.Uses|a.Uses, max(known.Manner, a.Manner)
	}
	return list
}

// giveUp makes s the summary of a function that may do anything, and does these things.
func (s *Summary) giveUp(accesses []Access) *Summary {
	s.Accesses, s.Details = []Access{{Op: Write, Place: anywhere}}, telling(accesses)
	s.Result = Value{Place: anywhere, Uses: anyInput | s.Result.Uses, Fails: s.Result.Fails}
	return s
}

// Opaque reports whether a function with this summary, which may be nil, may do anything.
func (s *Summary) Opaque() bool { return s == nil || len(s.Accesses) > 0 && s.Accesses[0].opaque() }

// onlyReads reports whether a function with this summary, which may be nil, is known to change nothing.
func (s *Summary) onlyReads() bool {
	return s != nil && !slices.ContainsFunc(s.Accesses, func(a Access) bool { return a.Op >= Query })
}

func (a Access) equal(b Access) bool {
	return a.Op == b.Op && a.Text == b.Text && (a.Op == Write || a.Op == Read || a.Uses.possible() == b.Uses.possible()) && a.Place.equal(b.Place)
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
	return s.Opaque() || field == nil || slices.ContainsFunc(s.Accesses, func(a Access) bool {
		return a.Op == Survey && !a.logs() && a.Place.Root != setUpRoot || slices.ContainsFunc(a.Place.Steps, func(step Step) bool { return step.Name == field.Name() })
	})
}

// MayStoreIn reports whether a function with this summary, which may be nil, can store an entry in the map in a field.
func (s *Summary) MayStoreIn(field *types.Var) bool {
	return s.Opaque() || slices.ContainsFunc(s.Accesses, func(a Access) bool {
		return a.changes() && a.Place.last().picksSlot() && a.Place.container() == field.Name()
	})
}

// Changes reports whether a function with this summary, which may be nil, is known to change the items of input i.
func (s *Summary) Changes(i int) bool {
	return s != nil && slices.ContainsFunc(slices.Concat(s.Accesses, s.Details), func(a Access) bool {
		return a.changes() && a.Place.Root.Input == i+1 && len(a.Place.Steps) == 1
	})
}

// Streams reports whether a function with this summary, which may be nil,
// evidently appends or writes what is in input i somewhere, as it finds it.
func (s *Summary) Streams(i int) bool {
	return s != nil && !s.Changes(i) && slices.ContainsFunc(slices.Concat(s.Accesses, s.Details), func(a Access) bool {
		kept := Place{Root{Kind: Variable}, a.Place.Steps}.common() && a.Place.Root.Kind != Unknown
		return kept && a.Doubt <= conditional && a.Manner >= Appends && (a.Uses & input(i)).evident()
	})
}
