package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
)

// earlyExit checks that it makes no difference which item ends the loop.
func (w *walker) earlyExit() (escape Escape) {
	exits := w.loop.exits
	if len(exits) == 0 {
		return escape
	}
	looks := w.looksAtEntry()
	for _, e := range exits {
		if sameTest := e.once != nil && e.once == exits[0].once; !sameTest && (e.uses != 0 || e.text != exits[0].text) {
			other := func(f exit) bool {
				return f.text != e.text && f.chosen() && (e.once == nil || e.once != f.once) && w.entryDecides(looks, e.at, f.at)
			}
			evident := e.uses.evident() && !e.doubtful && e.once == nil || e.chosen() && slices.ContainsFunc(exits, other)
			escape = escape.Or(suspect(evident, "the result comes from whichever entry matches first"))
		}
	}
	for _, a := range w.accesses[1:] { // the first is the loop's own reading of its entry
		if a.Op == Query && w.stopsLoop(a.node) {
			escape = escape.Or(Escape{Unproven, w.describe(a)})
		}
		if a.changes() && (a.once == nil || a.once != exits[0].once) && !w.discarded(a) {
			escape = escape.Or(suspect(w.leftHalfDone(a), halfDone(a)))
		}
	}
	return escape
}

// partialIterator checks that an iterator which stops early leaves no trace of how far it got.
func (w *walker) partialIterator() Escape {
	if w.loop.yields != nil && w.loop.exits != nil {
		return Escape{Unproven, "the loop can stop early, having yielded only some entries"}
	}
	if i := slices.IndexFunc(w.accesses, Access.changes); w.loop.refused && i >= 0 {
		return Escape{Unproven, halfDone(w.accesses[i])}
	}
	return Escape{}
}

// chosen reports whether the exit gives a result of its own, and does not pass on a callee's.
func (e exit) chosen() bool { return !e.doubtful && (e.uses == 0 || e.uses.evident()) }

// looksAtEntry returns, in order, where the loop names a variable that evidently depends on the entry.
func (w *walker) looksAtEntry() (looks []token.Pos) {
	for n := range ast.Preorder(w.loop.Node) {
		if id, ok := n.(*ast.Ident); ok && w.Uses[id] != nil && w.locals[w.local(id)].Uses.evident() {
			looks = append(looks, id.Pos())
		}
	}
	return looks
}

// entryDecides reports whether one of the looks comes between where the ways to two exits part and the later of them.
func (w *walker) entryDecides(looks []token.Pos, a, b ast.Node) bool {
	if b.Pos() < a.Pos() {
		a, b = b, a
	}
	fork := a
	for around := range w.Ancestors(a) {
		_, isClause := fork.(*ast.CaseClause)
		if code.Within(b.Pos(), around) && code.Statements(around) != nil && !isClause {
			break
		}
		fork = around
	}
	i, _ := slices.BinarySearch(looks, fork.Pos())
	return i < len(looks) && looks[i] < b.End()
}

func (w *walker) fillsLocal(a Access) bool {
	v := w.Holder(a.target)
	return v != nil && v.Kind() == types.LocalVar && a.Place.indexed() && w.startsEmpty(v)
}

// decidedByLeaver reports whether a change hangs on a further test of the entry that ends the loop.
func (w *walker) decidedByLeaver(a Access) bool {
	block, _, _ := w.Parent(w.loop.exits[0].at)
	parent, _, _ := w.Parent(a.node)
	return len(w.loop.exits) == 1 && parent != block && code.Within(a.node.Pos(), block)
}

// leftHalfDone reports whether an exit evidently leaves a change made for some entries and not for others.
func (w *walker) leftHalfDone(a Access) bool {
	if !a.credible() || a.callee || a.Place.Root.Kind != Variable || a.Op == Write || a.Op == Init || a.Op == Append || w.unseen(a, w.SeemsOnlyLogged) {
		return false
	}
	if a.Op == Set && a.Place.own() < 0 && !w.decidedByLeaver(a) || w.failsWithout(a) || w.fillsLocal(a) {
		return false
	}
	return slices.ContainsFunc(w.loop.exits, exit.chosen)
}

// actsOnlyOnLeaving recognises a search that changes nothing until it ends, and
// then does the same whichever entry ended it:
//
//	if u.hp == 0 { w.alerts = append(w.alerts, "loss"); break }
func (w *walker) actsOnlyOnLeaving() bool {
	if len(w.loop.exits) == 0 || w.loop.yields != nil {
		return false
	}
	var endings []string
	pending := slices.DeleteFunc(slices.Clone(w.accesses), func(a Access) bool {
		return !a.changes() && (a.Op != Query || !w.stopsLoop(a.node))
	})
	for _, e := range w.loop.exits {
		ending := e.text
		for _, stmt := range w.wayOut(e.at) {
			before := len(pending)
			pending = slices.DeleteFunc(pending, func(a Access) bool { return code.Within(a.node.Pos(), stmt) })
			if len(pending) == before {
				continue
			}
			if w.usesIteration(stmt) {
				return false
			}
			ending += ";" + w.spell(stmt)
		}
		if e.uses != 0 {
			return false
		}
		endings = append(endings, ending)
	}
	return len(pending) == 0 && len(slices.Compact(endings)) == 1
}

// wayOut returns the statements that run if and only if an exit does.
func (w *walker) wayOut(exit ast.Stmt) []ast.Stmt {
	block, _, end := w.Parent(exit)
	before := code.Statements(block)[:max(end, 0)]
	for i, stmt := range slices.Backward(before) {
		switch stmt.(type) {
		case *ast.AssignStmt, *ast.IncDecStmt, *ast.ExprStmt:
		default:
			return before[i+1:]
		}
	}
	return before
}

// usesIteration reports whether n names a variable of the iteration.
func (w *walker) usesIteration(n ast.Node) bool {
	for part := range ast.Preorder(n) {
		if id, ok := part.(*ast.Ident); ok && w.local(id) != nil {
			return true
		}
	}
	return false
}

// stopsLoop recognises the visitor of if !visit(k) { return }: the loop gives
// nothing back, so the call is what it is there for.
func (w *walker) stopsLoop(call ast.Node) bool {
	f := w.Enclosing(w.loop.Node)
	_, role, _ := w.Parent(call)
	return f != nil && (f.Signature.Results().Len() == 0 || role == edge.UnaryExpr_X)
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

// failsWithout reports whether a change is to something that the function drops when it leaves
// the loop: a container of its own, or its result if it fails.
func (w *walker) failsWithout(a Access) bool {
	v := w.Holder(a.target)
	own := v != nil && v.Kind() == types.LocalVar && a.Place.indexed() && w.Aliased(v) == nil
	return (own || v != nil && v.Kind() == types.ResultVar) && !slices.ContainsFunc(w.loop.exits, func(e exit) bool {
		_, returns := e.at.(*ast.ReturnStmt)
		return !returns || !own && !w.Enclosing(e.at).Fails()
	})
}
