package order

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
)

// kept judges a sequence that stays in a field or variable.
func (j judge) kept(holder *types.Var, name string) Verdict {
	if holder != nil && !isEnvironment(holder) && j.Shows(holder) {
		return evident(name + " keeps that order")
	}
	return unproven(name + " keeps that order")
}

// isEnvironment recognises a field like exec.Cmd's Env. A process finds its variables by name.
func isEnvironment(v *types.Var) bool {
	return v.IsField() && v.Name() == "Env" && v.Type().String() == "[]string"
}

// Shows returns the function that tells whether the order of a slice that is
// kept in a variable or field evidently matters. As part of the state it does,
// unless the package sorts it there, or alone reads it and is not seen to depend on it.
func Shows(a *effect.Analysis) func(*types.Var) bool {
	known := map[*types.Var]bool{}
	return func(v *types.Var) bool {
		if _, ok := known[v]; !ok {
			known[v] = false
			known[v] = newJudge(a).shows(v)
		}
		return known[v]
	}
}

func (j judge) shows(v *types.Var) bool {
	if less, _, _ := types.LookupFieldOrMethod(v.Type(), true, j.Pkg, "Less"); less != nil && j.Mentions(v) != nil { // a heap, or sorted in place
		use := j.Mentions(v)[0]
		return j.sortedByMethod(&ast.CallExpr{Fun: use}, use, effect.Items{}).Level == effect.Evident
	}
	seen, read := v.Exported() || v.Kind() == types.ParamVar || v.Kind() == types.RecvVar, false
	for _, use := range j.Mentions(v) {
		if parent, role, _ := j.Parent(use); role == edge.IndexExpr_X && hazard.Is[*types.Slice](j.TypeOf(parent.(ast.Expr))) {
			use = parent.(ast.Expr)
		} else if role == edge.RangeStmt_X && hazard.Is[*types.Map](v.Type()) {
			if group := j.Mentions(j.Object(parent.(*ast.RangeStmt).Value)); group != nil {
				use = group[0]
			}
		}
		if j.Enclosed(use) == "Swap" {
			return false // its struct sorts it
		}
		if parent, role, _ := j.Parent(use); role == edge.StarExpr_X {
			use = parent.(ast.Expr)
		}
		parent, role, _ := j.Parent(use)
		if role == edge.SendStmt_Value && hazard.Is[*types.Pointer](j.TypeOf(use)) {
			return false // a batch of work, lent to another goroutine
		}
		_, name := j.Call(parent)
		if sort, tied := j.sorts(use, effect.Items{}); sort != nil {
			if tied.Level != effect.Evident && (code.IsLocal(v) || !j.sortsOwnWork(v, sort)) {
				return false
			}
		} else if !seen && role != edge.AssignStmt_Lhs && role != edge.UnaryExpr_X && name != "len" && !j.grows(use) && !j.shrinks(use) {
			read, seen = true, j.sequence(use, effect.Items{}).Level == effect.Evident
		}
	}
	return seen || !read
}

// sortsOwnWork reports whether a sort follows a store to v in the same function.
func (j judge) sortsOwnWork(v *types.Var, sort *ast.CallExpr) bool {
	return slices.ContainsFunc(j.Stores(v), func(s code.Store) bool {
		return s.At.Pos() < sort.Pos() && j.Declaration(s.At) == j.Declaration(sort)
	})
}

// shrinks recognises the use of s in s = s[i:j].
func (j judge) shrinks(use ast.Expr) bool {
	parent, role, _ := j.Parent(use)
	return role == edge.SliceExpr_X && j.Same(j.Destination(parent.(ast.Expr)), use)
}

// inLiteral judges a sequence that becomes part of a struct.
func (j judge) inLiteral(e ast.Expr) Verdict {
	parent, role, i := j.Parent(e)
	if role == edge.KeyValueExpr_Value {
		parent, _, i = j.Parent(parent)
	}
	lit := parent.(*ast.CompositeLit)
	field, _ := j.Field(lit, i)
	if field == nil {
		return unproven(code.Short(e) + " is used in that order")
	}
	verdict := j.kept(field, "the field "+field.Name())
	if !j.outlives(lit, map[*types.Var]bool{}) {
		return verdict.atMost(effect.Unproven)
	}
	return verdict
}

// outlives reports whether a struct is evidently kept, encoded or given to other packages.
// One that only bundles arguments is mostly taken apart again.
func (j judge) outlives(e ast.Expr, seen map[*types.Var]bool) bool {
	through := func(v *types.Var) bool {
		if v == nil || seen[v] {
			return false
		}
		seen[v] = true
		return slices.ContainsFunc(j.Mentions(v), func(use ast.Expr) bool { return j.outlives(use, seen) })
	}
	if target := j.Destination(e); target != nil {
		return !code.IsLocal(j.Var(target)) || through(j.Var(target))
	}
	switch parent, role, _ := j.Parent(e); role {
	case edge.UnaryExpr_X, edge.KeyValueExpr_Value, edge.CompositeLit_Elts:
		return j.outlives(parent.(ast.Expr), seen)
	case edge.ReturnStmt_Results:
		f := j.Enclosing(e)
		return f.Object != nil && j.leavesPackage(f.Object)
	case edge.CallExpr_Args:
		_, name := j.Call(parent)
		return name == "append" || effect.Serializes(name) || through(j.Parameter(e))
	}
	return false
}
