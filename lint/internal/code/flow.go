package code

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
)

// A Flow is where a value can go within its package. It ignores the order of
// statements, and does not tell one struct's field from another's of that type.
type Flow struct {
	Holders map[*types.Var]bool // the variables and fields that may hold it
	Leaves  bool                // code outside the package may get it

	pkg  *Package
	use  func(ast.Expr) ast.Node
	seen map[ast.Node]bool
}

// Follow traces the value of an expression or compound assignment through
// variables, fields, containers, arguments and results. It calls use for each
// expression at which anything else consumes the value; use returns the node
// that carries it on, if one does.
func (p *Package) Follow(start ast.Node, use func(ast.Expr) ast.Node) *Flow {
	f := &Flow{Holders: map[*types.Var]bool{}, pkg: p, use: use, seen: map[ast.Node]bool{}}
	f.from(start)
	return f
}

func (f *Flow) from(n ast.Node) {
	if n == nil || f.seen[n] {
		return
	}
	f.seen[n] = true
	if assign, ok := n.(*ast.AssignStmt); ok {
		f.into(f.pkg.Holder(assign.Lhs[0]))
		return
	}
	p, e := f.pkg, n.(ast.Expr)
	if target := p.Destination(e); target != nil {
		f.into(p.Holder(target))
		return
	}
	if param := p.Parameter(e); param != nil {
		f.into(param)
		return
	}
	switch parent, role, i := p.Parent(e); role {
	case edge.AssignStmt_Lhs:
	case edge.IndexExpr_X, edge.SliceExpr_X, edge.StarExpr_X, edge.UnaryExpr_X:
		f.from(parent)
	case edge.KeyValueExpr_Value:
		lit, _, i := p.Parent(parent)
		f.element(lit.(*ast.CompositeLit), i)
	case edge.CompositeLit_Elts:
		f.element(parent.(*ast.CompositeLit), i)
	case edge.RangeStmt_X:
		if loop := parent.(*ast.RangeStmt); !hazard.Is[*types.Basic](p.TypeOf(e)) && loop.Value != nil {
			f.into(p.Holder(loop.Value))
		} else {
			f.from(f.use(e))
		}
	case edge.ReturnStmt_Results:
		f.result(p.Enclosing(e), i)
	default:
		if _, name := p.Call(parent); name == "append" {
			f.from(parent)
		} else if name != "len" {
			f.from(f.use(e))
		}
	}
}

func (f *Flow) element(lit *ast.CompositeLit, i int) {
	if field, _ := f.pkg.Field(lit, i); field != nil {
		f.into(field)
	} else {
		f.from(lit)
	}
}

func (f *Flow) result(fn *Func, i int) {
	calls, complete := f.pkg.Calls(fn)
	f.Leaves = f.Leaves || !complete
	for _, call := range calls {
		parent, role, _ := f.pkg.Parent(call)
		if fn.Signature.Results().Len() > 1 && role == edge.AssignStmt_Rhs {
			f.into(f.pkg.Holder(parent.(*ast.AssignStmt).Lhs[i]))
		} else {
			f.from(call)
		}
	}
}

func (f *Flow) into(v *types.Var) {
	if f.Holders[v] {
		return
	}
	if v == nil || v.Kind() == types.ResultVar || !IsLocal(v) && token.IsExported(v.Name()) {
		f.Leaves = true
	}
	if v == nil {
		return
	}
	f.Holders[v] = true
	for _, mention := range f.pkg.Mentions(v) {
		f.from(mention)
	}
}
