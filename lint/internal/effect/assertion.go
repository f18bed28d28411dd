package effect

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
)

// usedOnlyIf reports whether the v of v, ok := x.(T) is used only where ok is true.
func (w *walker) usedOnlyIf(assertion ast.Node, v, ok ast.Expr) bool {
	test := w.testAfter(assertion)
	if test == nil {
		return false
	}
	uses := w.Mentions(w.Object(v))
	if w.Same(code.Split(test.Cond, token.LAND)[0], ok) {
		return !slices.ContainsFunc(uses, func(use ast.Expr) bool { return use.Pos() > test.Body.End() })
	}
	return w.Same(code.Negated(code.Split(test.Cond, token.LOR)[0]), ok) && w.Leaves(test.Body.List) && !hasGoto(test.Body) &&
		!slices.ContainsFunc(uses, func(use ast.Expr) bool { return code.Within(use.Pos(), test.Body) })
}

// testAfter returns the if statement whose condition comes right after stmt, or nil.
func (w *walker) testAfter(stmt ast.Node) *ast.IfStmt {
	parent, role, i := w.Parent(stmt)
	if role == edge.IfStmt_Init {
		return parent.(*ast.IfStmt)
	}
	if list := code.Statements(parent); i+1 < len(list) {
		if test, ok := list[i+1].(*ast.IfStmt); ok && test.Init == nil {
			return test
		}
	}
	return nil
}

func hasGoto(block ast.Node) bool {
	for n := range ast.Preorder(block) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			return true
		}
	}
	return false
}
