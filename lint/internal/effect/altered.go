package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// arrayAltered reports whether an array that v is or holds may change in place, as by slices.Sort(v[:]).
func (a *Analysis) arrayAltered(v *types.Var) bool {
	trail := arrayTrail{a, map[*types.Var]bool{}}
	return holdsArray(v.Type()) && slices.ContainsFunc(a.Mentions(v), trail.reachesChange)
}

func holdsArray(t types.Type) bool {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool { return holdsArray(field.Type()) })
	}
	return hazard.Is[*types.Array](t)
}

// An arrayTrail follows a variable down to its arrays, and on through the slices that are made of them.
type arrayTrail struct {
	*Analysis
	seen map[*types.Var]bool
}

// reachesChange reports whether the use of e, a variable or a part of its own memory, changes an element.
func (t arrayTrail) reachesChange(e ast.Expr) bool {
	switch parent, role, _ := t.Parent(e); {
	case role == edge.SelectorExpr_X && hazard.Is[*types.Struct](t.TypeOf(e)):
		return t.reachesChange(parent.(ast.Expr))
	case role == edge.IndexExpr_X && hazard.Is[*types.Array](t.TypeOf(e)):
		return t.changesElement(parent.(ast.Expr))
	case role == edge.SliceExpr_X && hazard.Is[*types.Array](t.TypeOf(e)):
		return t.changesSlice(parent.(ast.Expr))
	}
	return false
}

func (t arrayTrail) changesElement(e ast.Expr) bool {
	switch parent, role, _ := t.Parent(e); role {
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X:
		return true
	case edge.UnaryExpr_X:
		return parent.(*ast.UnaryExpr).Op == token.AND
	case edge.SelectorExpr_X:
		sel := parent.(*ast.SelectorExpr)
		return t.TakesAddress(sel) || hazard.Is[*types.Struct](t.TypeOf(e)) && t.changesElement(sel)
	}
	return t.reachesChange(e)
}

func (t arrayTrail) changesSlice(e ast.Expr) bool {
	if alias := t.Var(t.Destination(e)); code.IsLocal(alias) && !t.seen[alias] {
		t.seen[alias] = true
		return slices.ContainsFunc(t.Mentions(alias), t.changesSlice)
	}
	switch parent, role, _ := t.Parent(e); role {
	case edge.IndexExpr_X:
		return t.changesElement(parent.(ast.Expr))
	case edge.SliceExpr_X:
		return t.changesSlice(parent.(ast.Expr))
	case edge.SelectorExpr_X:
		call, _, _ := t.Parent(parent)
		return t.changesOperand(call, e)
	case edge.CallExpr_Args:
		if call := parent.(*ast.CallExpr); t.Converted(call) != nil {
			return !hazard.IsBasic(t.TypeOf(call), types.IsString) && !hazard.Is[*types.Array](t.TypeOf(call)) && t.changesSlice(call)
		}
		return t.changesOperand(parent, e)
	}
	return false
}

// These write to the slice that is their first argument, or to the room behind it.
var fillers = names(`append clear copy *.Append* *.Put* *.Read *.Decode *.Encode *.EncodeRune *.FillBytes hash.Hash*.Sum`)

func (a *Analysis) changesOperand(n ast.Node, slice ast.Expr) bool {
	call, name := a.Call(n)
	if call == nil {
		return false
	}
	i := slices.Index(a.Operands(call), slice)
	if fn := a.Callee(call); isContained(fn) || fn == nil && a.FuncOf(call.Fun) == nil {
		return i == 0 && (changers.has(name) || Sorts(name)) || slices.Index(call.Args, slice) == 0 && fillers.has(name)
	}
	if summary := a.Summary(a.Callee(call)); summary != nil {
		return slices.ContainsFunc(slices.Concat(summary.Accesses, summary.Details), func(access Access) bool {
			return access.changes() && access.Place.Root.Input == i+1
		})
	}
	return a.FuncOf(call.Fun) != nil
}
