package order

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
	"github.com/sametick/sametick/lint/internal/formula"
)

// sorts returns the call that sorts the slice e in place, if that is e's use,
// and whether ties let the order through.
func (j judge) sorts(e ast.Expr, items effect.Items) (*ast.CallExpr, Verdict) {
	parent, role, i := j.Parent(e)
	if role == edge.SelectorExpr_X {
		parent, _, _ = j.Parent(parent)
	} else if role != edge.CallExpr_Args || i > 0 && j.Parameter(e) == nil {
		return nil, Verdict{}
	}
	call, name := j.Call(parent)
	if call == nil {
		return nil, Verdict{}
	}
	if _, role, _ := j.Parent(call); role == edge.DeferStmt_Call || role == edge.GoStmt_Call {
		return nil, Verdict{}
	}
	switch strings.TrimPrefix(name, "golang.org/x/exp/") {
	case "slices.Sort", "sort.Ints", "sort.Strings", "sort.Float64s", "sort.IntSlice.Sort", "sort.StringSlice.Sort":
		return call, Verdict{}
	case "slices.SortFunc", "slices.SortStableFunc":
		return call, j.sortedBy(call, call.Args[len(call.Args)-1], items)
	case "sort.Slice", "sort.SliceStable":
		return call, j.sortedByIndex(call, e, items, func(indices ...*formula.Term) *formula.Term {
			return j.Formulas.Apply(call.Args[len(call.Args)-1], indices...)
		}).and(j.comparatorEffects(j.FuncOf(call.Args[len(call.Args)-1])))
	case "sort.Sort", "sort.Stable":
		return call, j.sortedByMethod(call, e, items)
	case "sort.Reverse":
		if outer, _ := j.sorts(call, items); outer != nil {
			return outer, j.sortedByMethod(outer, e, items)
		}
	}
	if j.Converted(call) != nil {
		return j.sorts(call, items)
	}
	return j.helperSorts(call, e, items)
}

// maySort recognises a sort that cannot be followed: of a part of e, of another name or a wrapper for it,
// by another package's helper, or only if some count is more than one.
func (j judge) maySort(e ast.Expr) bool {
	if sort, tied := j.sorts(e, effect.Items{}); sort != nil {
		return tied.Level != effect.Evident && j.unlessFew(e)
	}
	sorted := func(list ast.Expr) bool {
		sort, tied := j.sorts(list, effect.Items{})
		return sort != nil && tied.Level != effect.Evident
	}
	parent, role, _ := j.Parent(e)
	if alias := j.Var(j.Destination(e)); code.IsLocal(alias) && !j.Reassigned(alias) {
		return slices.ContainsFunc(j.Mentions(alias), sorted)
	}
	if field, ok := j.Destination(e).(*ast.SelectorExpr); ok {
		return slices.ContainsFunc(j.Mentions(j.Object(field.X)), j.givenToSorter)
	}
	if tail, ok := parent.(*ast.SliceExpr); ok && role == edge.SliceExpr_X && tail.High == nil {
		return sorted(tail) || j.maySort(tail)
	}
	call, _ := j.Call(parent)
	return j.givenToSorter(e) || call != nil && j.FuncOf(call.Fun) == nil && j.Summary(j.Callee(call)).Changes(slices.Index(j.Operands(call), e))
}

// givenToSorter reports whether e, perhaps wrapped as in sort.Sort(byName{e}), is the first operand of a function that sorts.
func (j judge) givenToSorter(e ast.Expr) bool {
	parent, role, _ := j.Parent(e)
	call, name := j.Call(parent)
	if call != nil && j.Var(call.Fun) != nil && j.FuncOf(call.Fun) == nil {
		name = "." + j.Var(call.Fun).Name()
	}
	switch {
	case effect.Sorts(name):
		_, role, _ = j.Parent(call)
		return role != edge.DeferStmt_Call && slices.Index(j.Operands(call), e) == 0
	case call != nil && j.FuncOf(call.Fun) != nil, role == edge.CompositeLit_Elts, role == edge.KeyValueExpr_Value, role == edge.UnaryExpr_X:
		return j.givenToSorter(parent.(ast.Expr))
	}
	return false
}

// unlessFew recognises what is in the body of if n > 1 { ... }.
func (j judge) unlessFew(n ast.Node) bool {
	for around := range j.Ancestors(n) {
		if test, role, _ := j.Parent(around); role == edge.IfStmt_Body {
			_, op, y := code.Arithmetic(test.(*ast.IfStmt).Cond)
			limit, constant := j.Number(y)
			return constant && op == token.GTR && limit == 1
		}
	}
	return false
}

// helperSorts recognises a function of this package that sorts its operand before it does anything else with it.
func (j judge) helperSorts(call *ast.CallExpr, e ast.Expr, items effect.Items) (*ast.CallExpr, Verdict) {
	f, param := j.FuncOf(call.Fun), j.Parameter(e)
	if f != nil && ast.Unparen(j.Receiver(call)) == e {
		param = f.Signature.Recv()
	}
	if param == nil || len(j.Mentions(param)) == 0 || j.open[call] {
		return nil, Verdict{}
	}
	j.open[call] = true
	defer delete(j.open, call)
	use := j.Mentions(param)[0]
	inner, verdict := j.sorts(use, items)
	if inner == nil || j.reach(inner, use) != f.Body {
		return nil, Verdict{}
	}
	if verdict.Returned != nil {
		return call, j.result(call, *verdict.Returned)
	}
	return call, verdict
}
