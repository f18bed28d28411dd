package effect

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/sametick/sametick/lint/internal/code"
)

// Growth says how much speaks for a loop's meeting more entries than its map had
// before the given statements and expressions ran: Cleared if nothing does.
func (a *Analysis) Growth(loop *ast.RangeStmt, before []ast.Node) Level {
	if call, _ := a.Call(loop.X); call != nil && a.Callee(call) == nil && a.Converted(call) == nil {
		return Evident // a function value may give another map each time
	}
	w := a.newWalker(loop)
	m, current := w.eval(loop.X).Place, Key{Input: 1}
	path := slices.DeleteFunc(w.accesses, func(a Access) bool { return a.Op != Read }) // what decides which map it is
	adds := func(change Access) Level {
		switch place := change.Place; {
		case change.opaque() || place.Root == setUpRoot:
			return w.reaches(change, loop.X)
		case !change.changes() || change.Text == deletion || place.last().Key == current:
			return Cleared
		case len(place.Steps) == len(m.Steps)+1 && m.leadsTo(place):
			return Evident
		case place.last().Kind == Element && m.last().Kind == Field && place.container() == m.last().Name:
			return Unproven // the same field, by another path
		}
		return Cleared
	}

	level := Cleared
	for _, change := range w.walk(before...) {
		level = max(level, adds(change), replacement(change, path))
	}
	if key := w.Var(loop.Key); key != nil {
		w.bind(key, Value{Uses: input(0), Key: current})
	}
	if !w.runsOnce(loop) {
		for _, change := range w.walk(loop.Body) {
			if !change.opaque() || !code.IsLocal(w.Var(loop.X)) {
				level = max(level, adds(change))
			}
		}
	}
	return level
}

// reaches says how much speaks for a call's adding to the map m, if not all that it does is known.
func (w *walker) reaches(change Access, m ast.Expr) Level {
	call, name := w.Call(change.node)
	if call == nil || w.Same(call, m) || w.FuncOf(call.Fun) == nil && (Serializes(name) || w.MayLog(call)) {
		return Cleared
	}
	owner := m
	for base(owner) != nil && w.Var(base(owner)) != nil {
		owner = base(owner)
	}
	switch {
	case slices.ContainsFunc(w.Operands(call), func(e ast.Expr) bool { return w.Same(unaddressed(e), m) }):
		return Evident
	case w.Contains(call, owner) && !w.Same(owner, m), !code.IsLocal(w.Var(owner)):
		return Unproven
	}
	return Cleared
}

// replacement says how much speaks for a change's being to what one of the reads saw.
func replacement(change Access, reads []Access) Level {
	if !change.changes() || change.opaque() {
		return Cleared
	}
	level := Cleared
	for _, read := range reads {
		switch {
		case change.Place.leadsTo(read.Place) && (!change.callee || change.Op != Write):
			return Evident
		case conflicts(change, read):
			level = Unproven
		}
	}
	return level
}

// runsOnce reports whether a loop's body never gets to a second entry.
func (a *Analysis) runsOnce(loop *ast.RangeStmt) bool {
	for n := range ast.Preorder(loop.Body) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.CONTINUE {
			return false
		}
	}
	return a.Leaves(loop.Body.List)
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
