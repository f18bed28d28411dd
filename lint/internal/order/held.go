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

// held judges a variable or field that holds a sequence once source has run.
func (j judge) held(target ast.Expr, source ast.Node, items effect.Items) Verdict {
	verdict := j.heldUnsorted(target, source, items)
	if verdict.Level == effect.Evident && slices.ContainsFunc(j.Mentions(j.Object(target)), func(use ast.Expr) bool {
		return use.Pos() >= source.End() && j.Declaration(use) == j.Declaration(source) && j.maySort(use)
	}) {
		return verdict.atMost(effect.Unproven)
	}
	return verdict
}

// heldUnsorted is held, without regard to sorts that cannot be followed.
func (j judge) heldUnsorted(target ast.Expr, source ast.Node, items effect.Items) Verdict {
	if id, ok := target.(*ast.Ident); ok && id.Name == "_" {
		return Verdict{}
	}
	if group, ok := ast.Unparen(target).(*ast.IndexExpr); ok {
		if sort, tied := j.eachSorted(group.X, source, items); sort != nil && tied.harmless() {
			return tied
		}
	}
	verdict, sort := j.uses(target, source, source.End(), items)
	v := j.Var(target)
	if verdict.Level == effect.Evident || j.private(v) {
		return verdict
	}
	if sort != nil {
		if seen := j.seenBetween(target, source, sort); seen.harmless() {
			return verdict.and(seen)
		}
	}
	kept := j.kept(j.Holder(target), code.Short(target))
	if f := j.Enclosing(source); f != nil {
		switch i := slices.Index(slices.Collect(f.Signature.Results().Variables()), v); {
		case sort != nil && f.Fails() && i != 0:
			kept = kept.atMost(effect.Unproven) // it may stay unsorted only on failure
		case sort != nil && f.Fails():
			kept = j.returned(f, items).atMost(effect.Unproven)
		case i == 0:
			kept = j.returned(f, items)
		case i > 0:
			kept = j.exposed(f, i)
		}
	}
	return verdict.and(kept)
}

// private reports whether a slice can only be seen by naming v.
func (j judge) private(v *types.Var) bool {
	if !code.IsLocal(v) || v.Kind() == types.ResultVar {
		return false
	}
	return !slices.ContainsFunc(j.Stores(v), func(s code.Store) bool {
		window, ok := ast.Unparen(s.Value).(*ast.SliceExpr)
		return s.Element() && v.Kind() == types.ParamVar ||
			ok && hazard.Is[*types.Array](j.TypeOf(window.X)) && !code.IsLocal(j.Var(window.X))
	})
}

// seenBetween judges whether a caller, or a callee that is handed its owner, can see target before it is sorted.
func (j judge) seenBetween(target ast.Expr, source ast.Node, sort *ast.CallExpr) (verdict Verdict) {
	seen := unproven(code.Short(target) + " may be seen before it is sorted")
	owner := target
	for sel, ok := owner.(*ast.SelectorExpr); ok; sel, ok = owner.(*ast.SelectorExpr) {
		owner = sel.X
	}
	f := j.Enclosing(source)
	if f == nil {
		return verdict
	}
	for n := range ast.Preorder(f.Body) {
		if n.Pos() < source.End() || n.Pos() >= sort.Pos() {
			continue
		}
		switch n := n.(type) {
		case *ast.ReturnStmt:
			if n.Results != nil && code.IsLocal(j.Var(target)) {
				continue
			}
			if !j.onlyWhenEmpty(n, target) {
				return seen
			}
			verdict = cleared
		case *ast.CallExpr:
			if owner != target && slices.ContainsFunc(j.Operands(n), func(e ast.Expr) bool { return j.Same(e, owner) }) &&
				j.Summary(j.Callee(n)).MayUse(j.Var(target)) {
				return seen
			}
		}
	}
	return verdict
}

// uses judges each use of target that may come after source, from the position
// start on, until one sorts it on every path. It also returns that sort.
func (j judge) uses(target ast.Expr, source ast.Node, start token.Pos, items effect.Items) (verdict Verdict, sort *ast.CallExpr) {
	scope := j.Declaration(source)
	var later, earlier []ast.Expr
	for _, use := range j.Mentions(j.Object(target)) {
		switch {
		case !code.Within(use.Pos(), scope) || !j.Same(use, target):
		case use.Pos() >= start:
			later = append(later, use)
		case !code.Within(use.Pos(), source) && j.Repeats(use, source, j.Object(target)):
			earlier = append(earlier, use)
		}
	}
	var sortedUntil token.Pos
	for _, use := range append(later, earlier...) {
		if use.Pos() >= start && use.Pos() < sortedUntil {
			continue
		}
		call, tied := j.sorts(use, items)
		if call == nil {
			if !j.grows(use) {
				verdict = verdict.and(j.sequence(use, items))
			}
			continue
		}
		if mixed := items; tied.harmless() && j.mixesMaps(use, source, call, items) {
			mixed.Mixed = true
			_, tied = j.sorts(use, mixed)
		}
		if !tied.harmless() {
			if sortedUntil = call.End(); j.sortedAgain(later, call, items) {
				continue
			}
			return verdict.and(tied), call
		}
		verdict = verdict.and(tied)
		block := j.reach(call, target)
		if code.Within(start-1, block) || code.Within(start, block) {
			return verdict, call
		}
		sortedUntil = block.End()
	}
	return verdict, nil
}

// mixesMaps reports whether an unstable sort gets items that are made from the keys
// of several maps, or in several passes over one.
func (j judge) mixesMaps(list ast.Expr, source ast.Node, sort *ast.CallExpr, items effect.Items) bool {
	_, name := j.Call(sort)
	if !code.IsLoop(source) || !items.Copied || strings.Contains(name, "Stable") {
		return false
	}
	for around := range j.Ancestors(source) {
		if code.IsLoop(around) && !code.Within(sort.Pos(), around) {
			return true
		}
	}
	block, _, _ := j.Parent(source)
	return slices.ContainsFunc(j.Mentions(j.Object(list)), func(use ast.Expr) bool {
		return use.Pos() < sort.Pos() && !code.Within(use.Pos(), source) && j.grows(use) && j.Same(use, list) &&
			slices.ContainsFunc(code.Statements(block), func(stmt ast.Stmt) bool { return code.IsLoop(stmt) && code.Within(use.Pos(), stmt) })
	})
}

// sortedAgain reports whether a later sort makes a tying one irrelevant.
func (j judge) sortedAgain(uses []ast.Expr, earlier *ast.CallExpr, items effect.Items) bool {
	return slices.ContainsFunc(uses, func(use ast.Expr) bool {
		again, tied := j.sorts(use, items)
		return use.Pos() > earlier.End() && again != nil && tied.harmless()
	})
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
			if op, least := j.lengthTest(test.(*ast.IfStmt).Cond, target); op == token.GTR && least <= 1 || op == token.NEQ && least == 0 {
				continue
			}
		}
		return block
	}
	return sort
}

// eachSorted judges the sort, if the next use of a map of slices is a loop that sorts them all.
func (j judge) eachSorted(groups ast.Expr, source ast.Node, items effect.Items) (*ast.CallExpr, Verdict) {
	mentions := j.Mentions(j.Object(groups))
	i := slices.IndexFunc(mentions, func(use ast.Expr) bool { return use.Pos() >= source.End() })
	if i < 0 {
		return nil, Verdict{}
	}
	parent, role, _ := j.Parent(mentions[i])
	if role != edge.RangeStmt_X || j.Enclosing(parent).Node != j.Enclosing(source).Node {
		return nil, Verdict{}
	}
	loop := parent.(*ast.RangeStmt)
	for n := range ast.Preorder(loop.Body) {
		use, _ := n.(ast.Expr)
		if use != nil && (j.Same(use, loop.Value) || j.Same(use, &ast.IndexExpr{X: groups, Index: loop.Key})) {
			if sort, tied := j.sorts(use, items); sort != nil && j.reach(sort, use) == loop.Body {
				return sort, tied
			}
			break
		}
	}
	return nil, Verdict{}
}
