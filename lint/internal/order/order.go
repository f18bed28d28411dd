// Package order decides whether the order of a map iteration can escape.
//
// A loop is harmless if its iterations commute. What it collects, and what
// maps.Keys and the like return, is a sequence in arbitrary order; that is
// harmless if it is sorted without ties before anything depends on its order.
package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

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
		return j.sequence(call, valuesOf(a.Package, call.Args[0]))
	case site.Hazard == hazard.MapSequence:
		return j.sequence(call, keys)
	case site.Hazard == hazard.MapCallback:
		if f := j.FuncOf(call.Args[len(call.Args)-1]); f != nil && f.Object == nil {
			var names []ast.Expr
			for _, field := range f.Node.(*ast.FuncLit).Type.Params.List {
				for _, name := range field.Names {
					names = append(names, name)
				}
			}
			return j.loop(effect.Loop{Node: f.Node, Vars: names, Items: []effect.Items{keys, {}}})
		}
	}
	return Verdict{Escape: "nothing shows that the order does not matter"}
}

// Result judges what a caller does with a result that is in arbitrary order.
func Result(a *effect.Analysis, call *ast.CallExpr, items effect.Items) Verdict {
	return judge{a, map[ast.Node]bool{}}.sequence(call, items)
}

// MapLoop describes a range over a map.
func MapLoop(a *effect.Analysis, s *ast.RangeStmt) effect.Loop {
	return effect.Loop{
		Node: s, Over: s.X, Vars: []ast.Expr{s.Key, s.Value},
		Items: []effect.Items{{Distinct: true}, valuesOf(a.Package, s.X)},
	}
}

// singleEntry reports whether a check of len leaves the loop at most one entry.
func (j judge) singleEntry(loop *ast.RangeStmt) bool {
	isOne := func(cond ast.Expr, ops ...token.Token) bool {
		x, op, y := code.Arithmetic(cond)
		call, name := j.Call(x)
		limit, _ := j.Number(y)
		return name == "len" && j.Same(call.Args[0], loop.X) && limit == 1 && slices.Contains(ops, op)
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

// valuesOf finds the field by which a map is keyed, if every store shows it:
// m[u.ID] = u, or m[id] = &Unit{ID: id}.
func valuesOf(p *code.Package, m ast.Expr) (items effect.Items) {
	v := p.Var(m)
	if v == nil {
		return items
	}
	for _, s := range p.Stores(v) {
		slot, ok := ast.Unparen(s.Target).(*ast.IndexExpr)
		if !ok || s.Op != token.ASSIGN {
			continue
		}
		field := keyField(p, slot.Index, s.Value)
		if field == "" && items.Fields != nil && writesBack(p, slot, s.Value) {
			continue
		}
		if field == "" || items.Fields != nil && items.Fields[0] != field {
			return effect.Items{}
		}
		items = effect.Items{Distinct: true, Fields: []string{field}}
	}
	return items
}

// writesBack recognises the end of u := m[k]; u.HP--; m[k] = u.
func writesBack(p *code.Package, slot *ast.IndexExpr, value ast.Expr) bool {
	stores := p.Stores(p.Var(value))
	return len(stores) > 0 && (p.Same(stores[0].Value, slot) || stores[0].Op == token.RANGE && p.Same(stores[0].Value, slot.X))
}

func keyField(p *code.Package, key, value ast.Expr) string {
	if sel, ok := p.Resolve(key).(*ast.SelectorExpr); ok && p.Same(sel.X, value) {
		return sel.Sel.Name
	}
	value = ast.Unparen(value)
	for _, s := range p.Stores(p.Var(value)) { // the latest assignment of the variable, if it is one
		if s.Op == token.ASSIGN && s.At.Pos() < key.Pos() && code.IsLocal(p.Var(s.Target)) {
			value = ast.Unparen(s.Value)
		}
	}
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = p.Resolve(address.X)
	}
	if lit, ok := value.(*ast.CompositeLit); ok {
		for i := range lit.Elts {
			if field, e := p.Field(lit, i); field != nil && p.Same(e, key) {
				return field.Name()
			}
		}
	}
	return ""
}

func (j judge) loop(loop effect.Loop) Verdict {
	behaviour := j.Behaviour(loop)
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

// sequence judges the use that is made of e, whose items are in arbitrary order.
func (j judge) sequence(e ast.Expr, items effect.Items) Verdict {
	if j.open[e] {
		return Verdict{}
	}
	j.open[e] = true
	parent, role, i := j.Parent(e)
	if target := j.Destination(e); target != nil {
		return j.held(target, parent, items)
	}
	switch role {
	case edge.AssignStmt_Lhs:
		return Verdict{}
	case edge.RangeStmt_X:
		return j.rangeOver(parent.(*ast.RangeStmt), items)
	case edge.ReturnStmt_Results:
		if i == 0 {
			return j.returned(j.Enclosing(e), items)
		}
	case edge.BinaryExpr_X:
		return Verdict{} // compared with nil
	case edge.SliceExpr_X:
		if slice := parent.(*ast.SliceExpr); slice.Low == nil && slice.High == nil {
			return j.sequence(slice, items)
		} else if end, ok := j.Number(slice.High); ok && end == 0 {
			return Verdict{}
		}
	case edge.CallExpr_Args:
		return j.argument(e, parent.(*ast.CallExpr), items)
	}
	return Verdict{Escape: code.Short(e) + " is used in that order"}
}

func (j judge) rangeOver(s *ast.RangeStmt, items effect.Items) Verdict {
	loop := effect.Loop{Node: s, Vars: []ast.Expr{s.Key, s.Value}, Items: []effect.Items{items, {}}}
	if hazard.Is[*types.Slice](j.TypeOf(s.X)) {
		if index := j.Var(s.Key); index != nil && len(j.Mentions(index)) > 0 {
			return Verdict{Escape: code.Short(s.X) + " is indexed in that order"}
		}
		loop.Vars = loop.Vars[1:]
	}
	return j.loop(loop)
}

func (j judge) returned(f *code.Func, items effect.Items) Verdict {
	calls, complete := j.Calls(f)
	if complete && !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return j.sequence(call, items).Escape != "" }) {
		return Verdict{}
	}
	if f.Object == nil {
		return Verdict{Escape: "the items are returned in that order"}
	}
	return Verdict{f.Object.Name() + " returns them in that order", &items}
}

func (j judge) argument(e ast.Expr, call *ast.CallExpr, items effect.Items) Verdict {
	if j.Converted(call) != nil {
		return j.sequence(call, items)
	}
	if j.Logs(call) {
		return Verdict{}
	}
	switch _, name := j.Call(call); strings.TrimPrefix(name, "golang.org/x/exp/") {
	case "len", "cap", "clear", "slices.Sorted", "slices.Contains", "slices.ContainsFunc", "slices.Min", "slices.Max",
		"maps.Collect", "maps.Insert":
		return Verdict{}
	case "slices.Collect", "slices.Values", "slices.Clone", "slices.Clip", "slices.Grow", "slices.DeleteFunc":
		return j.sequence(call, items)
	case "append", "slices.AppendSeq", "slices.Concat":
		if name == "append" && ast.Unparen(call.Args[0]) != e && !call.Ellipsis.IsValid() {
			break
		}
		return j.sequence(call, items)
	case "slices.SortedFunc", "slices.SortedStableFunc", "slices.MinFunc", "slices.MaxFunc":
		if j.total(call, items) {
			return Verdict{}
		}
		return ties(call)
	}
	if param := j.Parameter(e); param != nil && len(j.Mentions(param)) > 0 {
		f := j.FuncOf(call.Fun)
		if verdict, _ := j.uses(j.Mentions(param)[0], f.Node, f.Body.Lbrace, items); verdict.Escape == "" {
			return verdict
		}
	}
	return Verdict{Escape: code.Short(call.Fun) + " gets them in that order"}
}

func ties(sort *ast.CallExpr) Verdict {
	return Verdict{Escape: code.Short(sort.Fun) + " can tie, which leaves tied items in that order"}
}

// held judges a variable or field that holds a sequence once source has run.
func (j judge) held(target ast.Expr, source ast.Node, items effect.Items) Verdict {
	if id, ok := target.(*ast.Ident); ok && id.Name == "_" {
		return Verdict{}
	}
	if group, ok := ast.Unparen(target).(*ast.IndexExpr); ok && j.eachSorted(group.X, source, items) {
		return Verdict{}
	}
	verdict, sorted := j.uses(target, source, source.End(), items)
	v := j.Var(target)
	if sorted || verdict.Escape != "" || code.IsLocal(v) && v.Kind() != types.ResultVar {
		return verdict
	}
	if f := j.Enclosing(source); v != nil && f != nil && f.Signature.Results().Len() > 0 && f.Signature.Results().At(0) == v {
		return j.returned(f, items)
	}
	return Verdict{Escape: code.Short(target) + " keeps that order"}
}

// uses judges each use of target that may come after source, from the position
// start on, until one sorts it on every path.
func (j judge) uses(target ast.Expr, source ast.Node, start token.Pos, items effect.Items) (verdict Verdict, sorted bool) {
	var scope ast.Node = source
	for ancestor := range j.Ancestors(source) {
		if _, isFile := ancestor.(*ast.File); !isFile {
			scope = ancestor
		}
	}
	var later, earlier []ast.Expr
	for _, use := range j.Mentions(j.Object(target)) {
		switch {
		case !code.Within(use.Pos(), scope) || !j.Same(use, target):
		case use.Pos() >= start:
			later = append(later, use)
		case !code.Within(use.Pos(), source) && j.repeats(use, source, target):
			earlier = append(earlier, use)
		}
	}
	var sortedUntil token.Pos
	for _, use := range append(later, earlier...) {
		if use.Pos() >= start && use.Pos() < sortedUntil {
			continue
		}
		call, total := j.sorts(use, items)
		if call == nil {
			if !j.grows(use) {
				verdict = verdict.and(j.sequence(use, items))
			}
			continue
		}
		if !total {
			if sortedUntil = call.End(); j.sortedAgain(later, call, items) {
				continue
			}
			return ties(call), true
		}
		block := j.reach(call, target)
		if code.Within(start-1, block) || code.Within(start, block) {
			return verdict, true
		}
		sortedUntil = block.End()
	}
	return verdict, false
}

// sortedAgain reports whether a later sort makes a tying one irrelevant.
func (j judge) sortedAgain(uses []ast.Expr, first *ast.CallExpr, items effect.Items) bool {
	return slices.ContainsFunc(uses, func(use ast.Expr) bool {
		_, total := j.sorts(use, items)
		return use.Pos() > first.End() && total
	})
}

// repeats reports whether a use that is written before source can run after it.
func (j judge) repeats(use ast.Expr, source ast.Node, target ast.Expr) bool {
	for ancestor := range j.Ancestors(use) {
		_, closure := ancestor.(*ast.FuncLit)
		around := code.Within(source.Pos(), ancestor)
		if closure && !around || code.IsLoop(ancestor) && around && !code.Within(j.Object(target).Pos(), ancestor) {
			return true
		}
	}
	return false
}

// grows recognises the use of s in s = append(s, x).
func (j judge) grows(use ast.Expr) bool {
	parent, _, i := j.Parent(use)
	call, name := j.Call(parent)
	return name == "append" && i == 0 && j.Same(j.Destination(call), use)
}

// reach returns the block in which everything after a sort sees target sorted.
// A test of target's length around the sort does not narrow it.
func (j judge) reach(sort *ast.CallExpr, target ast.Expr) ast.Node {
	for block := range j.Ancestors(sort) {
		if code.Statements(block) == nil {
			continue
		}
		if test, role, _ := j.Parent(block); role == edge.IfStmt_Body {
			x, op, y := code.Arithmetic(test.(*ast.IfStmt).Cond)
			call, name := j.Call(x)
			if least, ok := j.Number(y); ok && least <= 1 && op == token.GTR && name == "len" && j.Same(call.Args[0], target) {
				continue
			}
		}
		return block
	}
	return sort
}

// eachSorted reports whether the next use of a map of slices is a loop that sorts them all.
func (j judge) eachSorted(groups ast.Expr, source ast.Node, items effect.Items) bool {
	mentions := j.Mentions(j.Object(groups))
	i := slices.IndexFunc(mentions, func(use ast.Expr) bool { return use.Pos() >= source.End() })
	if i < 0 {
		return false
	}
	parent, role, _ := j.Parent(mentions[i])
	if role != edge.RangeStmt_X || j.Enclosing(parent).Node != j.Enclosing(source).Node {
		return false
	}
	loop := parent.(*ast.RangeStmt)
	for n := range ast.Preorder(loop.Body) {
		use, _ := n.(ast.Expr)
		if use != nil && (j.Same(use, loop.Value) || j.Same(use, &ast.IndexExpr{X: groups, Index: loop.Key})) {
			_, total := j.sorts(use, items)
			return total
		}
	}
	return false
}
