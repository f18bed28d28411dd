// Package order decides whether the order of a map iteration can escape.
//
// A loop is harmless if its iterations commute. What it collects, and what
// maps.Keys and the like return, is a sequence in arbitrary order; that is
// harmless if it is sorted without ties before anything depends on its order.
package order

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
)

// A Verdict says whether and how an order escapes.
type Verdict struct {
	Escape string // "" if it does not
	// Returned is set if it escapes only as the function's result, so that
	// a caller who sorts the result is safe.
	Returned *effect.Items
}

func (v Verdict) and(other Verdict) Verdict {
	if v.Escape == "" || v.Returned != nil && other.Escape != "" {
		return other
	}
	return v
}

type judge struct {
	*effect.Analysis
	open map[ast.Node]bool // sequences being judged, against cycles
}

// Site judges a site of kind map-order.
func Site(a *effect.Analysis, site hazard.Site) Verdict {
	j := judge{a, map[ast.Node]bool{}}
	keys := effect.Items{Distinct: true}
	if loop, ok := site.Node().(*ast.RangeStmt); ok {
		if j.singleEntry(loop) {
			return Verdict{}
		}
		return j.loop(MapLoop(a, loop))
	}
	call, _ := site.Node().(*ast.CallExpr)
	switch {
	case call == nil || site.Hazard == hazard.LinkedMapIterator:
	case site.Hazard == hazard.MapSequence && site.Object.Name() == "Values":
		return j.sequence(call, valuesOf(a, call.Args[0]))
	case site.Hazard == hazard.MapSequence:
		return j.sequence(call, keys)
	case site.Hazard == hazard.MapCallback:
		if f := j.FuncOf(call.Args[len(call.Args)-1]); f != nil {
			return j.loop(callback(f, keys, effect.Items{}))
		}
	case site.Hazard == hazard.MapFilter && len(call.Args) == 2:
		return j.filter(call.Args[1], call.Args[0], keys, valuesOf(a, call.Args[0]))
	}
	return Verdict{Escape: "nothing shows that the order does not matter"}
}

// callback describes the loop that calls f for each item.
func callback(f *code.Func, items ...effect.Items) effect.Loop {
	loop := effect.Loop{Node: f.Node, Items: items}
	for _, field := range f.Type.Params.List {
		for _, name := range field.Names {
			loop.Vars = append(loop.Vars, name)
		}
	}
	return loop
}

// filter judges a predicate that is asked about each item; over is the map that
// loses the items, if any. One that is not in sight is taken to have no effects.
func (j judge) filter(predicate, over ast.Expr, items ...effect.Items) Verdict {
	f := j.FuncOf(predicate)
	if f == nil {
		return Verdict{}
	}
	loop := callback(f, items...)
	loop.Over, loop.Filters = over, true
	return j.loop(loop)
}

// Result judges what a caller does with a result that is in arbitrary order.
func Result(a *effect.Analysis, call *ast.CallExpr, items effect.Items) Verdict {
	return judge{a, map[ast.Node]bool{}}.result(call, items)
}

func (j judge) result(call *ast.CallExpr, items effect.Items) Verdict {
	if n := items.SortedBy; n > 0 && n <= len(call.Args) {
		items.SortedBy = 0
		return j.sortedBy(call, call.Args[n-1], items)
	}
	return j.sequence(call, items)
}

// MapLoop describes a range over a map.
func MapLoop(a *effect.Analysis, s *ast.RangeStmt) effect.Loop {
	return effect.Loop{
		Node: s, Over: s.X, Vars: []ast.Expr{s.Key, s.Value},
		Items: []effect.Items{{Distinct: true}, valuesOf(a, s.X)},
	}
}

// singleEntry reports whether a check of len leaves the loop at most one entry.
func (j judge) singleEntry(loop *ast.RangeStmt) bool {
	isOne := func(cond ast.Expr, ops ...token.Token) bool {
		op, limit := j.lengthTest(cond, loop.X)
		return limit == 1 && slices.Contains(ops, op)
	}
	block, _, i := j.Parent(loop)
	if test, role, _ := j.Parent(block); role == edge.IfStmt_Body && isOne(test.(*ast.IfStmt).Cond, token.EQL, token.LEQ) {
		return true
	}
	return slices.ContainsFunc(code.Statements(block)[:max(i, 0)], func(stmt ast.Stmt) bool {
		test, ok := stmt.(*ast.IfStmt)
		return ok && j.Leaves(test.Body.List) && isOne(test.Cond, token.NEQ, token.GTR)
	})
}

func (j judge) loop(loop effect.Loop) Verdict {
	behaviour := j.Behaviour(loop)
	if !behaviour.Mutates && !loop.Filters && !slices.ContainsFunc(loop.Vars, isUsed) {
		return Verdict{} // all iterations are alike
	}
	verdict := Verdict{Escape: behaviour.Escape}
	for _, c := range behaviour.Collections {
		if _, iterator := c.Target.(*ast.FuncLit); iterator {
			verdict = verdict.and(j.sequence(c.Target, c.Items))
		} else {
			verdict = verdict.and(j.held(c.Target, loop.Node, c.Items))
		}
	}
	return verdict
}

func isUsed(e ast.Expr) bool {
	id, isName := e.(*ast.Ident)
	return e != nil && (!isName || id.Name != "_")
}
