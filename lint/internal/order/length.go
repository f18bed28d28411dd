package order

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
)

// single reports whether a test of len leaves a map or slice at most one item when n runs.
func (j judge) single(list ast.Expr, n ast.Node) bool {
	inner := n
	for around := range j.Ancestors(n) {
		if code.IsLoop(around) || j.FuncAt(around) != nil {
			break
		}
		if test := j.limiter(list, inner); test != nil {
			return !slices.ContainsFunc(j.Stores(j.Holder(list)), func(s code.Store) bool {
				return test.Pos() < s.At.Pos() && s.At.Pos() < n.Pos()
			})
		}
		inner = around
	}
	return false
}

// limiter returns the test that lets n run only if list has at most one item, or nil.
// It is the if or switch of which n is a branch, or a guard in front of n.
func (j judge) limiter(list ast.Expr, n ast.Node) ast.Node {
	parent, role, i := j.Parent(n)
	before := code.Statements(parent)[:0]
	if role == edge.BlockStmt_List || role == edge.CaseClause_Body {
		before = code.Statements(parent)[:i]
	}
	if test, ok := parent.(*ast.IfStmt); ok && (n == test.Body || n == test.Else) && j.limits(list, test.Cond, n == test.Body) {
		return test.Cond
	}
	if clause, ok := n.(*ast.CaseClause); ok && clause.List != nil && (i == 0 || !fallsThrough(before[i-1])) {
		owner, _, _ := j.Parent(parent)
		choice, ok := owner.(*ast.SwitchStmt)
		if ok && !slices.ContainsFunc(clause.List, func(cond ast.Expr) bool {
			if choice.Tag != nil {
				cond = &ast.BinaryExpr{X: choice.Tag, Op: token.EQL, Y: cond}
			}
			return !j.limits(list, cond, true)
		}) {
			return clause
		}
	}
	for _, stmt := range slices.Backward(before) {
		if test, ok := stmt.(*ast.IfStmt); ok && j.Leaves(test.Body.List) && j.limits(list, test.Cond, false) {
			return test.Cond
		}
	}
	return nil
}

func fallsThrough(clause ast.Stmt) bool {
	return slices.ContainsFunc(code.Statements(clause), func(stmt ast.Stmt) bool {
		jump, ok := stmt.(*ast.BranchStmt)
		return ok && jump.Tok == token.FALLTHROUGH
	})
}

// limits reports whether a condition, coming out as given, leaves list at most one item.
func (j judge) limits(list, cond ast.Expr, holds bool) bool {
	join := token.LOR
	if holds {
		join = token.LAND
	}
	return slices.ContainsFunc(code.Split(cond, join), func(part ast.Expr) bool {
		op, limit := j.lengthTest(part, list)
		if !holds {
			op = code.Negations[op]
		}
		return (op == token.EQL || op == token.LEQ) && limit <= 1 || op == token.LSS && limit <= 2
	})
}

// onlyWhenEmpty recognises the return of if len(target) == 0 { return }.
func (j judge) onlyWhenEmpty(ret *ast.ReturnStmt, target ast.Expr) bool {
	block, _, _ := j.Parent(ret)
	test, role, _ := j.Parent(block)
	return role == edge.IfStmt_Body && j.limits(target, test.(*ast.IfStmt).Cond, true)
}

// lengthTest returns the parts of len(of) op limit. For anything else op is ILLEGAL.
func (j judge) lengthTest(cond, of ast.Expr) (op token.Token, limit float64) {
	x, op, y := code.Arithmetic(cond)
	call, name := j.Call(x)
	if limit, ok := j.Number(y); ok && name == "len" && j.Same(call.Args[0], of) {
		return op, limit
	}
	return token.ILLEGAL, 0
}

// mayBeSingle reports whether the code tests a slice for having just one item.
func (j judge) mayBeSingle(list ast.Expr) bool {
	return slices.ContainsFunc(j.Mentions(j.Object(list)), func(use ast.Expr) bool {
		length, _, _ := j.Parent(use)
		call, name := j.Call(length)
		if name != "len" {
			return false
		}
		return slices.ContainsFunc(append(j.Mentions(j.Object(j.Destination(call))), call), func(n ast.Expr) bool {
			test, role, _ := j.Parent(n)
			_, op, y := code.Arithmetic(test)
			limit, _ := j.Number(y)
			return limit == 1 && op != token.SUB && op != token.ADD && op != token.LSS || role == edge.SwitchStmt_Tag
		})
	})
}
