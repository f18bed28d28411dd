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
	if _, known := j.judged[e]; !known {
		j.judged[e] = Verdict{}
		j.judged[e] = j.destination(e, items)
	}
	return j.judged[e]
}

func (j judge) destination(e ast.Expr, items effect.Items) Verdict {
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
		return j.exposed(j.Enclosing(e), i)
	case edge.BinaryExpr_X:
		return Verdict{} // compared with nil
	case edge.IndexExpr_X:
		return j.indexed(parent.(*ast.IndexExpr))
	case edge.KeyValueExpr_Value, edge.CompositeLit_Elts:
		return j.inLiteral(e)
	case edge.SendStmt_Value:
		return evident(code.Short(e) + " is sent in that order")
	case edge.SliceExpr_X:
		return j.sliced(parent.(*ast.SliceExpr), items)
	case edge.CallExpr_Args:
		return j.argument(e, parent.(*ast.CallExpr), items)
	}
	return unproven(code.Short(e) + " is used in that order")
}

func (j judge) rangeOver(s *ast.RangeStmt, items effect.Items) Verdict {
	loop := effect.Loop{Node: s, Vars: []ast.Expr{s.Key, s.Value}, Items: []effect.Items{items, {}}}
	if hazard.Is[*types.Slice](j.TypeOf(s.X)) {
		if index := j.Var(s.Key); index != nil && len(j.Mentions(index)) > 0 {
			return j.numbered(s, index, items)
		}
		loop.Vars = loop.Vars[1:]
	}
	return j.loop(loop)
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
	how := code.Short(call.Fun) + " gets them in that order"
	verdict := unproven(how)
	if param := j.Parameter(e); param != nil && len(j.Mentions(param)) > 0 {
		f := j.FuncOf(call.Fun)
		found, _ := j.uses(j.Mentions(param)[0], f.Node, f.Body.Lbrace, items)
		if found.harmless() {
			return found
		}
		if found.floor() == effect.Evident {
			return evident(how + ", and " + found.How)
		}
		if found.Returned != nil {
			return verdict.and(j.sequence(call, items))
		}
	}
	_, name := j.Call(call)
	switch {
	case j.OnlyLogged(e):
		return cleared
	case j.SeemsOnlyLogged(e), j.passedToLogger(call):
	case effect.Serializes(name), j.Summary(j.Callee(call)).Streams(slices.Index(j.Operands(call), e)) && j.Parameter(e) == nil:
		return evident(how)
	}
	return verdict
}

// passedToLogger reports whether a value is part of the arguments of what is named like a logger.
func (j judge) passedToLogger(e ast.Expr) bool {
	for around := range j.Ancestors(e) {
		if call, _ := j.Call(around); call != nil && j.MayLog(call) {
			return true
		}
	}
	return false
}
