package rule

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"strings"

	"github.com/sametick/sametick/lint/internal/code"
)

// A gauge finds sizes that values evidently get to, where Bounds finds sizes that they cannot pass.
type gauge struct {
	*Checker
	variables map[*types.Var]float64
}

// attains returns 0 if nothing is evident.
func (g gauge) attains(n ast.Node) float64 {
	if x, op, y := code.Arithmetic(n); x != nil && !g.isConstant(n) {
		return g.arithmetic(x, op, y)
	}
	e := n.(ast.Expr)
	if number, ok := g.Number(e); ok {
		return math.Abs(number)
	}
	if operand := g.Converted(e); operand != nil {
		return min(g.attains(operand), code.Limits(g.TypeOf(e)).Hi)
	}
	if call, name := g.Call(e); strings.HasPrefix(name, "math/rand") && len(call.Args) == 1 {
		return g.attains(call.Args[0])
	}
	return g.variable(g.Holder(e))
}

func (g gauge) isConstant(n ast.Node) bool {
	e, ok := n.(ast.Expr)
	return ok && g.Fixed(e)
}

func (g gauge) arithmetic(x ast.Expr, op token.Token, y ast.Expr) float64 {
	constant, _ := g.Number(y)
	switch {
	case op == token.ADD:
		return g.attains(x) + g.attains(y)
	case op == token.MUL:
		return float64(max(g.attains(x), 1) * max(g.attains(y), 1))
	case op == token.SHL:
		return math.Ldexp(g.attains(x), int(min(constant, 64)))
	case op == token.QUO && constant > 0:
		return g.attains(x) / constant
	case op == token.REM && constant > 0 && g.scrambled(x):
		return constant - 1
	}
	return 0
}

func (g gauge) variable(v *types.Var) float64 {
	// Sizes are followed only so far, to keep the work for each site small.
	const most = 16
	size, seen := g.variables[v]
	if v == nil || seen || len(g.variables) > most || code.IsLocal(v) && g.Reassigned(v) {
		return size
	}
	g.variables[v] = 0
	stores, _ := g.Values(v)
	for _, s := range stores[:min(len(stores), most)] {
		if s.Op == token.ASSIGN && (s.Target == nil || !g.Contains(s.Value, s.Target)) && !g.standsForInfinity(s.Value) {
			size = max(size, g.attains(s.Value))
		}
	}
	g.variables[v] = size
	return size
}

// standsForInfinity recognises 1e9, 1<<30, math.MaxInt32 and their neighbours, which programs test for before they compute.
func (c *Checker) standsForInfinity(e ast.Expr) bool {
	number, _ := c.Number(e)
	size := math.Abs(number)
	return size >= huge && (math.Abs(size-1e9) <= 1 || math.Abs(size-math.Exp2(math.Round(math.Log2(size)))) <= 1)
}
