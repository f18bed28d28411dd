package effect

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// Items says what tells the items of a collection apart.
type Items struct {
	Distinct bool     // no two are equal
	Fields   []string // no two have the same value in any one of these
}

// A Loop is a range statement, or the callback of an iterating function.
type Loop struct {
	Node ast.Node // *ast.RangeStmt or *ast.FuncLit
	Over ast.Expr // the map, if there is one
	// Vars holds the iteration variables, any of which may be nil, and Items describes each.
	Vars  []ast.Expr
	Items []Items

	exits  []exit
	yields *Collection
}

type exit struct {
	at   ast.Stmt
	text string
	uses Inputs
	once ast.Node
}

// A Collection receives items in the order of the iteration.
type Collection struct {
	Target ast.Expr // a slice, or the literal of an iterator
	Items  Items
}

// A Behaviour is what a loop does with the order of its items.
type Behaviour struct {
	// Escape says how the order shows, apart from the collections; "" if it does not.
	Escape      string
	Collections []Collection
	// Rebinds and Mutates say whether the loop may replace its map, or add and delete other entries.
	Rebinds, Mutates bool
}

// Behaviour analyses a loop.
func (a *Analysis) Behaviour(loop Loop) Behaviour {
	w := a.newWalker(loop.Node)
	w.loop = &loop
	source := Place{Root: Root{Kind: Unknown, Name: "items"}}
	if loop.Over != nil {
		if place := w.locate(loop.Over).Place; place.Root.Kind != Fresh {
			source = place
		}
	}
	key := Key{Input: 1}
	entry := source.with(Step{Kind: Element, Key: key})
	w.accesses = []Access{{Op: Read, Place: entry}}
	for i, e := range loop.Vars {
		if e == nil {
			continue
		}
		value := Value{Place: entry, Uses: 1}
		if loop.Items[i].Distinct {
			value.Key = key
		}
		for _, name := range loop.Items[i].Fields {
			value.Fields = append(value.Fields, FieldKey{name, key})
		}
		w.set(loop.Node, e, value, "")
	}
	if f := a.FuncAt(loop.Node); f != nil {
		w.block(f.Body.List)
	} else {
		w.block(loop.Node.(*ast.RangeStmt).Body.List)
	}

	b := Behaviour{Escape: w.escape(), Collections: w.collections()}
	for _, access := range w.accesses {
		place := access.Place
		if !access.changes() {
			continue
		}
		opaque := place.Root == anywhere.Root && len(place.Steps) == 0
		inMap := place.Root == source.Root && access.touches(place.Steps, entry.Steps)
		b.Rebinds = b.Rebinds || inMap && len(place.Steps) < len(entry.Steps) || opaque && a.everReplaced(loop.Over)
		b.Mutates = b.Mutates || opaque || inMap && len(place.Steps) == len(entry.Steps) && place.Steps[len(place.Steps)-1].Key != key
	}
	return b
}

// everReplaced reports whether anything in the package assigns to what e names, after its declaration.
func (a *Analysis) everReplaced(e ast.Expr) bool {
	v := a.Var(e)
	return v == nil || slices.ContainsFunc(a.Stores(v), func(s code.Store) bool {
		return s.Target != nil && s.Target.Pos() != v.Pos() && !s.Element()
	})
}

func (w *walker) escape() string {
	var accesses []Access
	for _, a := range w.accesses {
		if !slices.ContainsFunc(accesses, func(b Access) bool { return a.equal(b) && a.once == b.once }) {
			accesses = append(accesses, a)
		}
	}
	for _, change := range accesses {
		if !change.changes() {
			continue
		}
		if conflicts(change, change) {
			return w.describe(change)
		}
		if slices.ContainsFunc(accesses, func(a Access) bool { return conflicts(change, a) }) {
			return "one iteration changes " + subject(change) + " and another uses it"
		}
	}
	return w.earlyExit()
}

func subject(a Access) string {
	if a.target != nil {
		return code.Short(a.target)
	}
	if call, ok := a.node.(*ast.CallExpr); ok {
		return "state through " + code.Short(call.Fun)
	}
	return "shared state"
}

func (w *walker) describe(a Access) string {
	if call, ok := a.node.(*ast.CallExpr); ok {
		return "the loop calls " + code.Short(call.Fun) + " in that order"
	}
	if _, op, _ := code.Arithmetic(a.node); op != token.ILLEGAL && hazard.IsBasic(w.TypeOf(a.target), types.IsFloat) {
		return "the rounding of " + subject(a) + " depends on that order"
	}
	if a.Op == Set {
		return "what ends up in " + subject(a) + " depends on that order"
	}
	return "the loop uses " + subject(a) + " in that order"
}

// earlyExit checks that it makes no difference which item ends the loop.
func (w *walker) earlyExit() string {
	exits := w.loop.exits
	if len(exits) == 0 {
		return ""
	}
	for _, e := range exits {
		sameTest := e.once != nil && e.once == exits[0].once
		if !sameTest && (e.uses != 0 || e.text != exits[0].text) {
			return "the result comes from whichever entry matches first"
		}
	}
	block, _, _ := w.Parent(exits[0].at)
	for _, a := range w.accesses[1:] { // the first is the loop's own reading of its entry
		onTheWayOut := len(exits) == 1 && block != w.loopBody() && code.Within(a.node.Pos(), block) &&
			(a.Op == Set || a.Op == Fold) && a.Uses == 0 && w.fixedPlace(a.target)
		if a.Op == Query && w.stopsLoop(a.node) {
			return w.describe(a)
		}
		if a.changes() && !onTheWayOut && (a.once == nil || a.once != exits[0].once) && !w.discarded(a) {
			return "the loop can stop early, having handled only some entries"
		}
	}
	return ""
}

// stopsLoop recognises the visitor of if !visit(k) { return }: the loop gives
// nothing back, so the call is what it is there for.
func (w *walker) stopsLoop(call ast.Node) bool {
	f := w.Enclosing(w.loop.Node)
	_, role, _ := w.Parent(call)
	return f != nil && (f.Signature.Results().Len() == 0 || role == edge.UnaryExpr_X)
}

func (w *walker) loopBody() ast.Node {
	if f := w.FuncAt(w.loop.Node); f != nil {
		return f.Body
	}
	return w.loop.Node.(*ast.RangeStmt).Body
}

func (w *walker) fixedPlace(target ast.Expr) bool {
	return target != nil && w.locate(target).Uses == 0
}

// discarded reports whether a change is to a variable that ends with the early return.
func (w *walker) discarded(a Access) bool {
	if _, returns := w.loop.exits[0].at.(*ast.ReturnStmt); !returns || a.target == nil || w.FuncAt(w.loop.Node) != nil {
		return false
	}
	target := a.target
	for w.Holder(target) != nil && w.Holder(target).IsField() {
		target = base(target)
	}
	v := w.Holder(target)
	return v != nil && v.Kind() == types.LocalVar && code.Within(v.Pos(), w.Enclosing(w.loop.Node).Node) &&
		(!indirect(a.Place.Steps) || w.startsEmpty(v))
}

func base(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return e.X
	case *ast.IndexExpr:
		return e.X
	}
	return nil
}

func (w *walker) collections() (list []Collection) {
	for _, a := range w.accesses {
		if a.Op != Append || a.Place.own() >= 0 || a.once != nil {
			continue
		}
		if i := slices.IndexFunc(list, func(c Collection) bool { return w.Same(c.Target, a.target) }); i >= 0 {
			list[i].Items = Items{}
		} else {
			list = append(list, Collection{a.target, itemsOf(a.item)})
		}
	}
	if w.loop.yields != nil {
		list = append(list, *w.loop.yields)
	}
	return list
}

func itemsOf(item Value) Items {
	items := Items{Distinct: item.Key.Input != 0}
	for _, field := range item.Fields {
		items.Fields = append(items.Fields, field.Name)
	}
	return items
}

// leave handles a return, or a jump out of the loop.
func (w *walker) leave(at ast.Stmt, results []ast.Expr) {
	e := exit{at: at, once: w.once}
	if branch, ok := at.(*ast.BranchStmt); ok {
		e.text = fmt.Sprint(branch.Tok, branch.Label)
	}
	for i, result := range results {
		value := w.eval(result)
		if i == 0 {
			w.results = append(w.results, value)
		} else if last := &w.results[len(w.results)-1]; len(results) > 1 {
			last.Uses |= value.Uses
		}
		if w.loop != nil {
			w.record(Access{Op: Survey, Place: value.Place, node: result, target: result})
		}
		e.text, e.uses = e.text+types.ExprString(result)+",", e.uses|value.Uses
	}
	if len(results) == 0 {
		w.results = append(w.results, Value{Place: anywhere, Uses: anyInput})
	}
	if w.loop == nil || w.FuncAt(w.loop.Node) != nil && e.text == "true," || w.afterYield(at) {
		return
	}
	w.loop.exits = append(w.loop.exits, e)
}

// breaksOut reports whether a jump ends the loop.
func (w *walker) breaksOut(s *ast.BranchStmt) bool {
	if s.Label != nil {
		label := w.Uses[s.Label].Pos()
		labelled, role, _ := w.Parent(w.loop.Node)
		ownLabel := role == edge.LabeledStmt_Stmt && labelled.Pos() == label
		return !code.Within(label, w.loop.Node) && (!ownLabel || s.Tok != token.CONTINUE)
	}
	for ancestor := range w.Ancestors(s) {
		switch ancestor.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return s.Tok == token.BREAK && ancestor == w.loop.Node
		}
	}
	return false
}

// yields reports whether a call hands an item to the consumer of an iterator literal.
func (w *walker) yields(call *ast.CallExpr) bool {
	f := w.Enclosing(w.loop.Node)
	return f != nil && f.Object == nil && f.Signature.Results().Len() == 0 && len(f.Inputs()) == 1 &&
		f.Inputs()[0] == w.Var(call.Fun) && len(call.Args) > 0 && hazard.IsBasic(w.TypeOf(call), types.IsBoolean)
}

func (l *Loop) yielded(w *walker, call *ast.CallExpr) {
	w.evalAll(call.Args...)
	collection := &Collection{Target: w.Enclosing(l.Node).Node.(ast.Expr)}
	if l.yields == nil && w.nested == 0 {
		collection.Items = itemsOf(w.eval(call.Args[0]))
	}
	l.yields = collection
}

// afterYield reports whether a statement runs because the consumer wants no more.
func (w *walker) afterYield(stmt ast.Stmt) bool {
	block, _, _ := w.Parent(stmt)
	parent, _, _ := w.Parent(block)
	test, ok := parent.(*ast.IfStmt)
	return ok && slices.ContainsFunc(code.Split(test.Cond, token.LAND), func(part ast.Expr) bool {
		call, ok := code.Negated(part).(*ast.CallExpr)
		return ok && w.yields(call)
	})
}
