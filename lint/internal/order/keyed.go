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

// valuesOf finds the field by which a map is keyed, if every store shows it:
// m[u.ID] = u, or m[id] = &Unit{ID: id}.
func valuesOf(a *effect.Analysis, m ast.Expr) effect.Items {
	holders := map[*types.Var]bool{}
	fields := slices.Compact(keyFields(a, m, holders))
	if len(fields) != 1 || fields[0] == "" || drifts(a, m, fields[0], holders) {
		return effect.Items{}
	}
	return effect.Items{Distinct: true, Fields: fields}
}

// drifts reports whether the package changes the named field of m's values, such as a position,
// without storing the value again in one of the holders. An identity is taken to be set beforehand.
func drifts(a *effect.Analysis, m ast.Expr, name string, holders map[*types.Var]bool) bool {
	t, ok := a.TypeOf(m).Underlying().(*types.Map)
	if !ok || !hazard.Is[*types.Pointer](t.Elem()) {
		return false
	}
	field := a.FieldNamed(t.Elem(), name)
	if field == nil || a.MayIdentify(field) {
		return false
	}
	return slices.ContainsFunc(a.Stores(field.Origin()), func(s code.Store) bool {
		if s.ByAddress() || a.Enclosing(s.At) == nil || a.IsFieldOfFresh(s.Target) || storesAfter(a, s.At, holders) {
			return false
		}
		calls, _ := a.Calls(a.Enclosing(s.At))
		return calls == nil || slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return !storesAfter(a, call, holders) })
	})
}

// storesAfter reports whether, after n, its function or a callee may store to one of the holders.
func storesAfter(a *effect.Analysis, n ast.Node, holders map[*types.Var]bool) bool {
	for later := range ast.Preorder(a.Declaration(n)) {
		if later.Pos() < n.End() {
			continue
		}
		if slot, ok := later.(*ast.IndexExpr); ok && holders[a.Var(slot.X)] {
			if _, role, _ := a.Parent(slot); role == edge.AssignStmt_Lhs {
				return true
			}
		}
		if call, _ := a.Call(later); call != nil && a.FuncOf(call.Fun) != nil {
			for holder := range holders {
				if a.Summary(a.Callee(call)).MayStoreIn(holder) {
					return true
				}
			}
		}
	}
	return false
}

// keyFields returns, for each entry that the package puts in m, the field of
// the value that holds the key, or "".
func keyFields(a *effect.Analysis, m ast.Expr, seen map[*types.Var]bool) (fields []string) {
	if lit, ok := ast.Unparen(m).(*ast.CompositeLit); ok {
		for _, element := range lit.Elts {
			if entry, ok := element.(*ast.KeyValueExpr); ok {
				fields = append(fields, keyField(a, entry.Key, entry.Value))
			}
		}
	}
	v := a.Var(m)
	if v == nil || seen[v] {
		return fields
	}
	seen[v] = true
	stores, _ := a.Values(v)
	for _, s := range stores {
		slot, isEntry := ast.Unparen(s.Target).(*ast.IndexExpr)
		switch {
		case s.Op != token.ASSIGN:
		case !isEntry:
			fields = append(fields, keyFields(a, s.Value, seen)...)
		case a.Var(slot.X) == v && !keepsKey(a.Package, slot, s.Value):
			fields = append(fields, keyField(a, slot.Index, s.Value))
		}
	}
	return fields
}

// keepsKey reports whether a value is stored under the key that it, or the
// original of which it is a copy, had before: u := m[k]; u.HP--; m[k] = u.
func keepsKey(p *code.Package, slot *ast.IndexExpr, value ast.Expr) bool {
	switch value := ast.Unparen(value).(type) {
	case *ast.UnaryExpr:
		return keepsKey(p, slot, value.X)
	case *ast.StarExpr:
		return keepsKey(p, slot, value.X)
	case *ast.IndexExpr:
		return p.Var(value.X) == p.Var(slot.X) && p.Same(value.Index, slot.Index)
	}
	v := p.Var(value)
	if !code.IsLocal(v) || len(p.Stores(v)) == 0 || !p.Stores(v)[0].Declares(v) {
		return false
	}
	switch first := p.Stores(v)[0]; at := first.At.(type) {
	case *ast.RangeStmt:
		return p.Var(at.X) == p.Var(slot.X) && p.Same(at.Key, slot.Index)
	case *ast.AssignStmt:
		return len(at.Rhs) == 1 && keepsKey(p, slot, at.Rhs[0]) && !slices.ContainsFunc(p.Stores(v)[1:], func(s code.Store) bool {
			return s.Op == token.ASSIGN
		})
	}
	return false
}

func keyField(a *effect.Analysis, key, value ast.Expr) string {
	if name := a.Formulas.Expr(a.Resolve(key), nil).PartOf(a.Formulas.Expr(value, nil)); name != "" {
		return name
	}
	if address, ok := ast.Unparen(value).(*ast.UnaryExpr); ok {
		value = address.X
	}
	if v := a.Var(value); code.IsLocal(v) {
		for _, s := range a.Stores(v) { // its latest assignment
			if s.Op == token.ASSIGN && s.At.Pos() < key.Pos() {
				value = s.Value
			}
		}
	}
	if fields, ok := code.Pointee(a.TypeOf(value)).Underlying().(*types.Struct); ok {
		made, wanted := a.Formulas.Expr(value, nil), a.Formulas.Expr(key, nil)
		for field := range fields.Fields() {
			if made.Select(field.Name()).Is(wanted) {
				return field.Name()
			}
		}
	}
	return ""
}
