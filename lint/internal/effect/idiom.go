package effect

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/sametick/sametick/lint/internal/code"
)

// The shapes in this file read what they change, and still commute.

// accumulates handles x = x + y, x = max(x, y) and s = append(s, y).
func (w *walker) accumulates(at ast.Node, target, source ast.Expr) bool {
	if w.local(target) != nil {
		return false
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
			if w.evalAll(call.Args[2:]...); len(call.Args) > 2 || call.Ellipsis.IsValid() {
				item = Value{}
			}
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
		item = Value{} // one key may now give several items
	}
	w.change(Access{Op: Append, item: item, node: at}, target)
}

// fillsNext handles an append that is spelt s[n] = x; n++.
func (w *walker) fillsNext(stmt ast.Stmt, rest []ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || len(rest) == 0 {
		return false
	}
	slot, isIndex := assign.Lhs[0].(*ast.IndexExpr)
	step, isStep := rest[0].(*ast.IncDecStmt)
	if !isIndex || !isStep || !w.Same(slot.Index, step.X) || w.local(step.X) != nil || w.local(slot.X) != nil {
		return false
	}
	w.collect(assign, slot.X, w.eval(assign.Rhs[0]))
	return true
}

// singlesOut reports whether cond, a chain of the operator join, compares the
// key with a value that is the same in all iterations.
func (w *walker) singlesOut(cond ast.Expr, join, compare token.Token) bool {
	return w.loop != nil && w.nested == 0 && slices.ContainsFunc(code.Split(cond, join), func(part ast.Expr) bool {
		left, op, right := code.Arithmetic(part)
		if op != compare {
			return false
		}
		x, y := w.eval(left), w.eval(right)
		return x.Key.Input != 0 && y.Uses == 0 || y.Key.Input != 0 && x.Uses == 0
	})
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
	return true
}

// fills is false for a value that would leave a slot looking empty.
func (w *walker) fills(value ast.Expr) bool {
	constant := w.Types[value].Value
	return !w.Types[value].IsNil() && (constant == nil || constant.String() != "false")
}

// dependsOnlyOn reports whether the only things of this iteration that n uses
// are the slot, its index, and variables that are set from start on.
func (w *walker) dependsOnlyOn(slot, index ast.Expr, n ast.Node, start token.Pos) bool {
	only := true
	ast.Inspect(n, func(part ast.Node) bool {
		e, ok := part.(ast.Expr)
		if !ok {
			return only
		}
		if _, name := w.Call(e); name == "make" || w.Same(e, slot) || w.Same(e, index) {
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
	if call, name := w.Call(cond); name == "slices.Contains" {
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

// A choice is the assignments by which a loop keeps the best item so far.
type choice struct{ kept, candidates []ast.Expr }

// selects handles keeping the best item under an order that has no ties:
//
//	if v > best || v == best && k < bestKey { best, bestKey = v, k }
func (w *walker) selects(s *ast.IfStmt) bool {
	c, alternatives := w.choiceOf(s)
	var ordered, others []ast.Expr
	largest, primary := false, 0
	for _, tests := range alternatives {
		orderings, ties, sentinels := 0, 0, 0
		for _, test := range tests {
			switch candidate, op := w.contest(c, test); {
			case op == token.EQL:
				ties++
			case op != token.ILLEGAL && op != token.NEQ:
				orderings++
				ordered, largest = append(ordered, candidate), op == token.GTR || op == token.GEQ
			case !slices.ContainsFunc(c.kept, func(e ast.Expr) bool { return w.Contains(test, e) }):
				others = append(others, test)
			case w.isSentinel(test):
				sentinels++
			default:
				return false
			}
		}
		if orderings+sentinels != 1 {
			return false
		}
		if ties == 0 {
			primary += orderings
		}
	}
	if primary != 1 || !w.decides(c, ordered) {
		return false
	}
	w.evalAll(slices.Concat(others, ordered, c.candidates)...)
	text := fmt.Sprint("best at ", s.Pos())
	if len(c.kept) == 1 && len(ordered) == 1 && w.Same(ordered[0], c.candidates[0]) {
		text = extreme(largest)
	}
	for _, kept := range c.kept {
		w.change(Access{Op: Fold, Text: text, node: s}, kept)
	}
	return true
}

// choiceOf returns the assignments of an if-else chain that does nothing else,
// and its conditions as alternatives, each a list of tests that must all hold.
func (w *walker) choiceOf(s *ast.IfStmt) (c choice, alternatives [][]ast.Expr) {
	for branch := ast.Stmt(s); branch != nil; {
		test, ok := branch.(*ast.IfStmt)
		if !ok || test != s && test.Init != nil {
			return c, nil
		}
		for _, stmt := range test.Body.List {
			assign, ok := stmt.(*ast.AssignStmt)
			if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != len(assign.Rhs) ||
				slices.ContainsFunc(assign.Lhs, w.isCopy) {
				return c, nil
			}
			c.kept, c.candidates = append(c.kept, assign.Lhs...), append(c.candidates, assign.Rhs...)
		}
		alternatives, branch = append(alternatives, disjuncts(test.Cond)...), test.Else
	}
	return c, alternatives
}

func disjuncts(cond ast.Expr) (alternatives [][]ast.Expr) {
	const limit = 16
	x, op, y := code.Arithmetic(cond)
	switch op {
	case token.LOR:
		return append(disjuncts(x), disjuncts(y)...)
	case token.LAND:
		rights := disjuncts(y)
		for _, left := range disjuncts(x) {
			for _, right := range rights {
				alternatives = append(alternatives, slices.Concat(left, right))
			}
		}
		if len(alternatives) <= limit {
			return alternatives
		}
	}
	return [][]ast.Expr{{cond}}
}

// contest matches a test of something about the candidate against the same
// thing about what is kept. The candidate is on the left of op.
func (w *walker) contest(c choice, test ast.Expr) (candidate ast.Expr, op token.Token) {
	paired := func(candidate, kept ast.Expr) bool {
		for i := range c.kept {
			if w.Same(kept, c.kept[i]) && w.Same(w.Resolve(candidate), w.Resolve(c.candidates[i])) {
				return true
			}
		}
		return false
	}
	switch x, op, y := w.Comparison(test); {
	case op == token.ILLEGAL || w.Same(x, y):
	case w.Alike(x, y, paired):
		return x, op
	case w.Alike(y, x, paired):
		return y, code.Mirrored[op]
	}
	return nil, token.ILLEGAL
}

// isSentinel recognises a test for "nothing kept yet": best == nil, !found, best < 0.
func (w *walker) isSentinel(test ast.Expr) bool {
	if x, op, y := code.Arithmetic(test); x != nil {
		return w.Fixed(y) && (op == token.EQL || op == token.LSS)
	}
	return w.Var(test) != nil || w.Var(code.Negated(test)) != nil
}

// decides reports whether candidates that tie on the ordered values leave the same things kept.
func (w *walker) decides(c choice, ordered []ast.Expr) bool {
	if slices.ContainsFunc(ordered, func(e ast.Expr) bool { return w.loop != nil && w.eval(e).Key.Input != 0 }) {
		return true
	}
	for _, candidate := range c.candidates {
		if !w.Fixed(candidate) && !slices.ContainsFunc(ordered, func(e ast.Expr) bool { return w.Same(e, candidate) }) {
			return false
		}
	}
	return true
}
