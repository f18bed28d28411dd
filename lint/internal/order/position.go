package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
)

// sliced judges s[i:j].
func (j judge) sliced(slice *ast.SliceExpr, items effect.Items) Verdict {
	switch end, constant := j.Number(slice.High); {
	case slice.Low == nil && slice.High == nil:
		return j.sequence(slice, items)
	case constant && end == 0:
		return Verdict{}
	case (slice.Low == nil || j.Fixed(slice.Low)) && !j.filledUpTo(slice) && !j.mayBeSingle(slice.X) && j.drainer(slice.X) == nil:
		return evident(code.Short(slice) + " takes some of them by position")
	}
	return unproven(code.Short(slice.X) + " is used in that order").and(j.sequence(slice, items))
}

// indexed judges s[i].
func (j judge) indexed(item *ast.IndexExpr) Verdict {
	verdict := unproven(code.Short(item.X) + " is indexed in that order")
	if hazard.Is[*types.Map](j.TypeOf(item.X)) {
		return verdict
	}
	for around := range j.Ancestors(item) {
		for n := range ast.Preorder(item.Index) {
			id, _ := n.(ast.Expr)
			if i := j.Var(id); code.IsLoop(around) && i != nil && around.Pos() < i.Pos() && i.Pos() < code.LoopBody(around).Pos() {
				return verdict.and(j.walk(around, i))
			}
		}
	}
	if loop := j.drainer(item.X); loop != nil {
		return verdict.and(j.walk(loop, j.Var(item.X)))
	}
	_, role, _ := j.Parent(item)
	if role == edge.AssignStmt_Lhs || j.inComparison(item) || j.mayBeSingle(item.X) || j.OnlyLogged(item) || j.startsFold(item) {
		return verdict
	}
	return evident(code.Short(item) + " picks one by position")
}

// startsFold recognises the first := s[0] that a loop over s then compares the rest with, or folds them into.
func (j judge) startsFold(item *ast.IndexExpr) bool {
	first := j.Var(j.Destination(item))
	return j.Fixed(item.Index) && code.IsLocal(first) && slices.ContainsFunc(j.Mentions(first), func(use ast.Expr) bool {
		if _, role, _ := j.Parent(use); role == edge.AssignStmt_Rhs {
			return false
		}
		return slices.ContainsFunc(slices.Collect(j.Ancestors(use)), func(loop ast.Node) bool {
			return code.IsLoop(loop) && loop.Pos() > item.End() && j.Contains(loop, item.X)
		})
	})
}

// drainer returns the for len(s) > 0 { ... } around a use of a local work list, or nil.
func (j judge) drainer(list ast.Expr) *ast.ForStmt {
	for around := range j.Ancestors(list) {
		if loop, ok := around.(*ast.ForStmt); ok && code.IsLocal(j.Var(list)) {
			if op, limit := j.lengthTest(loop.Cond, list); op != token.ILLEGAL && limit == 0 {
				return loop
			}
		}
	}
	return nil
}

// inComparison recognises the s[i] of func(i, j int) bool { ... }.
func (j judge) inComparison(e *ast.IndexExpr) bool {
	f, i := j.Enclosing(e), j.Var(e.Index)
	return f != nil && f.Object == nil && i != nil && i.Kind() == types.ParamVar
}

// filledUpTo recognises the s[:n] that ends a filling by s[n] = x; n++.
func (j judge) filledUpTo(slice *ast.SliceExpr) bool {
	return slice.Low == nil && slices.ContainsFunc(j.Stores(j.Var(slice.High)), func(s code.Store) bool { return s.Op == token.INC })
}

// numbered judges a range over a slice that uses the index.
func (j judge) numbered(s *ast.RangeStmt, index *types.Var, items effect.Items) Verdict {
	verdict := unproven(code.Short(s.X) + " is indexed in that order")
	for _, use := range j.Mentions(index) {
		parent, role, _ := j.Parent(use)
		switch slot, _ := parent.(*ast.IndexExpr); {
		case role == edge.IndexExpr_Index:
			if _, role, _ := j.Parent(slot); role == edge.AssignStmt_Lhs && !j.Same(slot.X, s.X) {
				verdict = verdict.and(j.held(slot.X, s, effect.Items{}))
			}
		case j.stored(use):
			return evident(code.Short(s.X) + " is numbered in that order")
		}
	}
	return verdict.and(j.loop(effect.Loop{Node: s, Vars: []ast.Expr{s.Value}, Items: []effect.Items{items}, Cursor: index}))
}

// stored reports whether a number, perhaps after some arithmetic, is put in a field or an element.
func (j judge) stored(e ast.Expr) bool {
	parent, role, _ := j.Parent(e)
	if outer, ok := parent.(ast.Expr); ok && hazard.IsBasic(j.TypeOf(outer), types.IsNumeric) &&
		(j.Converted(outer) != nil || role == edge.BinaryExpr_X || role == edge.BinaryExpr_Y) {
		return j.stored(outer)
	}
	return role == edge.KeyValueExpr_Value || j.Destination(e) != nil && !code.IsLocal(j.Var(j.Destination(e)))
}
