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

// visits judges the callers' functions that a loop is given to call, as in Each(func(u *Unit) { ... }).
func (j judge) visits(loop ast.Node) Verdict {
	f := j.Enclosing(loop)
	if f == nil || f.Object == nil || j.open[loop] {
		return Verdict{}
	}
	j.open[loop] = true
	for i, param := range slices.Collect(f.Signature.Params().Variables()) {
		if slices.ContainsFunc(j.Called(param), func(call *ast.CallExpr) bool { return code.Within(call.Pos(), loop) }) {
			verdict, items := unproven("the loop calls "+param.Name()+" in that order"), effect.Items{VisitedBy: i + 1, Stoppable: mayStop(loop)}
			verdict.Returned, verdict.Besides = &items, effect.Unproven
			for _, use := range j.Mentions(f.Object) {
				if call, role, _ := j.Parent(use); role == edge.CallExpr_Fun {
					use = call.(ast.Expr)
				}
				if found := j.use(use, f.Object, items, verdict.Escape); found.Level == effect.Evident {
					return evident("where " + j.Enclosed(use) + " supplies " + param.Name() + ", " + found.How)
				}
			}
			return verdict
		}
	}
	return Verdict{}
}

// visitor judges a function that is called for each item.
func (j judge) visitor(e ast.Expr, stoppable bool) Verdict {
	verdict := unproven("the loop calls " + code.Short(e) + " in that order")
	if f := j.FuncOf(e); f != nil && !j.open[f.Node] {
		j.open[f.Node] = true
		loop, results := callback(f), f.Signature.Results()
		loop.Filters = !stoppable || results.Len() != 1 || !hazard.IsBasic(results.At(0).Type(), types.IsBoolean) // only false stops it
		for range loop.Vars {
			loop.Items = append(loop.Items, effect.Items{Distinct: len(loop.Items) == 0})
		}
		if found := j.loop(loop); found.Level == effect.Evident {
			return evident(found.How)
		}
	}
	return verdict
}

// mayStop reports whether anything in a loop may end it early.
func mayStop(loop ast.Node) bool {
	for n := range ast.Preorder(loop) {
		jump, jumps := n.(*ast.BranchStmt)
		if _, returns := n.(*ast.ReturnStmt); returns || jumps && jump.Tok != token.CONTINUE {
			return true
		}
	}
	return false
}
