package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/formula"
)

// Items says what tells the items of a collection apart.
type Items struct {
	Distinct bool     // no two are equal
	Fields   []string // no two have the same value in any one of these
	Together []string // no two have the same values in all of these, if there are any
	Copied   bool     // those fields were filled from the key, so an item of another map can have the same
	Mixed    bool     // such items are among them
	// SortedBy, if it is not 0, says that a function has sorted them by its
	// parameter of that number, so that only its callers know about ties.
	SortedBy int
	// VisitedBy, if it is not 0, says that a function hands each of them to its parameter of that number.
	VisitedBy int
	// Stoppable says that the parameter's result may make that function stop early.
	Stoppable bool
}

// Identified reports whether two items that tie in these values are as good as one.
func (items Items) Identified(ties formula.Ties, item *formula.Term, t types.Type) bool {
	tiedField := func(tie *formula.Term) bool { return slices.Contains(items.Fields, tie.PartOf(item)) }
	if items.Distinct && ties.Cover(item, t) || slices.ContainsFunc(ties, tiedField) {
		return true
	}
	return slices.ContainsFunc(items.Fields, func(name string) bool { return coversField(ties, item, t, name) })
}

// IdentifiedTogether is Identified for items that spread a key over several fields.
func (items Items) IdentifiedTogether(ties formula.Ties, item *formula.Term, t types.Type) bool {
	return items.Together != nil && !slices.ContainsFunc(items.Together, func(name string) bool { return !coversField(ties, item, t, name) })
}

// coversField reports whether all of the named field of an item of type t is among the ties.
func coversField(ties formula.Ties, item *formula.Term, t types.Type, name string) bool {
	fields, ok := code.Pointee(t).Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		return field.Name() == name && ties.Cover(item.Select(name), field.Type())
	})
}

// A Loop is a range statement, or the callback of an iterating function.
type Loop struct {
	Node ast.Node // a for statement or a function
	Over ast.Expr // the map, if there is one
	// Vars holds the iteration variables, any of which may be nil, and Items describes each.
	Vars  []ast.Expr
	Items []Items
	// Cursor, in place of Vars, is the index or iterator by which the body gets at its item.
	Cursor *types.Var
	// Filters says that the callback's result is about one item, and does not stop the loop.
	Filters bool

	exits   []exit
	yields  *Collection
	refused bool // the consumer of what it yields can end it
}

// A Collection receives items in the order of the iteration.
type Collection struct {
	Target ast.Expr // a slice, or the literal of an iterator
	Items  Items
	// Doubtful says that it may well get one item only, or items that are all alike.
	Doubtful bool
}

// A Behaviour is what a loop does with the order of its items.
type Behaviour struct {
	Escape      Escape // apart from the collections
	Collections []Collection
	// Rebinds and Mutates say whether the loop may replace its map, or add and delete other entries.
	Rebinds, Mutates bool
}

// Behaviour analyses a loop.
func (a *Analysis) Behaviour(loop Loop) Behaviour {
	w := a.newWalker(loop.Node)
	w.loop, w.inLoop = &loop, true
	adopted := w.adoptScratch(loop.Node)
	source := Place{Root: Root{Kind: Unknown, Name: "items"}}
	if loop.Over != nil {
		if place := w.locate(loop.Over).Place; place.Root.Kind != Fresh {
			source = place
		}
	}
	key := Key{Input: 1}
	entry := source.with(Step{Kind: Element, Key: key})
	w.accesses = []Access{{Op: Read, Place: entry}}
	if loop.Filters && loop.Over != nil {
		w.accesses = append(w.accesses, Access{Op: Fold, Text: deletion, Place: entry, node: loop.Node, target: loop.Over})
	}
	for i, e := range loop.Vars {
		if e == nil {
			continue
		}
		value := Value{Place: entry, Uses: input(0)}
		if loop.Items[i].Distinct {
			value.Key = key
		}
		for _, name := range loop.Items[i].Fields {
			value.Fields = append(value.Fields, KnownField{Name: name, Key: key})
		}
		w.set(loop.Node, e, value, nil)
	}
	if loop.Cursor != nil {
		w.locals[loop.Cursor] = Value{Uses: input(0), Key: key}
	}
	if f := a.FuncAt(loop.Node); f != nil {
		if receiver := f.Signature.Recv(); receiver != nil { // a method value has one for all items
			w.locals[receiver] = Value{Place: Place{Root: a.root(receiver)}}
		}
		w.block(f.Body.List)
	} else {
		w.block(code.LoopBody(loop.Node).List)
	}

	var b Behaviour
	switch {
	case w.actsOnlyOnLeaving():
	case w.onlyCountsToLimit():
		b.Escape.Level = Cleared
	default:
		b = Behaviour{Escape: w.escape(), Collections: w.collections()}
	}
	if adopted || slices.ContainsFunc(loop.Vars, w.isTakenApart) { // proofs that the first release did not have
		b.Escape = b.Escape.Or(Escape{Level: Cleared})
	}
	for _, access := range w.accesses {
		place := access.Place
		if !access.changes() {
			continue
		}
		opaque := access.opaque()
		inMap := place.Root == source.Root && access.touches(place.Steps, entry.Steps)
		b.Rebinds = b.Rebinds || inMap && len(place.Steps) < len(entry.Steps) || opaque && a.everReplaced(loop.Over)
		b.Mutates = b.Mutates || opaque || inMap && len(place.Steps) == len(entry.Steps) && place.Steps[len(place.Steps)-1].Key != key
	}
	return b
}

// isTakenApart reports whether a variable is an array that is indexed.
func (a *Analysis) isTakenApart(e ast.Expr) bool {
	v := a.Var(e)
	return v != nil && hazard.Is[*types.Array](v.Type()) && a.UsedAs(v, edge.IndexExpr_X)
}

// everReplaced reports whether anything in the package assigns to what e names, after its declaration.
func (a *Analysis) everReplaced(e ast.Expr) bool {
	v := a.Var(e)
	return v == nil || slices.ContainsFunc(a.Stores(v), func(s code.Store) bool {
		return s.Target != nil && s.Target.Pos() != v.Pos() && !s.Element()
	})
}

func (w *walker) collections() (list []Collection) {
	for _, a := range w.accesses {
		if a.Op != Append || a.Place.own() >= 0 || w.appendsAlone(a) {
			continue
		}
		if i := slices.IndexFunc(list, func(c Collection) bool { return w.Same(c.Target, a.target) }); i >= 0 {
			list[i].Items, list[i].Doubtful = Items{}, list[i].Doubtful && !a.credible()
		} else {
			list = append(list, Collection{a.target, itemsOf(a.item), !a.credible() || !w.gathers(a)})
		}
	}
	for _, a := range w.accesses {
		if filled := w.filledInTurn(a); filled != nil && a.Op == Set {
			list = append(list, Collection{Target: filled})
		}
	}
	if w.loop.yields != nil {
		list = append(list, *w.loop.yields)
	}
	return list
}

// appendsAlone reports whether one iteration at most appends to a's list, or several the same thing.
func (w *walker) appendsAlone(a Access) bool {
	return a.once != nil && !slices.ContainsFunc(w.accesses, func(b Access) bool {
		if b.Op != Append || !conflicts(Access{Op: Write, Place: a.Place}, b) || w.sameEntry(a.once, b.once) {
			return false
		}
		alike := a.Uses|b.Uses == 0 && b.once != nil && w.spell(a.node) == w.spell(b.node)
		return !alike
	})
}

// filledInTurn returns s if an access is part of s[n] = x or &s[n], where the loop counts n up.
func (w *walker) filledInTurn(a Access) ast.Expr {
	if a.callee || a.target == nil {
		return nil
	}
	slot, _ := a.target.(*ast.IndexExpr)
	if parent, role, _ := w.Parent(a.target); role == edge.IndexExpr_Index {
		slot = parent.(*ast.IndexExpr)
	}
	if slot == nil || !hazard.Is[*types.Slice](w.TypeOf(slot.X)) || w.local(slot.Index) != nil || w.local(slot.X) != nil {
		return nil
	}
	_, role, _ := w.Parent(slot)
	if role != edge.AssignStmt_Lhs && role != edge.UnaryExpr_X || !slices.ContainsFunc(w.Stores(w.Var(slot.Index)), func(s code.Store) bool {
		return s.Op == token.INC && code.Within(s.At.Pos(), w.loop.Node)
	}) {
		return nil
	}
	return slot.X
}

func itemsOf(item Value) Items {
	items := Items{Distinct: item.Key.Input != 0}
	var held Part
	for _, field := range item.Fields {
		if field.Key.Input != 0 {
			items.Fields = append(items.Fields, field.Name)
		} else if held.and(field.Part) != held {
			items.Together, held = append(items.Together, field.Name), held.and(field.Part)
		}
	}
	if !held.complete() {
		items.Together = nil
	}
	items.Copied = (items.Together != nil || items.Fields != nil) && item.Place.Root.Kind == Fresh
	return items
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
		call, ok := w.Resolve(code.Negated(part)).(*ast.CallExpr)
		return ok && w.yields(call)
	})
}
