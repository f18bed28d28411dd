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
	return !indirect(a.Place.Steps) || w.startsEmpty(v) && !w.published(v, map[*types.Var]bool{}) && !w.reachesOlderMemory(v, a.Place.Steps)
}

// outermost returns the variable of which e is a part, or nil.
func (a *Analysis) outermost(e ast.Expr) *types.Var {
	for a.Holder(e) != nil && a.Holder(e).IsField() {
		e = base(e)
	}
	return a.Holder(e)
}

// endsWithReturn reports whether v, which may be nil, belongs to the loop's function, and no deferred literal is sure to store it.
func (w *walker) endsWithReturn(v *types.Var) bool {
	return v != nil && v.Kind() == types.LocalVar && code.Within(v.Pos(), w.Enclosing(w.loop.Node).Node) &&
		!slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
			f := w.Enclosing(use)
			return !code.Within(v.Pos(), f.Node) && w.isDeferred(f) && slices.ContainsFunc(f.Body.List, func(stmt ast.Stmt) bool {
				assign, ok := stmt.(*ast.AssignStmt)
				return ok && assign.Tok != token.DEFINE && assign.TokPos < use.Pos() && use.Pos() < assign.End()
			})
		})
}

func (a *Analysis) isDeferred(literal *code.Func) bool {
	call, role, _ := a.Parent(literal.Node)
	if role == edge.CallExpr_Fun {
		_, role, _ = a.Parent(call)
	}
	return role == edge.DeferStmt_Call
}

// published reports whether, before the loop ends, v is stored in something that outlives the function.
func (w *walker) published(v *types.Var, seen map[*types.Var]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	return slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
		return use.Pos() < w.loop.Node.End() && !w.isDeferred(w.Enclosing(use)) && w.outlives(use, seen)
	})
}

// outlives reports whether the use of e stores it beyond the function.
func (w *walker) outlives(e ast.Expr, seen map[*types.Var]bool) bool {
	if target := w.Destination(e); target != nil {
		return w.lasts(target, seen)
	}
	parent, role, _ := w.Parent(e)
	call, name := w.Call(parent)
	switch {
	case role == edge.UnaryExpr_X, role == edge.KeyValueExpr_Value, role == edge.CompositeLit_Elts, name == "append" && !call.Ellipsis.IsValid():
		return w.outlives(parent.(ast.Expr), seen)
	case role != edge.CallExpr_Args:
		return false
	}
	summary, operands, i := w.Summary(w.Callee(call)), w.Operands(call), w.OperandIndex(call, e)
	return summary != nil && slices.ContainsFunc(summary.Accesses, func(a Access) bool {
		n := a.Place.Root.Input
		setter := a.Op == Set && a.Manner == Otherwise && a.Place.last().Kind == Field && i >= 0 && a.Uses == input(i)
		return setter && 0 < n && n <= len(operands) && n != i+1 && w.lasts(operands[n-1], seen)
	})
}

// lasts reports whether what is stored in a target, or in a part of it, outlives the function.
func (w *walker) lasts(target ast.Expr, seen map[*types.Var]bool) bool {
	switch holder := w.outermost(target); {
	case holder == nil, holder.Kind() == types.ResultVar:
		return false
	case holder.Kind() != types.LocalVar:
		return true
	default:
		return !seen[holder] && w.holdsOlderMemory(holder) || w.published(holder, seen)
	}
}

// reachesOlderMemory reports whether a path from v leads into memory that was there before the function began.
func (w *walker) reachesOlderMemory(v *types.Var, path []Step) bool {
	if w.holdsOlderMemory(v) {
		return true
	}
	if i := slices.IndexFunc(path, Step.picksSlot); i >= 0 && indirect(path[i+1:]) && w.isShallowCopy(v) {
		return true
	}
	i := slices.IndexFunc(path, func(s Step) bool { return s.Kind == Field })
	return i >= 0 && indirect(path[i:]) && slices.ContainsFunc(w.Stores(w.FieldNamed(v.Type(), path[i].Name)), func(s code.Store) bool {
		ofV := code.Within(s.At.Pos(), w.Stores(v)[0].Value) || s.Target != nil && w.outermost(s.Target) == v
		return ofV && !s.Element() && w.storesOlderMemory(s)
	})
}

func (w *walker) holdsOlderMemory(v *types.Var) bool {
	return slices.ContainsFunc(w.Stores(v), func(s code.Store) bool { return !s.Element() && w.storesOlderMemory(s) })
}

// isShallowCopy reports whether a container is filled with another's elements.
func (w *walker) isShallowCopy(v *types.Var) bool {
	return slices.ContainsFunc(w.Stores(v), func(s code.Store) bool { return s.Element() && w.storesOlderMemory(s) }) ||
		slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
			parent, _, i := w.Parent(use)
			_, name := w.Call(parent)
			return i == 0 && (name == "maps.Copy" || name == "copy")
		})
}

func (w *walker) storesOlderMemory(s code.Store) bool {
	if s.Op != token.ASSIGN {
		return false
	}
	value := w.Resolve(s.Value)
	if call, _ := w.Call(value); call != nil { // a getter
		summary := w.Summary(w.Callee(call))
		return summary != nil && summary.Result.Place.Root.Kind == Input && len(summary.Result.Place.Steps) > 0
	}
	if copied := w.Var(unaddressed(value)); unaddressed(value) != value && code.IsLocal(copied) {
		return false
	}
	source := w.outermost(unaddressed(value))
	return source != nil && (!w.startsEmpty(source) || !w.endsWithReturn(source))
}
