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

// owns reports whether a pointer field of the struct type t points to a different
// object in every struct: it only gets new objects, and is never copied, alone or with its struct.
func (a *Analysis) owns(t types.Type, field *types.Var) bool {
	if !hazard.Is[*types.Pointer](field.Type()) || field.Exported() || field.Embedded() || field.Pkg() != a.Pkg {
		return false
	}
	owned, known := a.owners[field]
	if !known {
		named, _ := types.Unalias(t).(*types.Named)
		stores := a.Stores(field)
		owned = named != nil && len(stores) > 0 &&
			!slices.ContainsFunc(stores, func(s code.Store) bool { return s.Op != token.ASSIGN || !a.isNew(s.Value) }) &&
			!slices.ContainsFunc(a.Mentions(field), a.handsOn) && !a.copied()[named.Obj()]
		a.owners[field] = owned
	}
	return owned
}

// borrows reports whether a pointer field of this package is only ever given objects that something else has.
func (a *Analysis) borrows(v *types.Var) bool {
	if !hazard.Is[*types.Pointer](v.Type()) || v.Pkg() != a.Pkg {
		return false
	}
	if _, known := a.borrowers[v]; !known {
		a.borrowers[v] = true
		stores, _ := a.Values(v)
		a.borrowers[v] = !slices.ContainsFunc(stores, func(s code.Store) bool {
			if call, name := a.Call(s.Value); wrapsSource(name) {
				s.Value = call.Args[0]
			}
			from := a.Holder(s.Value)
			if s.Op != token.ASSIGN || s.Element() || a.Fixed(s.Value) {
				return s.Op == token.ILLEGAL
			}
			return from == nil || from == a.Var(s.Value) && code.IsLocal(from) && from.Kind() != types.RecvVar && !a.borrows(from)
		})
	}
	return a.borrowers[v]
}

// isNew reports whether e is nil, an allocation, or a call of a function that only returns allocations.
func (a *Analysis) isNew(e ast.Expr) bool {
	call, _ := a.Call(e)
	if call == nil || a.FuncOf(call.Fun) == nil {
		return a.Fixed(e) || a.allocates(e)
	}
	f := a.FuncOf(call.Fun)
	return !slices.ContainsFunc(f.Returns(), func(ret *ast.ReturnStmt) bool {
		if len(ret.Results) != 1 {
			return true
		}
		result := a.Resolve(ret.Results[0])
		return !a.allocates(result) || !code.Within(result.Pos(), f.Body)
	})
}

// handsOn reports whether a use of a pointer does more than follow, test or set it.
func (a *Analysis) handsOn(use ast.Expr) bool {
	_, role, _ := a.Parent(use)
	return !slices.Contains([]edge.Kind{edge.SelectorExpr_X, edge.StarExpr_X, edge.BinaryExpr_X, edge.BinaryExpr_Y, edge.AssignStmt_Lhs}, role)
}

// copiedTypes returns the declared types whose values the package may copy: all
// that it uses other than behind a pointer.
func copiedTypes(p *code.Package) map[*types.TypeName]bool {
	copied := map[*types.TypeName]bool{}
	var mark func(t types.Type)
	mark = func(t types.Type) {
		if named, ok := types.Unalias(t).(*types.Named); ok {
			if copied[named.Obj()] {
				return
			}
			copied[named.Obj()] = true
		}
		switch t := t.Underlying().(type) {
		case *types.Struct:
			for field := range t.Fields() {
				mark(field.Type())
			}
		case *types.Pointer:
		case interface{ Elem() types.Type }:
			mark(t.Elem())
		}
	}
	for cursor := range p.Root.Preorder() {
		e, _ := cursor.Node().(ast.Expr)
		if role := cursor.ParentEdgeKind(); p.Types[e].IsValue() && role != edge.UnaryExpr_X && role != edge.SelectorExpr_X {
			mark(p.TypeOf(e))
		}
	}
	return copied
}
