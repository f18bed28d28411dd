package order

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
)

// Result judges one use of a function whose verdict hangs on its callers.
func Result(a *effect.Analysis, use ast.Node, fn types.Object, callee Verdict) Verdict {
	return newJudge(a).use(use, fn, *callee.Returned, callee.Escape).and(Verdict{Escape: effect.Escape{Level: callee.Besides}})
}

func (j judge) use(use ast.Node, fn types.Object, items effect.Items, otherwise effect.Escape) Verdict {
	if call, ok := use.(*ast.CallExpr); ok && j.Callee(call) == fn {
		return j.result(call, items)
	}
	if loop, role, _ := j.Parent(use); role == edge.RangeStmt_X && items.VisitedBy > 0 {
		return j.rangeOver(loop.(*ast.RangeStmt), effect.Items{Distinct: true})
	}
	return Verdict{Escape: otherwise}
}

func (j judge) result(call *ast.CallExpr, items effect.Items) Verdict {
	if n := items.SortedBy; n > 0 && n <= len(call.Args) {
		items.SortedBy = 0
		return j.sortedBy(call, call.Args[n-1], items)
	}
	if n := items.VisitedBy; n > 0 && n <= len(call.Args) {
		return j.visitor(call.Args[n-1], items.Stoppable)
	}
	return j.sequence(call, items)
}

func (j judge) returned(f *code.Func, items effect.Items) Verdict {
	if j.open[f.Body] {
		return Verdict{}
	}
	j.open[f.Body] = true
	defer delete(j.open, f.Body)
	calls, complete := j.Calls(f)
	var worst effect.Escape
	for _, call := range calls {
		if found := j.result(call, items); found.Level > worst.Level {
			worst = effect.Escape{Level: found.Level, How: "in " + j.Enclosed(call) + " " + found.How}
		}
	}
	switch {
	case complete && worst.Level < effect.Unproven:
		return Verdict{Escape: worst}
	case f.Object == nil:
		return unproven("the items are returned in that order")
	case items.SortedBy > 0 && worst.Level >= effect.Unproven:
		return evident("a caller has " + f.Object.Name() + " sort them by a function that can tie").atMost(worst.Level)
	}
	verdict := evident(f.Object.Name() + " returns them in that order")
	switch leaves := j.leavesPackage(f.Object); {
	case worst.Level == effect.Evident && !leaves:
		verdict.How += ", and " + worst.How
	case items.SortedBy > 0 || !leaves:
		verdict.Level = effect.Unproven
	}
	verdict.Returned = &items
	return verdict
}

// exposed judges a sequence that is a result other than the first.
func (j judge) exposed(f *code.Func, i int) Verdict {
	how := "the items are returned in that order"
	calls, _ := j.Calls(f)
	if f.Object != nil && j.leavesPackage(f.Object) || slices.ContainsFunc(calls, func(call *ast.CallExpr) bool {
		parent, role, _ := j.Parent(call)
		return role == edge.AssignStmt_Rhs && j.held(parent.(*ast.AssignStmt).Lhs[i], parent, effect.Items{}).Level == effect.Evident
	}) {
		return evident(how)
	}
	return unproven(how)
}

// leavesPackage reports whether a function's results are for code that is not in sight:
// it is exported, or the package does not use it, directly or by way of an interface.
// Nothing imports a program, so there that can only be the callers of an interface.
func (j judge) leavesPackage(fn *types.Func) bool {
	if j.Pkg.Name() == "main" {
		return fn.Exported() && j.inInterface(fn)
	}
	return fn.Exported() || j.Mentions(fn) == nil && !j.inInterface(fn)
}

// inInterface reports whether the package uses an interface's method of fn's name.
func (j judge) inInterface(fn *types.Func) bool {
	for _, selection := range j.Selections {
		if selection.Obj().Name() == fn.Name() && types.IsInterface(selection.Recv()) {
			return true
		}
	}
	return false
}
