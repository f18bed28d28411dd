package effect

import (
	"go/ast"
	"slices"
)

// MayGrow reports whether a loop can meet more entries than its map had before
// the given statements and expressions ran. Code that is out of sight counts only
// if it is handed the map.
func (a *Analysis) MayGrow(loop *ast.RangeStmt, before []ast.Node) bool {
	if call, _ := a.Call(loop.X); call != nil && a.Callee(call) == nil && a.Converted(call) == nil {
		return true // a function value may give another map each time
	}
	w := a.newWalker(loop)
	m, current := w.eval(loop.X).Place, Key{Input: 1}
	path := w.accesses // what decides which map it is
	adds := func(change Access) bool {
		if call, name := w.Call(change.node); change.opaque() {
			return call != nil && !Serializes(name) && !w.MayLog(call) &&
				slices.ContainsFunc(w.Operands(call), func(e ast.Expr) bool { return w.Same(unaddressed(e), loop.X) })
		}
		return change.changes() && change.Text != deletion && change.Place.last().Key != current &&
			len(change.Place.Steps) == len(m.Steps)+1 && m.leadsTo(change.Place)
	}
	replaces := func(change Access) bool {
		coarse := change.opaque() || change.callee && change.Op == Write
		return change.changes() && !coarse && slices.ContainsFunc(path, func(read Access) bool {
			return read.Op == Read && change.Place.leadsTo(read.Place)
		})
	}

	changes := w.walk(before...)
	if slices.ContainsFunc(changes, adds) || slices.ContainsFunc(changes, replaces) {
		return true
	}
	if key := w.Var(loop.Key); key != nil {
		w.bind(key, Value{Uses: input(0), Key: current})
	}
	return !w.Leaves(loop.Body.List) && slices.ContainsFunc(w.walk(loop.Body), func(a Access) bool { return !a.opaque() && adds(a) })
}

// walk returns the accesses of some statements and expressions.
func (w *walker) walk(nodes ...ast.Node) []Access {
	w.accesses, w.details = nil, nil
	for _, w.body = range nodes {
		switch n := w.body.(type) {
		case ast.Stmt:
			w.statement(n)
		case ast.Expr:
			w.eval(n)
		}
	}
	return slices.Concat(w.accesses, w.details)
}
