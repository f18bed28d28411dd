package effect

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/sametick/sametick/lint/internal/code"
)

// A count that only goes up by one passes through the same values in any order.

// reachesQuorum handles a count that ends the function once it is large enough:
//
//	if votes++; votes >= quorum { return true }
func (w *walker) reachesQuorum(test *ast.IfStmt) bool {
	count, _, limit := w.limitTest(test)
	if count == nil || w.loop == nil || w.loop.Filters || w.eval(limit).Uses != 0 {
		return false
	}
	_, returns := test.Body.List[0].(*ast.ReturnStmt)
	if !returns || slices.ContainsFunc(w.Stores(w.Var(count.X)), func(s code.Store) bool { return code.Within(s.At.Pos(), w.body) && s.At != count }) {
		return false
	}
	w.block(test.Body.List)
	return true
}

// onlyCountsToLimit recognises a loop that has no other effect than:
//
//	if n++; n == limit { break }
func (w *walker) onlyCountsToLimit() bool {
	if len(w.loop.exits) != 1 || w.loop.yields != nil {
		return false
	}
	exit, jumps := w.loop.exits[0].at.(*ast.BranchStmt)
	if !jumps {
		return false
	}
	test, _, _ := w.Parent(w.blockOf(exit))
	count, reading, limit := w.limitTest(test)
	i := slices.IndexFunc(w.accesses, Access.changes)
	if count == nil || i < 0 || w.accesses[i].Op != Fold || w.usesIteration(count) || w.usesIteration(limit) {
		return false
	}
	return !slices.ContainsFunc(w.accesses, func(a Access) bool {
		return a.node != count && a.node != reading && (a.changes() || a.Op == Query && w.stopsLoop(a.node) || conflicts(w.accesses[i], a))
	})
}

// limitTest takes apart n++; if n >= limit { ... }, with one statement in the block. Otherwise count is nil.
func (w *walker) limitTest(n ast.Node) (count *ast.IncDecStmt, reading, limit ast.Expr) {
	test, ok := n.(*ast.IfStmt)
	if !ok || test.Else != nil || len(test.Body.List) != 1 {
		return nil, nil, nil
	}
	count = w.countBefore(test)
	reading, op, limit := code.Arithmetic(test.Cond)
	if count == nil || !w.Same(reading, count.X) || op != token.GEQ && op != token.GTR && op != token.EQL {
		return nil, nil, nil
	}
	return count, reading, limit
}

// countBefore returns the x++ that runs right before a statement, or its condition. Otherwise it returns nil.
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
