package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
)

// adoptScratch treats a variable as the iteration's own if it is only declared
// outside the loop: each iteration sets it first, and nothing reads what the last one left.
func (w *walker) adoptScratch(loop ast.Node) (adopted bool) {
	for n := range ast.Preorder(loop) {
		id, ok := n.(*ast.Ident)
		if !ok || !code.IsLocal(w.Var(id)) {
			continue
		}
		if v := w.Var(id); !code.Within(v.Pos(), loop) && w.setsFirst(loop, v) == id && w.onlyScratch(v, loop) {
			w.locals[v], adopted = Value{Uses: anyInput}, true
		}
	}
	return adopted
}

// setsFirst returns a loop's first mention of v, if that overwrites v in every iteration.
func (w *walker) setsFirst(loop ast.Node, v *types.Var) ast.Expr {
	mentions := slices.DeleteFunc(w.Mentions(v), func(use ast.Expr) bool { return !code.Within(use.Pos(), loop) })
	s, ok := loop.(*ast.RangeStmt)
	if !ok || len(mentions) == 0 {
		return nil
	}
	switch parent, role, _ := w.Parent(mentions[0]); role {
	case edge.RangeStmt_Key, edge.RangeStmt_Value:
		if parent == loop && !w.Contains(s.X, mentions[0]) {
			return mentions[0]
		}
	case edge.AssignStmt_Lhs:
		assign := parent.(*ast.AssignStmt)
		if assign.Tok == token.ASSIGN && slices.Contains(s.Body.List, ast.Stmt(assign)) && (len(mentions) == 1 || mentions[1].Pos() >= assign.End()) {
			return mentions[0]
		}
	}
	return nil
}

// onlyScratch reports whether nothing outside a loop reads what the loop leaves in v.
func (w *walker) onlyScratch(v *types.Var, loop ast.Node) bool {
	return v.Kind() == types.LocalVar && !slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
		if w.aliases(use) || !code.Within(v.Pos(), w.Enclosing(use).Node) {
			return true // a pointer or a closure may be used at any time
		}
		follows := use.Pos() >= loop.End() || use.Pos() < loop.Pos() && w.Repeats(use, loop, v)
		return follows && !w.overwritten(use, loop)
	})
}

// overwritten reports whether a use of a variable sets it, or comes after something that does, with no run of loop between.
func (w *walker) overwritten(use ast.Expr, loop ast.Node) bool {
	v := w.Var(use)
	sets := func(at ast.Node) bool {
		return slices.ContainsFunc(w.Stores(v), func(s code.Store) bool {
			return s.At == at && w.Var(s.Target) == v && (s.Op == token.ASSIGN || s.Op == token.RANGE)
		})
	}
	if parent, role, _ := w.Parent(use); sets(parent) && role != edge.AssignStmt_Rhs && role != edge.RangeStmt_X {
		return true
	}
	for around := range w.Ancestors(use) {
		if code.IsLoop(around) && code.Within(loop.Pos(), around) {
			return false
		}
		if code.IsLoop(around) && code.Within(use.Pos(), code.LoopBody(around)) && sets(around) {
			return true
		}
		for _, stmt := range slices.Backward(code.Statements(around)) {
			_, jumpedTo := stmt.(*ast.LabeledStmt)
			switch {
			case stmt.Pos() > use.Pos():
			case jumpedTo:
				return false
			case stmt.End() > use.Pos():
			case code.Within(loop.Pos(), stmt):
				return false
			case !code.IsLoop(stmt) && sets(stmt):
				return true
			}
		}
	}
	return false
}

// isScratch reports whether an iteration sets a variable only to use it itself.
func (w *walker) isScratch(change Access) bool {
	stops := func(doubtful bool) bool {
		return slices.ContainsFunc(w.loop.exits, func(e exit) bool { return e.doubtful == doubtful })
	}
	overlaps := func(a Access) bool {
		whole := a.Place.leadsTo(change.Place) && (a.Op == Survey || !indirect(change.Place.Steps[len(a.Place.Steps):]))
		return a.node != nil && (whole || change.Place.leadsTo(a.Place))
	}
	uses := slices.DeleteFunc(slices.Clone(w.accesses), func(a Access) bool { return !overlaps(a) })
	read := slices.ContainsFunc(uses, func(a Access) bool { return !a.changes() })
	if change.node == w.loop.Node { // for k, v = range m
		return stops(true) || read && !stops(false)
	}
	return read && uses[0].changes() && w.unconditional(uses[0], uses) || w.lendsOut(change.target)
}

// unconditional reports whether a change seems to precede the uses in every iteration, or in none.
func (w *walker) unconditional(change Access, uses []Access) bool {
	block := w.blockOf(change.node)
	if parent, role, _ := w.Parent(block); role == edge.IfStmt_Body {
		if test := parent.(*ast.IfStmt); test.Else != nil || !w.usesIteration(test.Cond) {
			return true
		}
	}
	return !slices.ContainsFunc(uses, func(a Access) bool { return !a.changes() && !code.Within(a.node.Pos(), block) })
}

// lendsOut reports whether the loop passes on the local struct of which target is a field.
func (w *walker) lendsOut(target ast.Expr) bool {
	whole := w.Var(base(target))
	return whole != nil && whole.Kind() == types.LocalVar && slices.ContainsFunc(w.Mentions(whole), func(use ast.Expr) bool {
		_, role, _ := w.Parent(use)
		return code.Within(use.Pos(), w.loop.Node) && (role == edge.UnaryExpr_X || role == edge.CallExpr_Args)
	})
}

// isReset reports whether the loop also empties a buffer, or what holds it.
func (w *walker) isReset(buffer Place) bool {
	return slices.ContainsFunc(slices.Concat(w.accesses, w.details), func(a Access) bool {
		return a.Manner == Resets && a.Place.leadsTo(buffer)
	})
}
