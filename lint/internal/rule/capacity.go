package rule

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// capacityShows is false where cap only decides when or how much to allocate,
// and for a slice whose capacity the program chose itself.
func (c *Checker) capacityShows(site hazard.Site) bool {
	call, ok := site.Node().(*ast.CallExpr)
	if !ok || site.Object != nil {
		return true
	}
	stores := c.Stores(c.Holder(call.Args[0]))
	made := func(s code.Store) bool { _, name := c.Call(s.Value); return name == "make" }
	grown := func(s code.Store) bool { _, name := c.Call(s.Value); return name == "append" }
	reserved := func(s code.Store) bool { call, _ := c.Call(s.Value); return made(s) && len(call.Args) == 3 }
	if slices.ContainsFunc(stores, made) && !slices.ContainsFunc(stores, grown) ||
		slices.ContainsFunc(stores, reserved) && c.comparedWithLen(call) {
		return false
	}
	var child ast.Node = call
	for parent := range c.Ancestors(call) {
		if allocation, name := c.Call(parent); name == "make" && len(allocation.Args) == 3 && child == allocation.Args[2] {
			return false
		}
		if test, ok := parent.(*ast.IfStmt); ok && child == test.Cond {
			return !allocatesIn(c.Package, test)
		}
		if _, isExpr := parent.(ast.Expr); !isExpr {
			break
		}
		child = parent
	}
	return true
}

func (c *Checker) comparedWithLen(capacity *ast.CallExpr) bool {
	parent, _, _ := c.Parent(capacity)
	x, op, y := code.Arithmetic(parent)
	return code.Mirrored[op] != token.ILLEGAL && slices.ContainsFunc([]ast.Expr{x, y}, func(e ast.Expr) bool {
		length, name := c.Call(e)
		return name == "len" && c.Same(length.Args[0], capacity.Args[0])
	})
}

func allocatesIn(p *code.Package, n ast.Node) bool {
	for part := range ast.Preorder(n) {
		if _, name := p.Call(part); name == "make" || name == "slices.Grow" {
			return true
		}
	}
	return false
}

// sharesArray reports whether two appends to one unchanged slice are both kept.
func (c *Checker) sharesArray(call *ast.CallExpr) bool {
	base := ast.Unparen(call.Args[0])
	v := c.Var(base)
	if v == nil || !c.kept(call) || c.isFull(v) || c.Enclosing(call) == nil {
		return false
	}
	changedBetween := func(from, to token.Pos) bool {
		return slices.ContainsFunc(c.Stores(v), func(s code.Store) bool {
			return from <= s.At.Pos() && s.At.Pos() < to && s.Target != nil && !s.Element()
		})
	}
	for loop := range c.Ancestors(call) {
		if code.IsLoop(loop) {
			root, _ := c.place(base)
			local := c.Var(c.Destination(call))
			transient := code.IsLocal(local) && !slices.ContainsFunc(c.Mentions(local), c.retained)
			if root != nil && !code.Within(root.Pos(), loop) && !changedBetween(loop.Pos(), loop.End()) && !transient && !c.indexed(base) {
				return true
			}
			break
		}
	}
	block, _, _ := c.Parent(c.statementOf(call))
	return slices.ContainsFunc(c.Mentions(v), func(use ast.Expr) bool {
		parent, _, i := c.Parent(use)
		other, name := c.Call(parent)
		if name != "append" || i != 0 || other.Pos() >= call.Pos() || !c.Same(use, base) || !c.kept(other) {
			return false
		}
		otherBlock, _, _ := c.Parent(c.statementOf(other))
		return otherBlock == block && !changedBetween(c.statementOf(other).Pos(), call.Pos())
	})
}

func (c *Checker) indexed(e ast.Expr) bool {
	for part := range ast.Preorder(e) {
		if _, ok := part.(*ast.IndexExpr); ok {
			return true
		}
	}
	return false
}

func (c *Checker) statementOf(n ast.Node) ast.Node {
	for ancestor := range c.Ancestors(n) {
		if _, ok := ancestor.(ast.Stmt); ok {
			return ancestor
		}
	}
	return n
}

func (c *Checker) kept(e ast.Expr) bool {
	if param := c.Parameter(e); param != nil {
		return slices.ContainsFunc(c.Mentions(param), c.retained)
	}
	return c.Destination(e) != nil || c.retained(e)
}

// retained reports whether e is put where it outlives a local variable.
func (c *Checker) retained(e ast.Expr) bool {
	if target := c.Destination(e); target != nil {
		return !code.IsLocal(c.Var(target))
	}
	parent, role, i := c.Parent(e)
	call, name := c.Call(parent)
	return role == edge.CompositeLit_Elts || role == edge.KeyValueExpr_Value || name == "append" && i > 0 && !call.Ellipsis.IsValid()
}

// isFull reports whether a slice variable never has room to spare.
func (c *Checker) isFull(v *types.Var) bool {
	stores, complete := c.Values(v)
	return complete && !slices.ContainsFunc(stores, func(s code.Store) bool {
		if s.Op == token.VAR || s.Element() {
			return false
		}
		switch value := ast.Unparen(s.Value).(type) {
		case *ast.CompositeLit:
			return s.Op != token.ASSIGN
		case *ast.SliceExpr:
			return !value.Slice3
		}
		call, name := c.Call(s.Value)
		return name != "slices.Clip" && (name != "make" || len(call.Args) != 2)
	})
}
