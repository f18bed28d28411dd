package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/formula"
)

// The shapes in this file read what they change, and still commute.

// accumulates handles x = x + y, x = max(x, y) and s = append(s, y).
func (w *walker) accumulates(at ast.Node, target, source ast.Expr) bool {
	if w.local(target) != nil {
		return false
	}
	if op := formula.Fold(w.Formulas.Expr(source, nil), w.Formulas.Expr(target, nil)); op != "" {
		w.without([]ast.Expr{target}, func() { w.eval(source) })
		w.change(Access{Op: Fold, Text: op, Manner: Steps, node: at}, target)
		return true
	}
	isTarget := func(e ast.Expr) bool { return w.Same(e, target) }
	if x, op, y := code.Arithmetic(source); folds[op] != "" {
		operands := code.Split(source, op)
		if op == token.SUB || op == token.AND_NOT {
			operands = []ast.Expr{x, y}
		}
		i := slices.IndexFunc(operands, isTarget)
		if i < 0 || i > 0 && (op == token.SUB || op == token.AND_NOT) || !w.alwaysRuns(op, operands[i+1:]) {
			return false
		}
		w.update(at, target, op, slices.Delete(operands, i, i+1)...)
		return true
	}
	switch call, name := w.Call(source); name {
	case "min", "max", "math.Min", "math.Max":
		if i := slices.IndexFunc(call.Args, isTarget); i >= 0 {
			w.evalAll(slices.Delete(slices.Clone(call.Args), i, i+1)...)
			w.change(Access{Op: Fold, Text: extreme(name == "max" || name == "math.Max"), node: at}, target)
			return true
		}
	case "append":
		if isTarget(call.Args[0]) && len(call.Args) > 1 {
			item := w.eval(call.Args[1])
			if rest := w.evalAll(call.Args[2:]...); len(call.Args) > 2 || call.Ellipsis.IsValid() {
				item = Value{Uses: item.Uses | rest}
			}
			_, made := w.Call(call.Args[1])
			defer w.doubting(made == "make")() // it only makes room
			w.collect(at, target, item)
			return true
		}
	}
	return false
}

// alwaysRuns reports whether short-circuiting skips no change in the operands.
func (w *walker) alwaysRuns(op token.Token, operands []ast.Expr) bool {
	if op != token.LOR && op != token.LAND {
		return true
	}
	start := len(w.accesses)
	w.evalAll(operands...)
	return !slices.ContainsFunc(w.accesses[start:], Access.changes)
}

func extreme(largest bool) string {
	if largest {
		return "max"
	}
	return "min"
}

func (w *walker) collect(at ast.Node, target ast.Expr, item Value) {
	if w.nested > 0 {
		item = Value{Uses: item.Uses} // one key may now give several items
	}
	w.change(Access{Op: Append, Uses: item.Uses, Manner: Appends, list: w.Holder(target), item: item, node: at}, target)
}

// fillsNext handles an append that is spelt s[n] = x; n++.
func (w *walker) fillsNext(stmt ast.Stmt, rest []ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || len(rest) == 0 {
		return false
	}
	slot, isIndex := assign.Lhs[0].(*ast.IndexExpr)
	step, isStep := rest[0].(*ast.IncDecStmt)
	if !isIndex || !isStep || step.Tok != token.INC || !w.Same(slot.Index, step.X) || w.local(step.X) != nil || w.local(slot.X) != nil {
		return false
	}
	w.collect(assign, slot.X, w.eval(assign.Rhs[0]))
	return true
}

// writesBack handles a slot that is changed by way of a copy, as if it were changed in place:
//
//	t := totals[x]; t.count++; totals[x] = t
//
// It returns how many of the statements that takes.
func (w *walker) writesBack(list []ast.Stmt) int {
	load, ok := list[0].(*ast.AssignStmt)
	if !ok || load.Tok != token.DEFINE || len(load.Rhs) != 1 {
		return 0
	}
	slot, ok := load.Rhs[0].(*ast.IndexExpr)
	if !ok || !hazard.Is[*types.Struct](w.TypeOf(load.Lhs[0])) || !w.Repeatable(slot) {
		return 0
	}
	start := 1
	if len(load.Lhs) == 2 {
		if len(list) < 2 || !w.zeroesIfAbsent(list[1], load) {
			return 0
		}
		start++
	}
	for i, stmt := range list[start:] {
		if store, ok := stmt.(*ast.AssignStmt); ok && store.Tok == token.ASSIGN && len(store.Lhs) == 1 &&
			w.Same(store.Lhs[0], slot) && w.Same(store.Rhs[0], load.Lhs[0]) {
			v := w.Var(load.Lhs[0])
			w.locals[v], w.inPlace[v] = w.locate(slot), true
			w.change(Access{Op: Init, node: stmt}, slot)
			w.block(list[start : start+i])
			return start + i + 1
		}
		if !w.leavesSlot(stmt, slot, load) {
			break
		}
	}
	return 0
}

// leavesSlot reports whether stmt runs to its end, and neither uses a slot's
// container nor replaces the copy or anything that picks the slot.
func (w *walker) leavesSlot(stmt ast.Stmt, slot *ast.IndexExpr, load *ast.AssignStmt) bool {
	for n := range ast.Preorder(stmt) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.IfStmt, *ast.BlockStmt:
		case ast.Stmt:
			return false
		}
		if slices.ContainsFunc(targets, func(target ast.Expr) bool { return w.Contains(load, target) }) {
			return false
		}
	}
	return !w.Contains(stmt, slot.X)
}

// zeroesIfAbsent recognises the if !ok { t = T{} } that changes nothing after t, ok := m[k].
func (w *walker) zeroesIfAbsent(stmt ast.Stmt, load *ast.AssignStmt) bool {
	test, ok := stmt.(*ast.IfStmt)
	if !ok || test.Else != nil || len(test.Body.List) != 1 || !w.Same(code.Negated(test.Cond), load.Lhs[1]) {
		return false
	}
	assign, ok := test.Body.List[0].(*ast.AssignStmt)
	if !ok || !w.Same(assign.Lhs[0], load.Lhs[0]) || len(w.Mentions(w.Var(load.Lhs[1]))) > 1 {
		return false
	}
	zero, ok := assign.Rhs[0].(*ast.CompositeLit)
	return ok && len(zero.Elts) == 0
}
