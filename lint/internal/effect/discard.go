package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
)

// discarded reports whether a change is to memory that ends with the early return.
func (w *walker) discarded(a Access) bool {
	if _, returns := w.loop.exits[0].at.(*ast.ReturnStmt); !returns || a.target == nil || w.FuncAt(w.loop.Node) != nil {
		return false
	}
	v := w.outermost(a.target)
	if !w.endsWithReturn(v) {
		return false
	}
	return !indirect(a.Place.Steps) || w.startsEmpty(v) && !w.published(v, map[*types.Var]bool{}) && !w.borrowed(v, a.Place.Steps)
}

// outermost returns the variable of which e is a part, or nil.
func (a *Analysis) outermost(e ast.Expr) *types.Var {
	for a.Holder(e) != nil && a.Holder(e).IsField() {
		e = base(e)
	}
	return a.Holder(e)
}

// endsWithReturn reports whether v, which may be nil, belongs to the loop's function and no deferred literal sees it.
func (w *walker) endsWithReturn(v *types.Var) bool {
	return v != nil && v.Kind() == types.LocalVar && code.Within(v.Pos(), w.Enclosing(w.loop.Node).Node) &&
		!slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
			literal := w.Enclosing(use).Node
			call, _, _ := w.Parent(literal)
			return !code.Within(v.Pos(), literal) && w.isDeferred(call) && !w.OnlyLogged(use)
		})
}

func (a *Analysis) isDeferred(call ast.Node) bool {
	if _, ok := call.(*ast.CallExpr); !ok {
		return false
	}
	_, role, _ := a.Parent(call)
	return role == edge.DeferStmt_Call
}

// published reports whether, before the loop ends, v is assigned to something that outlives the function.
func (w *walker) published(v *types.Var, seen map[*types.Var]bool) bool {
	seen[v] = true
	return slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
		parent, _, _ := w.Parent(use)
		if call, name := w.Call(parent); name == "append" && !call.Ellipsis.IsValid() {
			use = call
		}
		target := w.Destination(use)
		if target == nil || use.Pos() > w.loop.Node.End() {
			return false
		}
		holder := w.outermost(target)
		switch {
		case holder == nil, seen[holder], holder.Kind() == types.ResultVar:
			return false
		case holder.Kind() != types.LocalVar:
			return true
		}
		return w.Var(target) != holder && w.isBorrower(holder) || w.published(holder, seen)
	})
}

// borrowed reports whether a path from v leads into memory that v, or the field on the way, was handed.
func (w *walker) borrowed(v *types.Var, path []Step) bool {
	i := slices.IndexFunc(path, func(s Step) bool { return s.Kind == Field })
	if i < 0 || !indirect(path[i:]) {
		return w.isBorrower(v)
	}
	return w.isBorrower(v) || slices.ContainsFunc(w.Stores(w.field(v, path[i].Name)), func(s code.Store) bool {
		ofV := code.Within(s.At.Pos(), w.Stores(v)[0].Value) || s.Target != nil && w.outermost(s.Target) == v
		return ofV && w.hands(s)
	})
}

func (w *walker) isBorrower(v *types.Var) bool { return slices.ContainsFunc(w.Stores(v), w.hands) }

// hands reports whether a store is of memory that was there before the function began.
func (w *walker) hands(s code.Store) bool {
	if s.Op != token.ASSIGN || s.Element() {
		return false
	}
	source := w.outermost(unaddressed(w.Resolve(s.Value)))
	return source != nil && (!w.startsEmpty(source) || !w.endsWithReturn(source))
}
