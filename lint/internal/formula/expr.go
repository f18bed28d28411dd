package formula

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// A Translator makes terms from one package's code. It takes the calls that it
// cannot see into for functions of their operands; effects are judged elsewhere.
type Translator struct {
	pkg       *code.Package
	imported  func(*types.Func) *Term
	functions map[ast.Node]*Term
}

// NewTranslator returns a translator that asks imported about other packages' functions.
func NewTranslator(pkg *code.Package, imported func(*types.Func) *Term) *Translator {
	return &Translator{pkg, imported, map[ast.Node]*Term{}}
}

// A scope is the state of a translation at one point in the code.
type scope struct {
	*Translator
	// Variables that are declared and set once in here are replaced by their values.
	within   ast.Node
	assigned map[string]*Term   // by the text of the target
	expanded map[ast.Expr]*Term // the values met so far in replacing one variable
}

// Expr returns the term of an expression. Variables stay symbols, except those
// that are set once within the given node, which may be nil.
func (t *Translator) Expr(e ast.Expr, within ast.Node) *Term {
	return scope{Translator: t, within: within}.expr(e)
}

func symbol(v types.Object) *Term {
	if name := hazard.Name(v); name != "" {
		return build(Symbol, name)
	}
	return build(Symbol, fmt.Sprint(v.Name(), "@", v.Pos()))
}

func (s scope) exprs(list ...ast.Expr) (terms []*Term) {
	for _, e := range list {
		if e != nil {
			terms = append(terms, s.expr(e))
		}
	}
	return terms
}

func (s scope) expr(e ast.Expr) *Term {
	t := s.place(e)
	if value, ok := s.assigned[t.text]; ok {
		return value
	}
	return t
}

// place is expr without regard to what has been assigned to e itself.
func (s scope) place(e ast.Expr) *Term {
	p := s.pkg
	if value := p.Types[e].Value; value != nil {
		return build(Constant, value.ExactString())
	}
	if p.Types[e].IsNil() {
		return build(Constant, "nil")
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		obj := p.Object(e)
		if obj == nil {
			return unknown
		}
		if value := p.Resolve(e); value != e && s.within != nil && code.Within(obj.Pos(), s.within) {
			if t := s.expand(value); t != unknown {
				return t
			}
		}
		return symbol(obj)
	case *ast.SelectorExpr:
		if p.Selections[e] == nil {
			return s.place(e.Sel)
		}
		return s.selection(e)
	case *ast.IndexExpr:
		return s.expr(e.X).At(s.expr(e.Index))
	case *ast.SliceExpr:
		if e.Low == nil && e.High == nil {
			return s.expr(e.X)
		}
		return apply(Opaque, fmt.Sprint("slice", e.Low == nil), s.exprs(e.X, e.Low, e.High)...)
	case *ast.StarExpr:
		return s.expr(e.X)
	case *ast.TypeAssertExpr:
		return s.expr(e.X)
	case *ast.UnaryExpr:
		return s.unary(e)
	case *ast.BinaryExpr:
		return binary(s.expr(e.X), e.Op, s.expr(e.Y), p.TypeOf(e.X))
	case *ast.CompositeLit:
		return s.literal(e)
	case *ast.CallExpr:
		return s.call(e)
	}
	return unknown
}

// expand translates a variable's value. In a chain such as b := a + a; c := b + b, each link is done once.
func (s scope) expand(value ast.Expr) *Term {
	if s.expanded == nil {
		s.expanded = map[ast.Expr]*Term{}
	}
	if s.expanded[value] == nil {
		s.expanded[value] = s.expr(value)
	}
	return s.expanded[value]
}

// selection spells out the embedded fields on the way to a field or method.
func (s scope) selection(e *ast.SelectorExpr) *Term {
	term, t := s.expr(e.X), s.pkg.TypeOf(e.X)
	selection := s.pkg.Selections[e]
	path := selection.Index()
	if selection.Kind() != types.FieldVal {
		path = path[:len(path)-1]
	}
	for _, i := range path {
		fields, ok := code.Pointee(t).Underlying().(*types.Struct)
		if !ok {
			return unknown
		}
		term, t = term.Select(fields.Field(i).Name()), fields.Field(i).Type()
	}
	return term
}

func (s scope) unary(e *ast.UnaryExpr) *Term {
	switch x := s.expr(e.X); e.Op {
	case token.AND, token.ADD:
		return x
	case token.NOT:
		return not(x)
	case token.SUB:
		return binary(zero, token.SUB, x, s.pkg.TypeOf(e))
	case token.XOR:
		return apply(Opaque, "^", x)
	}
	return unknown
}

func binary(x *Term, op token.Token, y *Term, t types.Type) *Term {
	switch op {
	case token.LAND:
		return choose(x, y, no)
	case token.LOR:
		return choose(x, yes, y)
	case token.LSS:
		return apply(Less, "", x, y)
	case token.GTR:
		return apply(Less, "", y, x)
	case token.LEQ:
		return not(apply(Less, "", y, x))
	case token.GEQ:
		return not(apply(Less, "", x, y))
	case token.EQL:
		return equal(x, y, t)
	case token.NEQ:
		return not(equal(x, y, t))
	}
	if hazard.IsBasic(t, types.IsFloat|types.IsComplex|types.IsString) {
		return apply(Opaque, op.String(), x, y)
	}
	if op == token.SUB && hazard.IsBasic(t, types.IsUnsigned) {
		return apply(Integer, wrappingMinus, x, y)
	}
	return apply(Integer, op.String(), x, y)
}

// wrappingMinus is the subtraction whose sign says nothing about its operands.
const wrappingMinus = "unsigned-"

// equal compares structs and booleans by their parts, which other tests may mention.
func equal(x, y *Term, t types.Type) *Term {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		all := yes
		for field := range fields.Fields() {
			all = choose(equal(x.Select(field.Name()), y.Select(field.Name()), field.Type()), all, no)
		}
		return all
	}
	if hazard.IsBasic(t, types.IsBoolean) {
		return choose(x, y, not(y))
	}
	return apply(Equal, "", x, y)
}

func (s scope) literal(lit *ast.CompositeLit) *Term {
	var names []string
	var values []*Term
	for i := range lit.Elts {
		field, e := s.pkg.Field(lit, i)
		value := s.expr(e)
		if value == unknown || field == nil {
			value = build(Symbol, fmt.Sprint("value@", e.Pos()))
		}
		if values = append(values, value); field != nil {
			names = append(names, field.Name())
		}
	}
	if names == nil {
		return apply(Opaque, "literal", values...)
	}
	return apply(Struct, strings.Join(names, " "), values...)
}

func (s scope) call(call *ast.CallExpr) *Term {
	p := s.pkg
	if operand := p.Converted(call); operand != nil {
		if p.Lossless(operand, p.TypeOf(call)) {
			return s.expr(operand)
		}
		return apply(Opaque, p.TypeOf(call).String(), s.expr(operand))
	}
	return s.apply(call.Fun, s.exprs(call.Args...))
}

// Apply returns the term of a call to the function or method value that fun denotes.
func (t *Translator) Apply(fun ast.Expr, arguments ...*Term) *Term {
	return scope{Translator: t}.apply(fun, arguments)
}

func (s scope) apply(fun ast.Expr, operands []*Term) *Term {
	p := s.pkg
	if method := p.Method(fun); method != nil {
		operands = slices.Insert(operands, 0, s.selection(method))
	} else if p.Method(p.Resolve(fun)) != nil { // it holds what its receiver was earlier
		return s.opaqueCall(fun, operands)
	}
	fn := p.Callee(&ast.CallExpr{Fun: p.Resolve(fun)})
	var body *Term
	if f := p.FuncOf(fun); f != nil {
		body = s.function(f)
	} else if fn != nil {
		body = s.imported(fn)
	}
	// A value's text or bytes stand for the value, unless they are just a field.
	if len(operands) == 1 && fn != nil && isRendering(fn) && (body == nil || body.Op != Field) {
		return operands[0]
	}
	if signature, ok := p.TypeOf(fun).Underlying().(*types.Signature); body != nil && ok && !signature.Variadic() {
		if result := body.Call(operands...); result != unknown {
			return result
		}
	}
	if fn == nil {
		return s.opaqueCall(fun, operands)
	}
	return library(fn, operands)
}

func (s scope) opaqueCall(fun ast.Expr, operands []*Term) *Term {
	return apply(Opaque, "call", slices.Insert(operands, 0, s.Expr(fun, nil))...)
}

func isRendering(fn *types.Func) bool {
	return fn.Signature().Recv() != nil && slices.Contains([]string{"String", "Bytes", "Hex"}, fn.Name()) ||
		slices.Contains([]string{"reflect.Value.Int", "reflect.Value.Uint", "reflect.Value.Interface"}, hazard.Name(fn))
}

// library returns the term of a call that can only be known by its name.
func library(fn *types.Func, operands []*Term) *Term {
	name := hazard.Name(fn)
	if name == "cmp.Or" && len(operands) > 0 {
		result := operands[len(operands)-1]
		for _, first := range slices.Backward(operands[:len(operands)-1]) {
			result = choose(apply(Equal, "", first, zero), result, first)
		}
		return result
	}
	if len(operands) == 2 {
		switch {
		case fn.Name() == "Compare", fn.Name() == "Cmp":
			return apply(Compare, "", operands...)
		case name == "cmp.Less", name == "time.Time.Before", name == "net/netip.Addr.Less":
			return apply(Less, "", operands...)
		case name == "time.Time.After":
			return apply(Less, "", operands[1], operands[0])
		case name == "time.Time.Equal", name == "bytes.Equal", name == "slices.Equal":
			return apply(Equal, "", operands...)
		}
	}
	return apply(Opaque, fn.FullName(), operands...)
}
