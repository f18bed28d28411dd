package effect

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/sametick/sametick/lint/internal/code"
)

// A count that only goes up by one passes through the same values in any order.

// reachesQuorum handles a count that ends the loop once it is large enough:
//
//	if votes++; votes >= quorum { return true }
func (w *walker) reachesQuorum(test *ast.IfStmt) bool {
	count := w.countBefore(test)
	x, op, y := code.Arithmetic(test.Cond)
	if count == nil || w.loop == nil || !w.Same(x, count.X) || op != token.GEQ && op != token.GTR && op != token.EQL ||
		test.Else != nil || len(test.Body.List) != 1 || w.eval(y).Uses != 0 {
		return false
	}
	if slices.ContainsFunc(w.Stores(w.Var(x)), func(s code.Store) bool { return code.Within(s.At.Pos(), w.body) && s.At != count }) {
		return false
	}
	switch exit := test.Body.List[0].(type) {
	case *ast.ReturnStmt:
	case *ast.BranchStmt:
		if !code.IsLocal(w.Var(x)) || !w.breaksOut(exit) {
			return false
		}
		w.loop.capped = count
	default:
		return false
	}
	w.block(test.Body.List)
	return true
}

// countBefore returns the x++ that runs right before a statement's test, or nil.
func (w *walker) countBefore(stmt ast.Stmt) *ast.IncDecStmt {
	var step ast.Stmt
	if test, ok := stmt.(*ast.IfStmt); ok {
		step = test.Init
	}
	if block, _, i := w.Parent(stmt); step == nil && i > 0 {
		step = code.Statements(block)[i-1]
	}
	if count, ok := step.(*ast.IncDecStmt); ok && count.Tok == token.INC {
		return count
	}
	return nil
}

// tracksHighest recognises the reading of a tally for the highest so far:
//
//	votes[v]++; most = max(most, votes[v])
//
// Like those in guess.go, it is a guess.
func (w *walker) tracksHighest(read Access) bool {
	return read.Op == Read && read.target != nil && slices.ContainsFunc(w.accesses, func(highest Access) bool {
		stmt, ok := highest.node.(ast.Stmt)
		if !ok || highest.Op != Fold || highest.Text != extreme(true) || !code.Within(read.node.Pos(), stmt) {
			return false
		}
		count := w.countBefore(stmt)
		return count != nil && w.Same(count.X, read.target)
	})
}
