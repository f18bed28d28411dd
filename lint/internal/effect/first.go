package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// singleOut sets w.once if a part of cond compares the loop's key with something that is the same in every iteration.
func (w *walker) singleOut(cond ast.Expr, join, compare token.Token) {
	if w.loop == nil || w.nested > 0 {
		return
	}
	for _, part := range code.Split(cond, join) {
		if left, op, right := code.Arithmetic(part); op == compare {
			if x, y := w.eval(left), w.eval(right); x.Key.Input != 0 && y.Uses == 0 || y.Key.Input != 0 && x.Uses == 0 {
				w.once = part
				return
			}
		}
	}
}

// sameEntry reports whether two comparisons of singleOut let the same iteration through.
func (w *walker) sameEntry(a, b ast.Node) bool {
	ax, _, ay := code.Arithmetic(a)
	bx, _, by := code.Arithmetic(b)
	return a == b || w.Same(ax, bx) && w.Same(ay, by) || w.Same(ax, by) && w.Same(ay, bx)
}

// firstTime handles work that is done when a slot is found empty, fills the
// slot, and depends on nothing but the slot's index:
//
//	if groups[x] == nil { groups[x] = map[K]V{} }
//	if !seen[x] { seen[x] = true; list = append(list, x) }
//
// The work runs when test's condition comes out as given. It then runs once
// for each index, whichever iteration gets there first.
func (w *walker) firstTime(test *ast.IfStmt, outcome bool, work []ast.Stmt) bool {
	slot, index := w.emptySlot(test, outcome)
	if slot == nil || len(work) == 0 {
		return false
	}
	fill := slices.IndexFunc(work, func(stmt ast.Stmt) bool {
		assign, ok := stmt.(*ast.AssignStmt)
		return ok && assign.Tok == token.ASSIGN && len(assign.Lhs) == 1 && w.Same(assign.Lhs[0], slot) && w.fills(assign.Rhs[0])
	})
	if fill < 0 || w.local(slot) != nil || slices.ContainsFunc(work, func(stmt ast.Stmt) bool { return !w.dependsOnlyOn(slot, index, stmt, work[0].Pos()) }) {
		return false
	}
	start := slices.IndexFunc(w.accesses, func(a Access) bool { return a.node == slot })
	if start < 0 {
		start = len(w.accesses)
	}
	w.statement(test.Init)
	outer := w.settled
	w.settled = index
	for i, stmt := range work {
		if i != fill {
			w.statement(stmt)
		} else if assign := stmt.(*ast.AssignStmt); !w.accumulates(assign, slot, assign.Rhs[0]) {
			w.eval(assign.Rhs[0])
			w.change(Access{Op: Init, node: assign}, slot)
		}
	}
	w.settled = outer
	// These looks at the slot are accounted for, so they count as made after the filling.
	accounted := func(a Access) bool {
		return a.Op == Read && a.node != nil && (a.node == slot || test.Pos() <= a.node.Pos() && a.node.End() <= work[len(work)-1].End())
	}
	looks := slices.DeleteFunc(slices.Clone(w.accesses[start:]), func(a Access) bool { return !accounted(a) })
	w.accesses = append(w.accesses[:start+len(slices.DeleteFunc(w.accesses[start:], accounted))], looks...)
	return true
}

// fills is false for a value that would leave a slot looking empty.
func (w *walker) fills(value ast.Expr) bool {
	constant := w.Types[value].Value
	return !w.Types[value].IsNil() && (constant == nil || constant.String() != "false")
}

// dependsOnlyOn reports whether the only things of this iteration that n uses
// are the slot, its index, the receiver that holds it, and variables that are set from start on.
func (w *walker) dependsOnlyOn(slot, index ast.Expr, n ast.Node, start token.Pos) bool {
	holder := slot
	for base(holder) != nil {
		holder = base(holder)
	}
	only := true
	ast.Inspect(n, func(part ast.Node) bool {
		e, ok := part.(ast.Expr)
		if !ok {
			return only
		}
		if w.makesEmpty(e) || w.Same(e, slot) || w.Same(e, index) ||
			w.Same(e, holder) && w.Var(e) != nil && w.Var(e).Kind() == types.RecvVar {
			return false
		}
		if id, ok := e.(*ast.Ident); ok && w.local(id) != nil && w.locals[w.local(id)].Uses != 0 {
			only = only && slices.ContainsFunc(w.Stores(w.local(id)), func(s code.Store) bool {
				return start <= s.At.Pos() && s.At.Pos() <= id.Pos() && s.Op == token.ASSIGN && !s.Element() || start <= w.local(id).Pos()
			})
		}
		return only
	})
	return only
}

// makesEmpty recognises a call to make in which only the capacity can vary.
func (w *walker) makesEmpty(e ast.Expr) bool {
	call, name := w.Call(e)
	return name == "make" && (!hazard.Is[*types.Slice](w.TypeOf(e)) || w.Fixed(call.Args[1]))
}

// emptySlot returns the slot that is empty when the condition has the given
// outcome, and the index that picks it.
func (w *walker) emptySlot(test *ast.IfStmt, outcome bool) (slot, index ast.Expr) {
	cond := ast.Unparen(test.Cond)
	if inner := code.Negated(cond); inner != nil {
		cond, outcome = inner, !outcome
	}
	if x, op, y := code.Arithmetic(cond); (op == token.EQL || op == token.NEQ) && w.Types[y].IsNil() {
		cond, outcome = ast.Unparen(x), outcome == (op == token.NEQ)
	}
	if outcome {
		return nil, nil
	}
	if call, name := w.Call(cond); name == "slices.Contains" && len(call.Args) == 2 {
		return call.Args[0], call.Args[1]
	}
	if v := w.local(cond); v != nil && len(w.Stores(v)) > 0 {
		if lookup, ok := w.Stores(v)[0].At.(*ast.AssignStmt); ok && len(lookup.Rhs) == 1 {
			cond = ast.Unparen(lookup.Rhs[0])
		}
	}
	if element, ok := cond.(*ast.IndexExpr); ok {
		return element, element.Index
	}
	return cond, nil
}
