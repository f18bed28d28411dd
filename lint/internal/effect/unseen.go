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

// unseen reports whether a change is to a local variable that, after the loop, is at most logged.
func (w *walker) unseen(a Access, onlyLogged func(ast.Expr) bool) bool {
	v, loop := w.Var(unaddressed(a.target)), w.loop.Node
	if v == nil || v.Kind() != types.LocalVar || !a.Place.equal(Place{Root: w.root(v)}) || a.Op != Set && (a.Manner != Writes || !w.isOwnBuffer(v)) {
		return false
	}
	return code.Within(v.Pos(), w.Enclosing(loop).Node) && !slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
		if around := w.Enclosing(use).Node; around != loop && !code.Within(v.Pos(), around) {
			return !onlyLogged(use) // a closure may run at any time
		}
		s, _ := loop.(*ast.RangeStmt)
		inBody := code.Within(use.Pos(), loop) && (s == nil || !code.Within(use.Pos(), s.X))
		return w.aliases(use) || !inBody && (use.Pos() >= loop.End() || w.Repeats(use, loop, v)) && !onlyLogged(use)
	})
}

// isOwnBuffer reports whether what is written to v stays in v. A buffer that is not made empty may share its memory.
func (a *Analysis) isOwnBuffer(v *types.Var) bool {
	stores := a.Stores(v)
	return len(stores) > 0 && stores[0].Declares(v) && isBuffer(v.Type()) && !slices.ContainsFunc(stores, func(s code.Store) bool {
		_, literal := ast.Unparen(s.Value).(*ast.CompositeLit)
		return !s.ByAddress() && s.Op != token.VAR && (s.Op != token.ASSIGN || !literal)
	})
}

func isBuffer(t types.Type) bool {
	name := types.Unalias(t).String()
	return name == "strings.Builder" || name == "bytes.Buffer"
}

// aliases reports whether a use of a variable may leave a pointer to it or to a part of it.
func (a *Analysis) aliases(use ast.Expr) bool {
	switch parent, role, _ := a.Parent(use); role {
	case edge.UnaryExpr_X:
		return parent.(*ast.UnaryExpr).Op == token.AND && !strings.HasPrefix(a.calledAtOnce(parent), "fmt.Fprint")
	case edge.SelectorExpr_X:
		if sel := parent.(*ast.SelectorExpr); a.TakesAddress(sel) {
			name := a.calledAtOnce(sel)
			return !isBuffer(a.TypeOf(use)) || !streams.has(name) && !renderers.has(name)
		}
		return !hazard.Is[*types.Pointer](a.TypeOf(use)) && a.aliases(parent.(ast.Expr))
	case edge.IndexExpr_X:
		return hazard.Is[*types.Array](a.TypeOf(use)) && a.aliases(parent.(ast.Expr))
	case edge.SliceExpr_X:
		return hazard.Is[*types.Array](a.TypeOf(use))
	}
	return false
}

// calledAtOnce returns the name of the callee, if n is part of a call that is not put off by defer or go.
func (a *Analysis) calledAtOnce(n ast.Node) string {
	call, _, _ := a.Parent(n)
	if _, role, _ := a.Parent(call); role == edge.DeferStmt_Call || role == edge.GoStmt_Call {
		return ""
	}
	_, name := a.Call(call)
	return name
}

// unaddressed returns the x of &x, or else e.
func unaddressed(e ast.Expr) ast.Expr {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		return address.X
	}
	return e
}
