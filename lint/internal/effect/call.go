package effect

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

func (w *walker) call(call *ast.CallExpr) Value {
	if operand := w.Converted(call); operand != nil {
		return w.conversion(w.TypeOf(call), operand)
	}
	_, name := w.Call(call)
	if appenders.has(name) && len(call.Args) > 0 && w.isEmptied(call.Args[0]) {
		w.reuseBuffer(call, ast.Unparen(call.Args[0]).(*ast.SliceExpr))
	}
	if _, builtin := w.Object(call.Fun).(*types.Builtin); builtin {
		return w.builtin(call, name)
	}
	if w.Logs(call) || name == "os.Exit" {
		w.record(Access{Op: Read, Place: Place{Root: logRoot}, node: call})
		defer w.doubting(true)()
		return Value{Uses: w.evalAll(call.Args...)}
	}
	defer w.doubting(w.MayLog(call))()
	if w.loop != nil && w.yields(call) {
		w.loop.yielded(w, call)
		return Value{}
	}
	if w.consumer != nil && w.Var(call.Fun) == w.consumer {
		return Value{Uses: w.evalAll(call.Args...) | anyInput}
	}
	if f := w.FuncOf(call.Fun); f != nil && f.Object == nil {
		arguments, _ := w.arguments(call)
		for i, arg := range call.Args[:min(len(call.Args), len(arguments))] {
			arguments[i] = w.withSource(arguments[i], arg)
		}
		defer func(outer bool) { w.indirect = outer }(w.indirect)
		w.indirect = w.indirect || w.FuncAt(ast.Unparen(call.Fun)) == nil
		return w.inline(f, arguments)
	}
	fn := w.Callee(call)
	arguments, key := w.arguments(call)
	if fn == nil {
		start := len(w.accesses)
		v := w.Var(call.Fun)
		restore := w.doubting(v != nil && v.Kind() == types.ParamVar) // each caller has its own
		for _, f := range w.FuncsIn(call.Fun) {
			w.invoke(call, f, arguments)
		}
		restore()
		if done := w.accesses[start:]; w.allInSight(call.Fun) && slices.ContainsFunc(done, Access.logs) && !slices.ContainsFunc(done, Access.changes) {
			return Value{Place: anywhere, Uses: anyInput}
		}
		return w.dynamic(call, arguments)
	}
	if value, known := w.library(call, fn, arguments); known {
		value.Key = w.formatted(call, name, key)
		return value
	}
	callees := w.targets(fn)
	// If the implementations in sight do nothing, the call is meant for one that is not.
	if len(callees) == 0 || callees[0] != fn && w.forEffects(call) && !slices.ContainsFunc(callees, w.hasEffects) {
		return w.dynamic(call, arguments)
	}
	w.runLiterals(call)
	var results []Value
	for _, summary := range w.alternatives(callees) {
		results = append(results, w.apply(call, summary, arguments))
	}
	return merge(results)
}

// runLiterals adds as details what the literals do that a callee of this package is given to call.
func (w *walker) runLiterals(call *ast.CallExpr) {
	for _, arg := range call.Args {
		if f := w.FuncAt(arg); f != nil && w.Called(w.Parameter(arg)) != nil {
			w.detail(f, nil)
		}
	}
}

// detail adds what f does as details, which can show an escape but never prove safety.
func (w *walker) detail(f *code.Func, arguments []Value) {
	inner := *w
	inner.accesses = nil
	inner.inline(f, arguments)
	w.details = slices.Concat(inner.details, inner.accesses)
}

// allInSight reports whether e is a parameter to which only this package's own functions are passed.
func (w *walker) allInSight(e ast.Expr) bool {
	v := w.Var(e)
	if v == nil || v.Kind() != types.ParamVar {
		return false
	}
	stores, complete := w.Values(v)
	return complete && len(w.FuncsIn(e)) == len(stores)
}

// dynamic handles a call whose target is not known. One that is given something
// of the entry, for the sake of a result, is taken to be a function of it, as
// in out[k] = transform(v) and node.ID(). Any other is made for its effects.
func (w *walker) dynamic(call *ast.CallExpr, arguments []Value) Value {
	result := Value{Place: anywhere, Uses: binding(arguments).all()}
	if result.Uses == 0 || w.forEffects(call) {
		result.Uses |= w.opaque(call).Uses
		return result
	}
	w.record(Access{Op: Query, Place: anywhere, Uses: result.Uses, node: call})
	return result
}

func (w *walker) hasEffects(fn *types.Func) bool {
	summary := w.Summary(fn)
	return summary == nil || slices.ContainsFunc(summary.Accesses, Access.changes) || slices.ContainsFunc(summary.Accesses, Access.logs)
}

// forEffects reports whether a call's result is dropped, or includes an error.
func (w *walker) forEffects(call *ast.CallExpr) bool {
	if _, role, _ := w.Parent(call); role == edge.ExprStmt_X || role == edge.DeferStmt_Call {
		return true
	}
	results := w.TypeOf(call)
	if tuple, ok := results.(*types.Tuple); ok && tuple.Len() > 0 {
		results = tuple.At(tuple.Len() - 1).Type()
	}
	return code.IsError(results)
}

// opaque records a call that may do anything.
func (w *walker) opaque(at ast.Node) Value {
	w.record(Access{Op: Write, Place: anywhere, node: at})
	return Value{Place: anywhere, Uses: anyInput}
}

// arguments evaluates a call's receiver and arguments, one value for each input of the callee.
// It also returns the key of the last operand that has one.
func (w *walker) arguments(call *ast.CallExpr) (values []Value, key Key) {
	if method := w.Method(call.Fun); method != nil {
		values = append(values, w.receiver(method))
	}
	fixed := len(call.Args)
	if signature, ok := w.TypeOf(call.Fun).Underlying().(*types.Signature); ok && signature.Variadic() && !call.Ellipsis.IsValid() {
		fixed = min(fixed, signature.Params().Len()-1)
	}
	for _, arg := range call.Args[:fixed] {
		values = append(values, w.eval(arg))
	}
	for _, value := range values {
		key = cmp.Or(value.Key, key)
	}
	var rest Value
	for _, arg := range call.Args[fixed:] {
		value := w.eval(arg)
		w.record(Access{Op: Survey, Place: value.Place, node: arg, target: arg})
		rest.Uses, key = rest.Uses|value.Uses, cmp.Or(value.Key, key)
	}
	return append(values, rest), key
}

func (w *walker) receiver(sel *ast.SelectorExpr) Value {
	selection := w.Selections[sel]
	path := selection.Index()
	value, t := w.selectFields(w.locate(sel.X), selection.Recv(), path[:len(path)-1])
	wantsPointer := hazard.Is[*types.Pointer](selection.Obj().(*types.Func).Signature().Recv().Type())
	switch isPointer := hazard.Is[*types.Pointer](t); {
	case wantsPointer && !isPointer:
		value.Address = true
		return value
	case isPointer && !wantsPointer:
		value = deref(value, t)
	}
	if !value.Address {
		w.record(Access{Op: Read, Place: value.Place, node: sel.X, target: sel.X})
	}
	return value
}

func (w *walker) builtin(call *ast.CallExpr, name string) Value {
	if name == "panic" || len(call.Args) == 0 {
		return Value{} // the program stops, whichever item it stops at
	}
	subject, t := call.Args[0], w.TypeOf(call.Args[0])
	first := w.eval(subject)
	access := Access{Op: Write, Place: first.Place.with(Step{Kind: Element}), node: call, target: subject}
	switch name {
	case "delete":
		access.Op, access.Text, access.Place = Fold, deletion, w.element(first, t, w.eval(call.Args[len(call.Args)-1])).Place
	case "clear":
		access.Op, access.Text = Fold, deletion
	case "len":
		if !hazard.Is[*types.Map](t) {
			return Value{Uses: first.Uses}
		}
		access.Op = Count
	case "append":
		access.Op = Read
	case "close":
		access.Op, access.Text = Fold, name
	case "copy":
	default:
		return Value{Uses: first.Uses | w.evalAll(call.Args[1:]...)}
	}
	w.record(access)
	result := Value{Uses: first.Uses | w.evalAll(call.Args[1:]...)}
	if name == "copy" {
		w.fill(subject, result.Uses)
	}
	if name == "append" {
		result.Place = first.Place
	}
	return result
}

// invoke records a call to a function value of this package.
func (w *walker) invoke(call *ast.CallExpr, f *code.Func, arguments []Value) {
	if f.Object == nil {
		w.inline(f, arguments)
	} else {
		w.apply(call, w.Summary(f.Object), nil) // a method value's receiver is not among the arguments
	}
}

// iterate records what an iterator of this package does between its items.
func (w *walker) iterate(iterator ast.Expr) {
	bodies := w.FuncsIn(iterator)
	if call, ok := ast.Unparen(iterator).(*ast.CallExpr); ok && w.FuncOf(call.Fun) != nil {
		for _, ret := range w.FuncOf(call.Fun).Returns() {
			for _, result := range ret.Results {
				bodies = append(bodies, w.FuncsIn(result)...)
			}
		}
	}
	outer := w.consumer
	for _, f := range bodies {
		w.consumer = f.Signature.Params().At(0)
		w.inline(f, nil)
		if sel, ok := ast.Unparen(iterator).(*ast.SelectorExpr); ok && f.Signature.Recv() != nil && w.FuncOf(sel) != nil {
			w.detail(f, []Value{w.receiver(sel)})
		}
	}
	w.consumer = outer
}

// inline walks a function literal where it is called.
func (w *walker) inline(f *code.Func, arguments []Value) Value {
	if len(w.entered) == 0 {
		*w.inlined -= inlinedPerCall
	}
	if len(w.entered) > maxDepth || len(w.entered) > 0 && *w.inlined >= maxInlined {
		return w.opaque(f.Node)
	}
	*w.inlined++
	if again, entered := w.entered[f.Node]; again {
		return Value{Uses: anyInput}
	} else if entered {
		// One more pass, with unknown arguments, stands for all deeper ones.
		w.entered[f.Node], arguments = true, nil
	} else {
		w.entered[f.Node] = false
		defer delete(w.entered, f.Node)
	}
	inner := *w
	inner.body, inner.loop, inner.results, inner.locals = f.Node, nil, nil, maps.Clone(w.locals)
	for i, v := range f.Inputs() {
		argument := Value{Place: anywhere, Uses: anyInput}
		if i < len(arguments) {
			argument = arguments[i]
		}
		inner.bind(v, argument)
	}
	inner.block(f.Body.List)
	w.accesses, w.details = inner.accesses, inner.details
	return merge(inner.results)
}

// These bound the literals that are walked for one function or loop. Those that are stored
// in one field and call it, as wrappers do, could otherwise be combined in every order.
const (
	maxDepth       = 3
	maxInlined     = 256
	inlinedPerCall = 8 // each outermost call allows this many more, so mere length is no obstacle
)
