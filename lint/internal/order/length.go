package order

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
)

// ceiling returns the highest level that tests of len leave a loop: Cleared if it meets at most one entry.
func (j judge) ceiling(loop *ast.RangeStmt) effect.Level {
	var since []ast.Node // what runs between the test and the loop, last first
	holds := func(test ...ast.Node) effect.Level {
		since = append(since, test...)
		slices.Reverse(since)
		return j.Growth(loop, since)
	}
	for c := range j.At(loop).Enclosing() {
		n := c.Node()
		if n != loop && code.IsLoop(n) || j.FuncAt(n) != nil || j.Gotos(n) != nil {
			break
		}
		if test := j.branchTest(loop.X, n); test != nil {
			return holds(test)
		}
		since = append(since, choices(c)...)
		for earlier := range runBefore(c) {
			if guard, ok := earlier.(*ast.IfStmt); ok && j.Leaves(guard.Body.List) && j.limits(loop.X, guard.Cond, false) {
				return holds(guard.Else, guard.Cond)
			}
			if j.Gotos(earlier) != nil {
				return effect.Evident
			}
			since = append(since, earlier)
		}
	}
	return effect.Evident
}

// choices returns what a switch or a select may evaluate to choose the clause c, if c is one.
func choices(c inspector.Cursor) (list []ast.Node) {
	if c.ParentEdgeKind() != edge.BlockStmt_List || code.Statements(c.Node()) == nil {
		return nil
	}
	for other := range c.Parent().Children() {
		for part := range other.Children() {
			if role := part.ParentEdgeKind(); role == edge.CaseClause_List || role == edge.CommClause_Comm {
				list = append(list, part.Node())
			}
		}
	}
	return list
}

// runBefore yields, last first, the parts of c's parent that may run on the way to c.
func runBefore(c inspector.Cursor) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for earlier, ok := c.PrevSibling(); ok; earlier, ok = earlier.PrevSibling() {
			n, runs := earlier.Node(), earlier.ParentEdgeKind() != edge.IfStmt_Body
			switch part := n.(type) {
			case *ast.Ident, *ast.CommClause:
				runs = false
			case *ast.CaseClause:
				runs = fallsThrough(part)
			case *ast.AssignStmt:
				if earlier.ParentEdgeKind() == edge.TypeSwitchStmt_Assign {
					n = part.Rhs[0]
				}
			}
			if runs && !yield(n) {
				return
			}
		}
	}
}

// branchTest returns the test, if n is a branch of an if or switch that runs only when list has at most one item.
func (j judge) branchTest(list ast.Expr, n ast.Node) ast.Node {
	parent, _, i := j.Parent(n)
	if test, ok := parent.(*ast.IfStmt); ok && (n == test.Body || n == test.Else) && j.limits(list, test.Cond, n == test.Body) {
		return test.Cond
	}
	clause, ok := n.(*ast.CaseClause)
	if !ok || clause.List == nil || i > 0 && fallsThrough(code.Statements(parent)[i-1]) {
		return nil
	}
	owner, _, _ := j.Parent(parent)
	choice, ok := owner.(*ast.SwitchStmt)
	if !ok || slices.ContainsFunc(clause.List, func(cond ast.Expr) bool {
		if choice.Tag != nil {
			cond = &ast.BinaryExpr{X: choice.Tag, Op: token.EQL, Y: cond}
		}
		return !j.limits(list, cond, true)
	}) {
		return nil
	}
	return clause.List[0]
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
