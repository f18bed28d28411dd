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

	stored bool // in a field
	pkg    *Package
	use    func(ast.Expr) ast.Node
	seen   map[ast.Node]bool
	done   func() bool
}

// Follow traces the value of an expression or compound assignment through
// variables, fields, containers, arguments and results. It calls use for each
// expression at which anything else consumes the value; use returns the node
// that carries it on, if one does.
func (p *Package) Follow(start ast.Node, use func(ast.Expr) ast.Node) *Flow {
	f := p.newFlow(use)
	f.from(start)
	return f
}

// Confined reports whether a value stays out of fields and other packages, and use accepts
// each use of it. It stops at the first that does not, since a flow can span its whole package.
func (p *Package) Confined(start ast.Node, use func(ast.Expr) (next ast.Node, ok bool)) bool {
	refused := false
	f := p.newFlow(func(e ast.Expr) ast.Node {
		next, ok := use(e)
		refused = refused || !ok
		return next
	})
	f.done = func() bool { return refused || f.Leaves || f.stored }
	f.from(start)
	return !f.done()
}

func (p *Package) newFlow(use func(ast.Expr) ast.Node) *Flow {
	return &Flow{Holders: map[*types.Var]bool{}, pkg: p, use: use, seen: map[ast.Node]bool{}, done: func() bool { return false }}
}

func (f *Flow) from(n ast.Node) {
	if n == nil || f.seen[n] || f.done() {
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
	if f.Leaves = f.Leaves || !complete; f.done() {
		return
	}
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
	f.Holders[v], f.stored = true, f.stored || v.IsField()
	if f.done() {
		return
	}
	for _, mention := range f.pkg.Mentions(v) {
		f.from(mention)
	}
}
