package rule

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A Carried says that one part of a value is an unrounded product, or is
// whatever a part of an input was.
type Carried struct {
	Path  string // the part, such as ".X"
	Input int    // counted from 1; 0 for a product
	From  string // the part of the input
	Chain []Step // to a product, from the nearest call in another package

	product ast.Node // or, for another package's product, the call
}

func bounded(list []Carried) []Carried {
	const limit = 32
	return list[:min(len(list), limit)]
}

func inside(path, whole string) bool {
	rest, ok := strings.CutPrefix(path, whole)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], ".[#"))
}

// part returns what one part of a value carries.
func part(value []Carried, path string) (selected []Carried) {
	for _, c := range value {
		switch {
		case inside(c.Path, path):
			c.Path = c.Path[len(path):]
		case c.Input != 0 && inside(path, c.Path):
			c.Path, c.From = "", c.From+path[len(c.Path):]
		default:
			continue
		}
		selected = append(selected, c)
	}
	return selected
}

// under is the inverse of part.
func under(path string, value []Carried) []Carried {
	value = slices.Clone(value)
	for i := range value {
		value[i].Path = path + value[i].Path
	}
	return value
}

// place splits an expression such as w.Bodies[i].X into its variable and the rest.
func (c *Checker) place(e ast.Expr) (root *types.Var, path string) {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if c.Selections[e] != nil {
			root, path = c.place(e.X)
			return root, path + "." + e.Sel.Name
		}
	case *ast.IndexExpr:
		root, path = c.place(e.X)
		return root, path + "[" + types.ExprString(e.Index) + "]"
	case *ast.StarExpr:
		return c.place(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return c.place(e.X)
		}
	case *ast.Ident:
		if address, ok := c.Resolve(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
			if root, path = c.place(address); root != nil {
				return root, path
			}
		}
	}
	return c.Var(e), ""
}
