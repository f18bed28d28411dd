// Package order decides whether the order of a map iteration can escape.
//
// A loop is harmless if its iterations commute. What it collects, and what
// maps.Keys and the like return, is a sequence in arbitrary order; that is
// harmless if it is sorted without ties before anything depends on its order.
// What is not shown to be harmless is evident if the way out can be named, and else unproven.
package order

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
)

type judge struct {
	*effect.Analysis
	open   map[ast.Node]bool      // functions being judged, against cycles
	judged map[ast.Expr]Verdict   // sequences; one in progress counts as safe
	walked map[cursorLoop]Verdict // likewise
}

// A cursorLoop is a loop, and the variable by which it gets at its items.
type cursorLoop struct {
	node   ast.Node
	cursor *types.Var
}

func newJudge(a *effect.Analysis) judge {
	return judge{a, map[ast.Node]bool{}, map[ast.Expr]Verdict{}, map[cursorLoop]Verdict{}}
}

// Site judges a site of kind map-order.
func Site(a *effect.Analysis, site hazard.Site) Verdict {
	j := newJudge(a)
	keys := effect.Items{Distinct: true}
	if loop, ok := site.Node().(*ast.RangeStmt); ok {
		if ceiling := j.ceiling(loop); ceiling > effect.Cleared {
			return j.loop(MapLoop(a, loop)).atMost(ceiling)
		}
		return cleared
	}
	call, _ := site.Node().(*ast.CallExpr)
	switch {
	case site.Hazard == hazard.LinkedMapIterator:
		return evident("nothing shows that the order does not matter")
	case call == nil:
	case site.Hazard == hazard.MapSequence && site.Object.Name() == "Values":
		return j.sequence(call, valuesOf(a, call.Args[0]))
	case site.Hazard == hazard.MapSequence && strings.HasPrefix(site.Object.Name(), "Seq"): // a reflect.Value of any kind
		return j.sequence(call, keys).atMost(effect.Unproven)
	case site.Hazard == hazard.MapSequence:
		return j.sequence(call, keys)
	case site.Hazard == hazard.MapCallback:
		if f := j.FuncOf(call.Args[len(call.Args)-1]); f != nil {
			return j.loop(callback(f, keys, effect.Items{}))
		}
	case site.Hazard == hazard.MapFilter && len(call.Args) == 2:
		return j.filter(call.Args[1], call.Args[0], keys, valuesOf(a, call.Args[0]))
	}
	return j.stepped(site.Node())
}

// stepped judges an iterator that the code advances itself, as in for it.Next() { ... }.
func (j judge) stepped(start ast.Node) Verdict {
	verdict := unproven("nothing shows that the order does not matter")
	e, _ := start.(ast.Expr)
	if e == nil || j.Destination(e) == nil {
		return verdict
	}
	it := j.Destination(e)
	for _, use := range j.Mentions(j.Object(it)) {
		for around := range j.Ancestors(use) {
			if loop, ok := around.(*ast.ForStmt); ok && loop.Cond != nil && code.Within(use.Pos(), loop.Cond) {
				return verdict.and(j.walk(loop, j.Var(it)))
			}
		}
	}
	return verdict
}

// walk judges a loop with a cursor once, however often it gets at an item.
func (j judge) walk(loop ast.Node, cursor *types.Var) Verdict {
	key := cursorLoop{loop, cursor}
	if _, known := j.walked[key]; !known {
		j.walked[key] = Verdict{}
		j.walked[key] = j.loop(effect.Loop{Node: loop, Cursor: cursor})
	}
	return j.walked[key]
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

// MapLoop describes a range over a map.
func MapLoop(a *effect.Analysis, s *ast.RangeStmt) effect.Loop {
	return effect.Loop{
		Node: s, Over: s.X, Vars: []ast.Expr{s.Key, s.Value},
		Items: []effect.Items{{Distinct: true}, valuesOf(a, s.X)},
	}
}

func (j judge) loop(loop effect.Loop) Verdict {
	behaviour := j.Behaviour(loop)
	alike := !loop.Filters && loop.Cursor == nil && !slices.ContainsFunc(loop.Vars, isUsed)
	if alike && !behaviour.Mutates {
		return Verdict{}
	}
	verdict := Verdict{Escape: behaviour.Escape}
	for _, c := range behaviour.Collections {
		var found Verdict
		if _, iterator := c.Target.(*ast.FuncLit); iterator {
			found = j.sequence(c.Target, c.Items)
		} else {
			found = j.held(c.Target, loop.Node, c.Items)
		}
		if c.Doubtful || alike || j.Diagnoses(loop.Node) {
			found = found.atMost(effect.Unproven)
		}
		verdict = verdict.and(found)
	}
	if verdict.Level == effect.Unproven {
		return verdict.and(j.visits(loop.Node))
	}
	return verdict
}

func isUsed(e ast.Expr) bool {
	id, isName := e.(*ast.Ident)
	return e != nil && (!isName || id.Name != "_")
}
