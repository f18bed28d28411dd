package effect

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// classify gives the store target = source its manner.
func (w *walker) classify(a *Access, target, source ast.Expr) {
	t := w.TypeOf(target)
	cut, _ := ast.Unparen(source).(*ast.SliceExpr)
	call, name := w.Call(source)
	switch {
	case name == "append" && w.isEmptied(call.Args[0]):
		a.Manner, a.Uses = Resets, a.Uses.possible() // a buffer that is used again
	case w.Types[source].IsNil() || cut != nil && (w.Fixed(cut.High) || cut.Low == nil && cut.High != nil && !w.derives(cut.High, target, map[*types.Var]bool{})):
		a.Manner = Resets
	case t == nil || !w.derives(source, target, map[*types.Var]bool{}):
	case cut != nil || isText(t) || hazard.IsBasic(t, types.IsNumeric) && (w.Converted(source) != nil || call == nil || w.Callee(call) == nil || w.FuncOf(call.Fun) != nil):
		a.Manner = Steps
	case name == "append" || call != nil && hazard.Is[*types.Slice](t) && w.extends(call):
		a.Manner, a.list = Appends, w.Holder(target)
	case call != nil && !code.IsError(t):
		// total = total.Add(x) may well commute. Only another look at total is evidence.
		if a.Uses = a.Uses.possible(); !hazard.Is[*types.Slice](t) && !hazard.Is[*types.Map](t) {
			a.Manner = Steps
		}
		for _, list := range [][]Access{w.accesses, w.details} {
			for i, read := range list {
				if read.Op == Read && read.node != nil && code.Within(read.node.Pos(), source) {
					list[i].Doubt = incredible
				}
			}
		}
	}
}

// isEmptied recognises s[:0].
func (w *walker) isEmptied(e ast.Expr) bool {
	cut, ok := ast.Unparen(e).(*ast.SliceExpr)
	if !ok {
		return false
	}
	end, constant := w.Number(cut.High)
	return constant && end == 0
}

// extends reports whether a callee does nothing but return one of its operands, perhaps appended to.
func (w *walker) extends(call *ast.CallExpr) bool {
	s := w.Summary(w.Callee(call))
	return s != nil && s.Result.Place.Root.Kind == Input && !slices.ContainsFunc(s.Accesses, Access.changes)
}

// derives reports whether e is computed from target, perhaps by way of local variables.
func (w *walker) derives(e, target ast.Expr, seen map[*types.Var]bool) bool {
	for n := range ast.Preorder(e) {
		part, _ := n.(ast.Expr)
		if part != nil && w.Same(part, target) {
			return true
		}
		if v := w.local(part); v != nil && !seen[v] {
			seen[v] = true
			if slices.ContainsFunc(w.Stores(v), func(s code.Store) bool { return s.Value != nil && w.derives(s.Value, target, seen) }) {
				return true
			}
		}
	}
	return false
}

func isText(t types.Type) bool {
	return hazard.IsBasic(t, types.IsString) || types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte]))
}
