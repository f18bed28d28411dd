package effect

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
)

// A walker collects the accesses of one function or loop body.
type walker struct {
	*Analysis
	body     ast.Node
	locals   map[*types.Var]Value
	filled   map[*types.Var]Inputs // what has gone into the parts of local variables
	accesses []Access
	details  []Access          // as in a Summary
	doubt    Doubt             // of what is recorded now
	picks    bool              // the current statement may well run for one entry only
	entered  map[ast.Node]bool // function literals being walked in place; true once they have recursed
	inlined  *int              // how many count against maxInlined
	loop     *Loop             // nil in a function or literal
	inLoop   bool              // in a loop, or in a literal that it calls
	indirect bool              // in a literal that is called by name
	results  []Value
	once     ast.Node
	nested   int                 // inner loops around the current statement
	settled  ast.Expr            // an index that has a new value each time the current statement runs
	hidden   []ast.Expr          // see without
	inPlace  map[*types.Var]bool // copies that are written back
	consumer *types.Var          // the yield function of an iterator that is walked in place
}

func (a *Analysis) newWalker(body ast.Node) *walker {
	return &walker{
		Analysis: a, body: body, locals: map[*types.Var]Value{}, filled: map[*types.Var]Inputs{},
		entered: map[ast.Node]bool{}, inlined: new(int), inPlace: map[*types.Var]bool{},
	}
}

// record keeps an access unless it is to memory that nothing else can see.
func (w *walker) record(a Access) {
	if a.Place.Root == holderRoot && len(a.Place.Steps) > 1 && indirect(a.Place.Steps[1:]) {
		a.Place.Root = anywhere.Root
	}
	switch place := a.Place; place.Root.Kind {
	case Fresh:
		if first := slices.IndexFunc(place.Steps, func(s Step) bool { return s.Kind == Deref }); place.pointee() == nil ||
			len(place.pointee()) == len(place.Steps) || place.Root.Private && len(place.pointee()) == len(place.Steps)-first {
			return
		}
		a.Place = Place{anywhere.Root, place.pointee()}
	case Input:
		if a.Op != Survey && a.Op != Write && !indirect(place.Steps) {
			return
		}
	}
	a.once, a.callee, a.Doubt = w.once, a.callee || w.indirect, min(a.Doubt+w.doubt, incredible)
	if w.picks && a.Op == Set && a.Manner != Steps || a.Manner == Writes && w.Diagnoses(a.node) {
		a.Doubt = incredible
	}
	if a.detail {
		w.details = append(w.details, a)
	} else {
		w.accesses = append(w.accesses, a)
	}
}

// recorded reports whether any access or detail so far passes a test.
func (w *walker) recorded(test func(Access) bool) bool {
	return slices.ContainsFunc(w.accesses, test) || slices.ContainsFunc(w.details, test)
}

func (w *walker) bind(v *types.Var, value Value) {
	if altered := w.arrayChanges(v); altered != nil || w.Reassigned(v) {
		value.Uses, value.Key, value.Part = anyInput|value.Uses|w.locals[v].Uses, Key{}, Part{}
		value.Fields = slices.DeleteFunc(slices.Clone(value.Fields), func(f KnownField) bool {
			return w.FieldReassigned(v, f.Name) || slices.ContainsFunc(altered, func(use ast.Expr) bool { return w.mayTouch(use, f.Name) })
		})
	}
	if value.Address {
		value.Fields = slices.Clone(value.Fields)
		for i, f := range value.Fields {
			if w.changedThrough(v, f.Name) {
				value.Fields[i] = KnownField{Name: f.Name, Shares: f.Shares}
			}
		}
	}
	if value.Place.Root.Kind == Fresh && value.Uses == 0 && v.Kind() == types.LocalVar && fillable(v.Type()) {
		value.Uses = anyInput
	}
	if value.Place.Root.Kind == Fresh && w.holdsOnlyNew(v) {
		value.Place.Root.Private = true
	}
	w.locals[v] = value
}

// changedThrough reports whether a field is set through the pointer v, or may be by one of its methods.
func (a *Analysis) changedThrough(v *types.Var, name string) bool {
	field := a.FieldNamed(v.Type(), name)
	return field != nil && a.moves(field) && slices.ContainsFunc(a.Mentions(v), func(use ast.Expr) bool {
		parent, _, _ := a.Parent(use)
		sel, ok := parent.(*ast.SelectorExpr)
		return ok && (a.Var(sel) == nil || slices.ContainsFunc(a.Stores(field), func(s code.Store) bool { return s.Target == sel }))
	})
}

// fillable reports whether a value of type t, such as a buffer or a hash, can change without being assigned to.
func fillable(t types.Type) bool {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool { return fillable(field.Type()) })
	}
	return hazard.Is[*types.Slice](t) || hazard.Is[*types.Map](t) || hazard.Is[*types.Pointer](t) || types.IsInterface(t) && !code.IsError(t)
}

// failure describes the error among the results of a call.
func (v Value) failure() Value {
	if v.Uses != 0 {
		v.Uses = v.Uses.possible() | v.Fails
	}
	return v
}

// holdsOnlyNew reports whether v is a new container that is filled with new memory.
func (a *Analysis) holdsOnlyNew(v *types.Var) bool {
	stores := a.Stores(v)
	if len(stores) < 2 || !a.startsEmpty(v) {
		return false
	}
	return !slices.ContainsFunc(stores[1:], func(s code.Store) bool {
		_, throughElement := s.Target.(*ast.StarExpr)
		return !throughElement && (!s.Element() || !a.allocates(s.Value))
	})
}

// eval records what evaluating e reads and changes.
func (w *walker) eval(e ast.Expr) Value {
	if e == nil || w.Fixed(e) || w.Types[e].IsType() {
		return Value{}
	}
	value := w.locate(e)
	if !value.Address {
		w.record(Access{Op: Read, Place: value.Place, Uses: value.Uses, node: e, target: e})
	}
	return value
}

func (w *walker) evalAll(list ...ast.Expr) (uses Inputs) {
	for _, e := range list {
		uses |= w.eval(e).Uses
	}
	return uses
}

// locate is eval without the final load.
func (w *walker) locate(e ast.Expr) Value {
	if slices.ContainsFunc(w.hidden, func(hidden ast.Expr) bool { return w.Same(e, hidden) }) {
		return Value{Place: Place{Root: hiddenRoot}, Uses: anyInput}
	}
	value := w.compute(ast.Unparen(e))
	if value.Part.complete() {
		value.Key, value.Part = Key{Input: 1, Shape: w.spell(e)}, Part{}
	}
	if steps := value.Place.Steps; value.Picked.complete() && len(steps) > 0 {
		steps[len(steps)-1].Key, value.Picked = Key{Input: 1, Shape: w.spell(e)}, Part{}
	}
	if w.settled != nil && w.Same(e, w.settled) {
		value.Key = Key{Input: firstSeen}
	}
	return value
}

func (w *walker) compute(e ast.Expr) Value {
	switch e := e.(type) {
	case *ast.Ident:
		value := w.variable(w.Var(e))
		if value.Place.Root.Kind == Fresh && value.Uses != 0 {
			value.Uses |= w.filled[w.Var(e)]
		}
		return value
	case *ast.SelectorExpr:
		return w.selector(e)
	case *ast.IndexExpr:
		if hazard.Is[*types.Signature](w.TypeOf(e.X)) {
			return Value{}
		}
		return w.index(e)
	case *ast.SliceExpr:
		uses := w.evalAll(e.Low, e.High, e.Max)
		whole := w.eval(e.X)
		return Value{Place: whole.Place, Uses: whole.Uses | uses}
	case *ast.StarExpr:
		return deref(w.locate(e.X), w.TypeOf(e.X))
	case *ast.TypeAssertExpr:
		return w.locate(e.X)
	case *ast.UnaryExpr:
		return w.unary(e)
	case *ast.BinaryExpr:
		return w.binary(e)
	case *ast.CompositeLit:
		return w.literal(e)
	case *ast.CallExpr:
		value := w.call(e)
		if code.IsError(w.TypeOf(e)) {
			return value.failure()
		}
		return value
	case *ast.FuncLit:
		return Value{Uses: anyInput}
	}
	return Value{}
}

func (w *walker) variable(v *types.Var) Value {
	if value, bound := w.locals[v]; bound || v == nil {
		return value
	}
	if code.IsLocal(v) && code.Within(v.Pos(), w.body) {
		return Value{Uses: anyInput}
	}
	if original := w.Aliased(v); original != nil {
		return w.locate(original)
	}
	return Value{Place: Place{Root: w.root(v)}}
}

// root returns the root of v's own memory.
func (a *Analysis) root(v *types.Var) Root {
	root := Root{Kind: Variable, Name: hazard.Name(v)}
	if code.IsLocal(v) {
		root.Name = fmt.Sprint(v.Name(), "@", v.Pos())
		root.Private = v.Kind() == types.RecvVar || a.startsEmpty(v)
	}
	return root
}

// startsEmpty reports whether v is declared with newly allocated memory.
func (a *Analysis) startsEmpty(v *types.Var) bool {
	stores := a.Stores(v)
	return v.Kind() == types.LocalVar && len(stores) > 0 && stores[0].Op == token.ASSIGN && a.allocates(stores[0].Value)
}

// IsFieldOfFresh reports whether e is a field of a local copy, or of what its function allocates or is about to return.
func (a *Analysis) IsFieldOfFresh(e ast.Expr) bool {
	v := a.Var(base(e))
	return code.IsLocal(v) && (a.startsEmpty(v) || hazard.Is[*types.Struct](v.Type()) || a.UsedAs(v, edge.ReturnStmt_Results))
}

func (a *Analysis) allocates(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND && a.allocates(e.X)
	case *ast.CompositeLit:
		return true
	}
	_, name := a.Call(e)
	return name == "make" || name == "new" || a.seedsGenerator(e)
}

func (w *walker) selector(e *ast.SelectorExpr) Value {
	selection := w.Selections[e]
	if selection == nil {
		return w.variable(w.Var(e))
	}
	if selection.Kind() != types.FieldVal {
		return Value{Uses: w.eval(e.X).Uses}
	}
	whole := w.locate(e.X)
	value, _ := w.selectFields(whole, selection.Recv(), selection.Index())
	if fields, ok := selection.Recv().Underlying().(*types.Struct); ok && len(selection.Index()) == 1 {
		value.Part = w.partOf(whole, e.X, selection.Index()[0], fields.NumFields())
	}
	return value
}

func (w *walker) index(e *ast.IndexExpr) Value {
	whole := w.locate(e.X)
	value := w.element(whole, w.TypeOf(e.X), w.eval(e.Index))
	array, isArray := w.TypeOf(e.X).Underlying().(*types.Array)
	if i, constant := w.Number(e.Index); constant && isArray {
		value.Part = w.partOf(whole, e.X, int(i), int(array.Len()))
	}
	return value
}

// selectFields follows a path of field indices, embedded ones included.
func (a *Analysis) selectFields(value Value, t types.Type, path []int) (Value, types.Type) {
	for _, index := range path {
		known := value.Fields
		if hazard.Is[*types.Pointer](t) {
			value, t = deref(value, t), code.Pointee(t)
		}
		fields, ok := t.Underlying().(*types.Struct)
		if !ok {
			return Value{Place: anywhere, Uses: value.Uses}, t
		}
		field := fields.Field(index)
		step := Step{Kind: Field, Name: field.Name(), Owns: a.owns(t, field.Origin()), Borrows: a.borrows(field.Origin())}
		value, t = Value{Place: value.Place.with(step), Uses: value.Uses}, field.Type()
		if i := slices.IndexFunc(known, func(f KnownField) bool { return f.Name == field.Name() }); i >= 0 {
			if value.Key = known[i].Key; known[i].Shares.Root.Kind != Fresh {
				value.Place = known[i].Shares
			}
		}
	}
	return value, t
}

func deref(pointer Value, t types.Type) Value {
	target := Value{Place: pointer.Place, Uses: pointer.Uses, Fields: pointer.Fields}
	if !pointer.Address {
		step := Step{Kind: Deref}
		if named, ok := types.Unalias(code.Pointee(t)).(*types.Named); ok {
			step.Name = named.Obj().Name()
			if strings.HasPrefix(hazard.Name(named.Obj()), "math/big.") {
				step = Step{Kind: Element, Whole: true} // a big number belongs to its holder, as a slice's elements do
			}
		}
		target.Place = target.Place.with(step)
	}
	return target
}

func (w *walker) element(container Value, t types.Type, index Value) Value {
	if hazard.Is[*types.Pointer](t) {
		container, t = deref(container, t), code.Pointee(t)
	}
	step := Step{Kind: Element, Key: index.Key}
	if hazard.Is[*types.Array](t) {
		step.Kind = ArrayIndex
	}
	return Value{Place: container.Place.with(step), Uses: container.Uses | index.Uses, Picked: container.Picked.and(index.Part)}
}

func (w *walker) unary(e *ast.UnaryExpr) Value {
	switch e.Op {
	case token.AND:
		value := w.locate(e.X)
		value.Address = true
		return value
	case token.ARROW:
		w.record(Access{Op: Write, Place: anywhere, node: e, target: e.X})
		return Value{Place: anywhere, Uses: anyInput}
	}
	operand := w.eval(e.X)
	return Value{Uses: operand.Uses, Key: operand.Key.through(e.Op.String())}
}

func (w *walker) literal(lit *ast.CompositeLit) (result Value) {
	for i, element := range lit.Elts {
		field, e := w.Field(lit, i)
		if pair, ok := element.(*ast.KeyValueExpr); ok && field == nil {
			result.Uses |= w.eval(pair.Key).Uses
		}
		value := w.eval(e)
		result.Uses, result.Part = result.Uses|value.Uses, result.Part.and(value.Part)
		if value.Key.Input != 0 {
			result.Key = value.Key.through(fmt.Sprint("{", i))
		}
		if field == nil {
			container := hazard.Is[*types.Slice](w.TypeOf(e)) || hazard.Is[*types.Map](w.TypeOf(e))
			if container && value.Place.Root.Kind != Fresh && value.Place.own() < 0 {
				result.Place.Root = holderRoot
			}
			continue
		}
		known := KnownField{Name: field.Name(), Key: value.Key}
		if !isProduct(w.Resolve(e)) { // the factor may be 0
			known.Part = value.Part
		}
		if hazard.Is[*types.Slice](field.Type()) || hazard.Is[*types.Map](field.Type()) {
			known.Shares = value.Place
		}
		if known.Key.Input != 0 || known.Part.Fields != 0 || known.Shares.Root.Kind != Fresh {
			result.Fields = append(result.Fields, known)
		}
	}
	return result
}

func (w *walker) conversion(to types.Type, operand ast.Expr) Value {
	value := w.eval(operand)
	if !w.Lossless(operand, to) {
		value.Key, value.Part = Key{}, Part{}
	}
	if hazard.Is[*types.Slice](w.TypeOf(operand)) != hazard.Is[*types.Slice](to) && !types.IsInterface(to) {
		w.record(Access{Op: Survey, Place: value.Place, node: operand, target: operand})
		value.Place = Place{} // a copy between bytes and a string
	}
	return value
}
