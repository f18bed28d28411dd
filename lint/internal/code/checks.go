package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/hazard"
)

// lookBehind bounds how many statements of one block are searched for checks.
const lookBehind = 24

// checks walks backwards from e. It returns what the conditions on the way say
// about e, and the assignment that e's value comes from, if it gets to one.
func (b *bounder) checks(e ast.Expr) (Interval, *Store) {
	known := everything
	stores := b.Stores(b.Holder(e))
	changedIn := func(n ast.Node) int {
		return slices.IndexFunc(stores, func(s Store) bool {
			return Within(s.At.Pos(), n) && s.Target != nil && b.Same(s.Target, e)
		})
	}
	assume := func(cond ast.Expr, holds bool) { known = known.intersect(b.implied(e, cond, holds)) }

	var child ast.Node = e
	for parent := range b.Ancestors(e) {
		list := Statements(parent)
		stmt, _ := child.(ast.Stmt)
		before := list[:max(slices.Index(list, stmt), 0)]
		for i, stmt := range slices.Backward(before) {
			if clause, ok := stmt.(*ast.CaseClause); ok {
				for _, cond := range clause.List {
					assume(cond, false)
				}
				continue
			}
			if i < len(before)-lookBehind {
				return known, nil
			}
			if after, ok := b.afterIf(e, stmt); ok {
				known = known.intersect(after)
			} else if at := changedIn(stmt); at >= 0 && stores[at].At == stmt {
				return known, &stores[at]
			} else if at >= 0 {
				return known, nil
			}
		}
		switch parent := parent.(type) {
		case *ast.IfStmt:
			if child == parent.Body || child == parent.Else {
				assume(parent.Cond, child == parent.Body)
			}
		case *ast.CaseClause:
			if len(parent.List) == 1 && child != parent.List[0] {
				assume(parent.List[0], true)
			}
		case *ast.BinaryExpr:
			if child == parent.Y && (parent.Op == token.LAND || parent.Op == token.LOR) {
				assume(parent.X, parent.Op == token.LAND)
			}
		case *ast.ForStmt:
			if child == parent.Body && parent.Cond != nil {
				assume(parent.Cond, true)
			}
		case *ast.FuncLit:
			return known, nil
		}
		if IsLoop(parent) && changedIn(parent) >= 0 {
			break
		}
		child = parent
	}
	return known, nil
}

// afterIf returns what holds of e after an if or switch whose branches all
// leave or clamp it:
//
//	if e < lo { return } else if e > hi { e = hi }
func (b *bounder) afterIf(e ast.Expr, stmt ast.Stmt) (Interval, bool) {
	known, clamps := everything, nothing
	branch := func(cond ast.Expr, body []ast.Stmt) bool {
		known = known.intersect(b.implied(e, cond, false))
		if b.Leaves(body) {
			return true
		}
		return slices.ContainsFunc(body, func(stmt ast.Stmt) bool {
			assign, ok := stmt.(*ast.AssignStmt)
			if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != len(assign.Rhs) {
				return false
			}
			i := slices.IndexFunc(assign.Lhs, func(target ast.Expr) bool { return b.Same(target, e) })
			if i < 0 || b.Contains(assign.Rhs[i], e) {
				return false
			}
			clamps = clamps.union(b.of(assign.Rhs[i]).asLimit())
			return true
		})
	}
	if choice, ok := stmt.(*ast.SwitchStmt); ok && choice.Tag == nil {
		for _, clause := range choice.Body.List {
			clause := clause.(*ast.CaseClause)
			if len(clause.List) != 1 || !branch(clause.List[0], clause.Body) {
				return everything, false
			}
		}
		return known.union(clamps), true
	}
	for stmt != nil {
		test, ok := stmt.(*ast.IfStmt)
		if !ok || !branch(test.Cond, test.Body.List) {
			return everything, false
		}
		stmt = test.Else
	}
	return known.union(clamps), true
}

// Negations maps each comparison to the one that holds when it does not.
var Negations = map[token.Token]token.Token{
	token.LSS: token.GEQ, token.LEQ: token.GTR, token.GTR: token.LEQ, token.GEQ: token.LSS,
	token.EQL: token.NEQ, token.NEQ: token.EQL,
}

// implied returns what a condition's outcome says about e.
func (b *bounder) implied(e, cond ast.Expr, holds bool) Interval {
	if inner := Negated(cond); inner != nil {
		return b.implied(e, inner, !holds)
	}
	x, op, y := Arithmetic(cond)
	if op == token.LAND && holds || op == token.LOR && !holds {
		return b.implied(e, x, holds).intersect(b.implied(e, y, holds))
	}
	if Mirrored[op] == token.ILLEGAL {
		return everything
	}
	if !holds {
		op = Negations[op]
	}
	return b.compared(e, x, op, y).intersect(b.compared(e, y, Mirrored[op], x))
}

// compared returns what "subject op limit" says about e.
func (b *bounder) compared(e, subject ast.Expr, op token.Token, limit ast.Expr) Interval {
	if operand := b.Converted(subject); operand != nil && b.Same(operand, e) {
		subject = operand
	}
	call, name := b.Call(subject)
	absolute := name == "math.Abs" && b.Same(call.Args[0], e)
	if !absolute && !b.Same(subject, e) {
		return everything
	}
	step := math.SmallestNonzeroFloat64
	if hazard.IsBasic(b.TypeOf(e), types.IsInteger) {
		step = 1
	}
	known, bound := everything, b.of(limit).asLimit()
	switch op {
	case token.LSS:
		known.Hi = bound.Hi - step
	case token.LEQ:
		known.Hi = bound.Hi
	case token.GTR:
		known.Lo = bound.Lo + step
	case token.GEQ:
		known.Lo = bound.Lo
	case token.NEQ:
		if bound == span(0) {
			known.Gap = step
		}
	}
	if absolute {
		return Interval{-known.Hi, known.Hi, max(known.Gap, known.Lo)}
	}
	return known
}
