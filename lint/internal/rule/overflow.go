package rule

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
)

const (
	// large is the size from which a multiplier is meant to spread bits.
	large = 1 << 16
	// largeUnit is the round multiplier that overflows 32 bits for a count of a few thousand.
	largeUnit = 1_000_000
	// huge is the size that overflows 32 bits when it is added a hundred times or so.
	huge = 1 << 24
)

// overflows reports whether constants make it evident that int arithmetic needs more than 32 bits.
func (c *Checker) overflows(n ast.Node) bool {
	x, op, y := code.Arithmetic(n)
	left, _ := c.Number(x)
	right, _ := c.Number(y)
	limits := code.Limits(c.TypeOf(x))
	if op == token.SUB && left >= math.MaxInt64 {
		return false // the room below math.MaxInt, which limitShows judges
	}
	evident := max(math.Abs(left), math.Abs(right)) > limits.Hi
	switch op {
	case token.SHL:
		most := c.Bounds(y).Hi
		evident = c.mixesWithItself(n) || right >= 32 || 32 <= most && most <= 64 || right >= 16 && c.dividesFixedPoint(n) ||
			right >= 24 && c.Bounds(x).Magnitude() <= max(limits.Hi-1, math.MaxInt32)
	case token.MUL:
		changesUnits := c.factor(x, y) >= largeUnit && (c.Fixed(x) || c.factor(x) < largeUnit) && (c.Fixed(y) || c.factor(y) < largeUnit)
		mixes := math.Mod(max(left, right), 2) == 1 && max(left, right) >= large || c.compounds(x, right) || c.compounds(y, left)
		evident = evident || changesUnits || mixes || !c.Fixed(x) && !c.Fixed(y) && c.scaledDown(n)
	case token.ADD, token.SUB:
		evident = evident || math.Abs(right) >= huge && c.accumulates(x) && c.conditional(n) == nil
	}
	if !evident {
		// Only the operation that crosses the limit is to blame.
		sizes := gauge{c, map[*types.Var]float64{}}
		evident = sizes.attains(n) > limits.Hi && max(sizes.attains(x), sizes.attains(y)) <= limits.Hi
	}
	return evident && !c.Exact(n).In(limits) && !c.onlyLowBits(n)
}

// spreads reports whether x op y moves bits far up, as a step of a hash does.
func (c *Checker) spreads(x ast.Expr, op token.Token, y ast.Expr) bool {
	left, _ := c.Number(x)
	right, _ := c.Number(y)
	return op == token.MUL && (max(math.Abs(left), math.Abs(right)) >= large || c.compounds(x, right) || c.compounds(y, left)) ||
		op == token.SHL && right >= 13
}

// compounds recognises the h*31 of h = h*31 + x. A factor that is small or even
// is more often a bonus or a radix, so it counts only if nothing holds the value back.
func (c *Checker) compounds(e ast.Expr, factor float64) bool {
	const small = 10
	if factor < 2 {
		return false
	}
	fed, modulus := c.feedsItself(e)
	switch test := c.conditional(e); {
	case !fed || test != nil && c.Contains(test, e):
		return false
	case modulus != nil:
		size, _ := c.Number(modulus)
		return size > math.MaxInt32/factor
	case factor > small && math.Mod(factor, 2) == 1:
		return true
	default:
		return test == nil && c.onlyGrows(c.Holder(e))
	}
}

// onlyGrows reports whether v is stored state that one statement changes and nothing compares.
func (c *Checker) onlyGrows(v *types.Var) bool {
	changes := slices.DeleteFunc(slices.Clone(c.Stores(v)), func(s code.Store) bool { return s.Target == nil })
	return v != nil && v.IsField() && len(changes) == 1 && !slices.ContainsFunc(c.Mentions(v), func(use ast.Expr) bool {
		parent, _, _ := c.Parent(use)
		return isComparison(parent)
	})
}

// accumulates reports whether the arithmetic around e feeds e, with no modulus.
func (c *Checker) accumulates(e ast.Expr) bool {
	fed, modulus := c.feedsItself(e)
	return fed && modulus == nil
}

// factor returns the product of the constants in a chain of multiplications.
func (c *Checker) factor(operands ...ast.Expr) float64 {
	product := 1.0
	for _, operand := range operands {
		if number, ok := c.Number(operand); ok {
			product *= math.Abs(number)
		} else if x, op, y := code.Arithmetic(operand); op == token.MUL {
			product *= c.factor(x, y)
		}
	}
	return product
}

// mixesWithItself recognises the shift of x ^= x << 13 and of h = h<<5 + h + c.
func (c *Checker) mixesWithItself(shift ast.Node) bool {
	x, _, _ := code.Arithmetic(shift)
	for n := shift; ; {
		parent, _, _ := c.Parent(n)
		left, op, right := code.Arithmetic(parent)
		if op != token.XOR && op != token.ADD && op != token.SUB {
			return false
		}
		if c.Same(left, x) || c.Same(right, x) {
			return op == token.XOR || c.accumulates(x)
		}
		n = parent
	}
}

// feedsItself reports whether the arithmetic around e is stored, over and over and
// undivided, in a variable that e is made from, and by what it is reduced on the way.
func (c *Checker) feedsItself(e ast.Expr) (fed bool, modulus ast.Expr) {
	var whole ast.Node = e
	for {
		parent, role, _ := c.Parent(whole)
		target, op, operand := code.Arithmetic(parent)
		switch {
		case op == token.QUO || op == token.SHR:
			return false, nil
		case op == token.ILLEGAL:
			return c.storedBack(whole.(ast.Expr), e), modulus
		case role == edge.AssignStmt_Lhs || role == edge.AssignStmt_Rhs:
			return c.madeFrom(e, target) && c.repeated(parent, target), modulus
		case op == token.REM:
			modulus = operand
		}
		whole = parent
	}
}

// storedBack reports whether whole is assigned to a source of its part e, here
// or, as in h = mix(h, x), by a caller.
func (c *Checker) storedBack(whole, e ast.Expr) bool {
	if target := c.Destination(whole); target != nil {
		return c.madeFrom(e, target) && c.repeated(whole, target)
	}
	if _, role, _ := c.Parent(whole); role != edge.ReturnStmt_Results {
		return false
	}
	f := c.Enclosing(whole)
	calls, _ := c.Calls(f)
	i := slices.Index(f.Inputs(), c.Var(e))
	return i >= 0 && slices.ContainsFunc(calls, func(call *ast.CallExpr) bool {
		target, operands := c.Destination(call), c.Operands(call)
		return target != nil && i < len(operands) && c.Same(operands[i], target) && c.repeated(call, target)
	})
}

// madeFrom reports whether e is source, or source with something mixed in.
func (c *Checker) madeFrom(e, source ast.Expr) bool {
	if x, op, y := code.Arithmetic(e); op == token.ADD || op == token.XOR {
		return c.madeFrom(x, source) || c.madeFrom(y, source)
	}
	return c.Same(e, source)
}

// repeated reports whether target outlives the function, or is set by a loop
// or by a run of statements that each start from its last value.
func (c *Checker) repeated(store ast.Node, target ast.Expr) bool {
	const run = 3
	v := c.Var(target)
	if !code.IsLocal(v) {
		return true
	}
	for ancestor := range c.Ancestors(store) {
		if (code.IsLoop(ancestor) || c.FuncAt(ancestor) != nil) && !code.Within(v.Pos(), ancestor) {
			return true
		}
	}
	steps := 0
	for _, s := range c.Stores(v) {
		if s.Op == token.ASSIGN && c.Contains(s.Value, target) {
			steps++
		}
	}
	return steps >= run
}

// conditional returns the condition of the innermost if or case around n, or nil.
func (c *Checker) conditional(n ast.Node) ast.Expr {
	for ancestor := range c.Ancestors(n) {
		switch test := ancestor.(type) {
		case *ast.IfStmt:
			return test.Cond
		case *ast.CaseClause:
			if len(test.List) > 0 {
				return test.List[0]
			}
		}
	}
	return nil
}

// scaledDown reports whether a product is meant to be large, because a large
// constant then reduces it: a*b >> 16, a*b / 1e6, (a*b + c) % 1_000_000_007.
func (c *Checker) scaledDown(product ast.Node) bool {
	parent, role, _ := c.Parent(product)
	_, op, y := code.Arithmetic(parent)
	if op == token.ADD {
		return c.scaledDown(parent)
	}
	by, _ := c.Number(y)
	return role == edge.BinaryExpr_X && (op == token.SHR && math.Exp2(by) >= large || op == token.QUO && by >= large || op == token.REM && by >= huge)
}

// dividesFixedPoint recognises the shift of a<<16 / b, where a is of a declared type and so already scaled.
func (c *Checker) dividesFixedPoint(shift ast.Node) bool {
	x, _, _ := code.Arithmetic(shift)
	parent, role, _ := c.Parent(shift)
	_, op, _ := code.Arithmetic(parent)
	_, declared := types.Unalias(c.TypeOf(x)).(*types.Named)
	return declared && c.Converted(x) == nil && op == token.QUO && role == edge.BinaryExpr_X
}
