package order

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
)

// sorts returns the call that sorts the slice e in place, if that is e's use,
// and whether the sort leaves only one possible order.
func (j judge) sorts(e ast.Expr, items effect.Items) (call *ast.CallExpr, total bool) {
	parent, role, i := j.Parent(e)
	if role == edge.SelectorExpr_X {
		parent, _, _ = j.Parent(parent)
		if call, name := j.Call(parent); strings.HasPrefix(name, "sort.") && strings.HasSuffix(name, "Slice.Sort") {
			return call, true
		}
		return nil, false
	}
	if role != edge.CallExpr_Args {
		return nil, false
	}
	call, name := j.Call(parent)
	switch strings.TrimPrefix(name, "golang.org/x/exp/") {
	case "slices.Sort", "sort.Ints", "sort.Strings", "sort.Float64s":
		return call, true
	case "slices.SortFunc", "slices.SortStableFunc", "sort.Slice", "sort.SliceStable":
		return call, i == 0 && j.total(call, items)
	case "sort.Sort", "sort.Stable", "sort.Reverse":
		return call, j.lessIsTotal(j.TypeOf(e), items)
	}
	if j.Converted(call) != nil {
		return j.sorts(call, items)
	}
	// A helper of this package sorts its argument if that is the first thing it does with it.
	if param := j.Parameter(e); param != nil && len(j.Mentions(param)) > 0 && !j.open[call] {
		j.open[call] = true
		defer delete(j.open, call)
		first := j.Mentions(param)[0]
		if inner, total := j.sorts(first, items); inner != nil && j.reach(inner, first) == j.FuncOf(call.Fun).Body {
			return call, total
		}
	}
	return nil, false
}

// total reports whether the function that a sorting call ends with tells all items apart.
func (j judge) total(call *ast.CallExpr, items effect.Items) bool {
	compare := call.Args[len(call.Args)-1]
	f := j.FuncOf(compare)
	if f == nil {
		fn := j.Callee(&ast.CallExpr{Fun: j.Resolve(compare)})
		return fn != nil && (strings.HasPrefix(fn.Name(), "Compare") || fn.Name() == "Cmp")
	}
	c := comparator{Package: j.Package, compared: map[string]bool{}}
	sides, inputs := map[*types.Var]projection{}, f.Inputs()
	if len(inputs) < 2 {
		return false
	}
	inputs = inputs[len(inputs)-2:]
	item := inputs[0].Type()
	_, name := j.Call(call)
	byIndex := strings.HasPrefix(name, "sort.")
	if byIndex {
		list, ok := j.TypeOf(call.Args[0]).Underlying().(*types.Slice)
		if !ok {
			return false
		}
		item = list.Elem()
	}
	for i, input := range inputs {
		sides[input] = projection{side: i + 1, index: byIndex}
	}
	c.read(f, sides, 0)
	return c.tellsApart(item, items)
}

func (j judge) lessIsTotal(t types.Type, items effect.Items) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, j.Pkg, "Less")
	less, _ := found.(*types.Func)
	if less == nil {
		return false
	}
	f := j.FuncAt(j.Decl(less.Origin()))
	list, ok := t.Underlying().(*types.Slice)
	if f == nil || !ok {
		return strings.HasPrefix(hazard.Name(less), "sort.") && ok
	}
	c := comparator{Package: j.Package, compared: map[string]bool{}}
	c.read(f, map[*types.Var]projection{f.Inputs()[1]: {side: 1, index: true}, f.Inputs()[2]: {side: 2, index: true}}, 0)
	return c.tellsApart(list.Elem(), items)
}

// A projection is a part of one of the two items that are being compared.
type projection struct {
	side  int    // 1 or 2; 0 if the expression is no such part
	index bool   // it is the item's index, not the item
	path  string // such as ".Pos.X"
}

// A comparator gathers the parts by which a comparison function orders.
type comparator struct {
	*code.Package
	compared map[string]bool
}

const maxDepth = 4

func (c comparator) read(f *code.Func, sides map[*types.Var]projection, depth int) {
	ast.Inspect(f.Body, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		x, op, y := c.Comparison(e)
		if op == token.ILLEGAL {
			x, op, y = code.Arithmetic(e)
		}
		switch op {
		case token.LAND: // a.x < b.x && a.y < b.y orders by neither
			return !c.orders(x) || !c.orders(y)
		case token.LSS, token.GTR, token.LEQ, token.GEQ, token.SUB:
		default:
			x, y = c.ThreeWay(e)
		}
		if a, b := c.project(x, sides), c.project(y, sides); a.side+b.side == 3 && a.path == b.path && !a.index {
			c.compared[a.path] = true
		}
		if call, ok := e.(*ast.CallExpr); ok && depth < maxDepth {
			c.follow(call, sides, depth)
		}
		return true
	})
}

func (c comparator) orders(e ast.Expr) bool {
	_, op, _ := c.Comparison(e)
	return op != token.ILLEGAL && op != token.EQL && op != token.NEQ
}

// follow reads a function that gets parts of both items.
func (c comparator) follow(call *ast.CallExpr, sides map[*types.Var]projection, depth int) {
	f, operands := c.FuncOf(call.Fun), c.Operands(call)
	if f == nil || len(operands) != len(f.Inputs()) {
		return
	}
	inner := map[*types.Var]projection{}
	for i, input := range f.Inputs() {
		if part := c.project(operands[i], sides); part.side != 0 {
			inner[input] = part
		}
	}
	if len(inner) > 1 {
		c.read(f, inner, depth+1)
	}
}

func (c comparator) project(e ast.Expr, sides map[*types.Var]projection) projection {
	extend := func(whole ast.Expr, step string) projection {
		part := c.project(whole, sides)
		part.path += step
		return part
	}
	switch e := c.Resolve(e).(type) {
	case *ast.Ident:
		return sides[c.Var(e)]
	case *ast.SelectorExpr:
		return extend(e.X, "."+e.Sel.Name)
	case *ast.StarExpr:
		return extend(e.X, "")
	case *ast.UnaryExpr:
		return extend(e.X, "")
	case *ast.SliceExpr:
		if e.Low == nil && e.High == nil {
			return extend(e.X, "")
		}
	case *ast.IndexExpr:
		if i, ok := c.Number(e.Index); ok {
			return extend(e.X, fmt.Sprintf("[%v]", i))
		}
		if index := c.project(e.Index, sides); index.index {
			return projection{side: index.side}
		}
	case *ast.CallExpr:
		if operand := c.Converted(e); operand != nil && c.Lossless(operand, c.TypeOf(e)) {
			return extend(operand, "")
		}
		if receiver := c.Receiver(e); receiver != nil && len(e.Args) == 0 {
			return extend(receiver, c.getter(e))
		}
	}
	return projection{}
}

// getter returns the path of what a method without arguments returns. A value's
// text or bytes stand for the value.
func (c comparator) getter(call *ast.CallExpr) string {
	name := ast.Unparen(call.Fun).(*ast.SelectorExpr).Sel.Name
	if f := c.FuncOf(call.Fun); f != nil && len(f.Returns()) == 1 && len(f.Returns()[0].Results) == 1 {
		if field, ok := f.Returns()[0].Results[0].(*ast.SelectorExpr); ok && c.Var(field.X) == f.Signature.Recv() {
			return "." + field.Sel.Name
		}
	}
	if _, full := c.Call(call); name == "String" || name == "Bytes" || strings.HasPrefix(full, "reflect.Value.") && name != "Kind" && name != "Len" {
		return ""
	}
	return "." + name + "()"
}

func (c comparator) tellsApart(item types.Type, items effect.Items) bool {
	return c.covers("", item, 0) || slices.ContainsFunc(items.Fields, func(name string) bool {
		field, _, _ := types.LookupFieldOrMethod(item, true, c.Pkg, name)
		return field != nil && c.covers("."+name, field.Type(), 0)
	})
}

// covers reports whether all of the part at path has been compared.
func (c comparator) covers(path string, t types.Type, depth int) bool {
	if c.compared[path] || depth > maxDepth {
		return c.compared[path]
	}
	switch t := code.Pointee(t).Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			promoted := field.Embedded() && c.covers(path, field.Type(), depth+1)
			if !promoted && !c.covers(path+"."+field.Name(), field.Type(), depth+1) {
				return false
			}
		}
		return true
	case *types.Array:
		for i := range t.Len() {
			if !c.covers(fmt.Sprintf("%s[%d]", path, i), t.Elem(), depth+1) {
				return false
			}
		}
		return true
	}
	return false
}
