package order

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
)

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
	if j.open[f.Body] {
		return Verdict{}
	}
	j.open[f.Body] = true
	defer delete(j.open, f.Body)
	calls, complete := j.Calls(f)
	escapes := slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return j.result(call, items).Escape != "" })
	if complete && !escapes {
		return Verdict{}
	}
	if escapes && items.SortedBy > 0 {
		return Verdict{Escape: "a caller has " + f.Object.Name() + " sort them by a function that can tie"}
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
	case "len", "cap", "clear", "slices.Sorted", "slices.Contains", "slices.Min", "slices.Max":
		return Verdict{}
	case "maps.Collect", "maps.Insert":
		if items.Distinct {
			return Verdict{}
		}
	case "slices.ContainsFunc":
		return j.filter(call.Args[len(call.Args)-1], nil, items)
	case "slices.DeleteFunc":
		return j.filter(call.Args[len(call.Args)-1], nil, items).and(j.sequence(call, items))
	case "slices.Collect", "slices.Values", "slices.Clone", "slices.Clip", "slices.Grow":
		return j.sequence(call, items)
	case "append", "slices.AppendSeq", "slices.Concat":
		if name == "append" && ast.Unparen(call.Args[0]) != e && !call.Ellipsis.IsValid() {
			break
		}
		return j.sequence(call, items)
	case "slices.SortedFunc", "slices.SortedStableFunc", "slices.MinFunc", "slices.MaxFunc":
		return j.sortedBy(call, call.Args[len(call.Args)-1], items)
	}
	if param := j.Parameter(e); param != nil && len(j.Mentions(param)) > 0 {
		f := j.FuncOf(call.Fun)
		if verdict, _ := j.uses(j.Mentions(param)[0], f.Node, f.Body.Lbrace, items); verdict.Escape == "" {
			return verdict
		}
	}
	return Verdict{Escape: code.Short(call.Fun) + " gets them in that order"}
}
