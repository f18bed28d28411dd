package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// arrayChanges returns the uses by which an array that v is or holds may change in place, as in slices.Sort(v[:]).
func (a *Analysis) arrayChanges(v *types.Var) (uses []ast.Expr) {
	if !holdsArray(v.Type()) {
		return nil
	}
	trail := arrayTrail{a, map[*types.Var]bool{}}
	for _, use := range a.Mentions(v) {
		if trail.reachesChange(use) {
			uses = append(uses, use)
		}
	}
	return uses
}

// mayTouch is false if the use of a struct only selects another field than the named one.
func (a *Analysis) mayTouch(use ast.Expr, field string) bool {
	parent, _, _ := a.Parent(use)
	sel, ok := parent.(*ast.SelectorExpr)
	return !ok || sel.Sel.Name == field || len(a.Selections[sel].Index()) > 1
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

// changesSlice reports whether the use of e, a slice of the array or what wraps one, changes an element.
func (t arrayTrail) changesSlice(e ast.Expr) bool {
	if alias := t.Var(t.Destination(e)); code.IsLocal(alias) {
		return t.changesAlias(alias)
	}
	switch parent, role, _ := t.Parent(e); role {
	case edge.IndexExpr_X:
		return t.changesElement(parent.(ast.Expr))
	case edge.SliceExpr_X, edge.UnaryExpr_X, edge.KeyValueExpr_Value, edge.CompositeLit_Elts:
		return t.changesSlice(parent.(ast.Expr))
	case edge.SelectorExpr_X:
		if field := parent.(ast.Expr); t.Var(field) != nil {
			return hazard.Is[*types.Slice](t.TypeOf(field)) && t.changesSlice(field)
		}
		call, _, _ := t.Parent(parent)
		return t.changesOperand(call, e)
	case edge.CallExpr_Args:
		return t.changesOperand(parent, e)
	}
	return false
}

func (t arrayTrail) changesAlias(v *types.Var) bool {
	if t.seen[v] {
		return false
	}
	t.seen[v] = true
	return slices.ContainsFunc(t.Mentions(v), t.changesSlice)
}

// What the standard library does with a slice that is its first argument.
var (
	fillers   = names(`clear copy *.Put* *.Read *.Decode *.Encode *.EncodeRune *.FillBytes`)
	appenders = names(`append *.Append* hash.Hash*.Sum`)
	wrappers  = names(`sort.Reverse bytes.Trim*`)
)

func (t arrayTrail) changesOperand(n ast.Node, slice ast.Expr) bool {
	call, name := t.Call(n)
	if call == nil {
		return false
	}
	if t.Converted(call) != nil {
		return !hazard.IsBasic(t.TypeOf(call), types.IsString) && !hazard.Is[*types.Array](t.TypeOf(call)) && t.changesSlice(call)
	}
	i := t.OperandIndex(call, slice)
	if summary := t.Summary(t.Callee(call)); summary != nil {
		return slices.ContainsFunc(slices.Concat(summary.Accesses, summary.Details), func(a Access) bool {
			return a.changes() && a.Place.Root.Input == i+1
		}) || summary.Result.Place.Root.Input == i+1 && t.changesSlice(call)
	}
	cut, _ := slice.(*ast.SliceExpr)
	switch {
	case t.Parameter(slice) != nil: // of a literal, which has no summary
		return t.changesAlias(t.Parameter(slice))
	case i == 0 && (changers.has(name) || Sorts(name)), strings.HasPrefix(name, "io.Read"):
		return true
	case len(call.Args) == 0 || ast.Unparen(call.Args[0]) != slice:
		return false
	case appenders.has(name):
		return cut == nil || cut.High != nil // behind the whole array there is no room
	}
	return fillers.has(name) || wrappers.has(name) && t.changesSlice(call)
}
