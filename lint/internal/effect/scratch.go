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
func (w *walker) adoptScratch(loop ast.Node) {
	for n := range ast.Preorder(loop) {
		id, ok := n.(*ast.Ident)
		if !ok || !code.IsLocal(w.Var(id)) {
			continue
		}
		if v := w.Var(id); !code.Within(v.Pos(), loop) && w.setsFirst(loop, v) == id && w.onlyScratch(v, loop) {
			w.locals[v] = Value{Uses: anyInput}
		}
	}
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

// onlyScratch reports whether v is used only by this loop and by others, beside it, that also set it first.
func (w *walker) onlyScratch(v *types.Var, loop ast.Node) bool {
	if v.Kind() != types.LocalVar || slices.ContainsFunc(w.Stores(v), func(s code.Store) bool {
		_, takesAddress := s.At.(ast.Expr)
		return takesAddress
	}) {
		return false
	}
	return !slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
		if !code.Within(v.Pos(), w.Enclosing(use).Node) {
			return true // a closure may run at any time
		}
		for around := range w.Ancestors(use) {
			if around == loop || !code.Within(loop.Pos(), around) && w.setsFirst(around, v) != nil {
				return false
			}
		}
		return true
	})
}
