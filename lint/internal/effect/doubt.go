package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// Doubt measures how much must go right, in the functions that a loop calls,
// for an access to happen in two iterations and to matter.
type Doubt int

const (
	conditional Doubt = 1
	locked      Doubt = 2 // code that takes a lock is written for calls in any order
	remote      Doubt = 2 // a dependency's inner state, or another package's variable
	incredible  Doubt = 12
)

// credible reports whether an access is near enough to count as evidence.
// A draw changes every later one, while an overwritten field is often scratch.
func (a Access) credible() bool {
	switch {
	case a.Manner == Draws || a.Manner == Resets:
		return a.Doubt < incredible
	case a.Manner == Steps && a.Op == Set && a.Place.indexed():
		return a.Doubt <= conditional
	case a.Manner == Otherwise && a.changes(), a.Manner == Steps && a.Op == Set, a.Manner == Appends:
		return a.Doubt <= 2*conditional
	}
	return a.Doubt <= 3*conditional
}

// weigh settles the doubt and the manner of a function's accesses, now that all are known.
func (w *walker) weigh(f *code.Func) {
	generator, locks := w.generates(f), w.locks(f)
	for _, list := range [][]Access{w.accesses, w.details} {
		var sums []Access
		for i, a := range list {
			if a.Op == Fold {
				sums = append(sums, a)
			}
			switch {
			case a.Place.Root.local(), a.Op == Read && w.gauges(a, sums):
				list[i].Doubt = incredible
			case generator && a.Manner == Steps:
				list[i].Manner = Draws
			case locks && a.Manner == Draws:
				list[i].Doubt += 4 * locked
			case locks:
				list[i].Doubt += locked
			}
		}
	}
}

// generates reports whether a function does nothing but step some state of its own and return a number from it.
func (w *walker) generates(f *code.Func) bool {
	results := f.Signature.Results()
	if results.Len() != 1 || !hazard.IsBasic(results.At(0).Type(), types.IsNumeric) {
		return false
	}
	return !slices.ContainsFunc(w.accesses, func(a Access) bool {
		foreign := a.Uses&^input(max(a.Place.Root.Input-1, 0)) > anyInput
		return a.changes() && (a.Op != Set && a.Op != Fold || a.Doubt > 0 || foreign || a.Place.indexed() ||
			!slices.ContainsFunc(w.accesses, func(b Access) bool { return b.Op == Read && b.Place.equal(a.Place) }))
	})
}

// gauges reports whether a function reads a sum that it has just changed, to check or publish it.
// Only a count that goes up by one and is not compared is taken for a serial number.
func (w *walker) gauges(read Access, sums []Access) bool {
	return slices.ContainsFunc(sums, func(a Access) bool {
		if !a.Place.equal(read.Place) {
			return false
		}
		step, _ := a.node.(*ast.IncDecStmt)
		parent, _, _ := w.Parent(read.node)
		return step == nil || step.Tok != token.INC || isComparison(parent)
	})
}

func (a *Analysis) listShows(access Access) bool {
	return access.Manner != Appends || access.list == nil || access.list.Pkg() != a.Pkg || a.Shows(access.list)
}

var synchronizers = names(`sync.*Lock sync/atomic.Add* sync/atomic.*.Add`)

// locks reports whether a function itself takes a lock or makes an atomic change.
func (a *Analysis) locks(f *code.Func) bool {
	for n := range ast.Preorder(f.Body) {
		if _, name := a.Call(n); synchronizers.has(name) {
			return true
		}
	}
	return false
}

// branch notes that what follows runs only sometimes. A loop's own tests are taken to go both ways.
func (w *walker) branch() {
	if !w.inLoop {
		w.doubt += conditional
	}
}

func (w *walker) doubting(doubt bool) (restore func()) {
	outer := w.doubt
	if doubt {
		w.doubt = incredible
	}
	return func() { w.doubt = outer }
}

// telling picks the accesses that are most likely to show that an order escapes:
// the changes that depend on what came before, the reads that see them, and then the rest.
func telling(accesses []Access) (list []Access) {
	for _, wanted := range []func(Access) bool{
		func(a Access) bool { return a.Manner != Otherwise },
		func(a Access) bool {
			return a.Op == Read && slices.ContainsFunc(list, func(b Access) bool { return b.Manner == Steps && a.Place.equal(b.Place) })
		},
		func(a Access) bool {
			return a.Op == Set && a.Place.own() >= 0 || a.Op == Write && len(a.Place.Steps) == 1
		},
		func(a Access) bool { return a.Op == Read },
	} {
		for _, a := range accesses {
			if len(list) < maxAccesses && a.credible() && a.Place.Root.Kind != Unknown && wanted(a) {
				list = include(list, a)
			}
		}
	}
	return list
}

// Export returns what other packages should know of fn, or nil if that is nothing.
// The workings of a released dependency, such as a cache, say little about what its users see, and its variables nothing.
func (a *Analysis) Export(fn *types.Func, released bool) *Summary {
	s := a.Summary(fn)
	if s == nil || s.Opaque() && s.Details == nil {
		return nil
	}
	s = s.doubting(func(access Access) Doubt {
		switch {
		case access.credible() && !a.listShows(access), released && access.Place.Root.Kind == Variable:
			return incredible
		case released || access.Place.Root.Kind == Variable:
			return remote
		}
		return 0
	})
	if released {
		s.Result.Fails = 0
	}
	return s
}

// doubting returns a copy of s with more doubt.
func (s *Summary) doubting(more func(Access) Doubt) *Summary {
	doubted := &Summary{slices.Clone(s.Accesses), slices.Clone(s.Details), s.Result}
	for _, list := range [][]Access{doubted.Accesses, doubted.Details} {
		for i, a := range list {
			list[i].Doubt = min(a.Doubt+more(a), incredible)
		}
	}
	return doubted
}
