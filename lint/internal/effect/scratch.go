package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// adoptScratch treats a variable as the iteration's own if it is only declared
// outside the loop: each iteration sets it first, and nothing reads what the last one left.
func (w *walker) adoptScratch(loop ast.Node) (adopted bool) {
	seen := map[*types.Var]bool{}
	for n := range ast.Preorder(loop) {
		id, ok := n.(*ast.Ident)
		if !ok || !code.IsLocal(w.Var(id)) || seen[w.Var(id)] {
			continue
		}
		v := w.Var(id)
		if seen[v] = true; !code.Within(v.Pos(), loop) && w.setsFirst(loop, v) == id && w.onlyScratch(v, loop) {
			w.locals[v], adopted = Value{Uses: anyInput}, true
		}
	}
	return adopted
}

// setsFirst returns a loop's first mention of v, if that overwrites v in every iteration.
func (w *walker) setsFirst(loop ast.Node, v *types.Var) ast.Expr {
	mentions := slices.DeleteFunc(w.Mentions(v), func(use ast.Expr) bool { return !code.Within(use.Pos(), loop) })
	s, ok := loop.(*ast.RangeStmt)
	if !ok || len(mentions) == 0 {
		return nil
	}
	switch parent, role, _ := w.Parent(mentions[0]); role {
	case edge.RangeStmt_Key, edge.RangeStmt_Value:
		if parent == loop && !w.Contains(s.X, mentions[0]) {
			return mentions[0]
		}
	case edge.AssignStmt_Lhs:
		assign := parent.(*ast.AssignStmt)
		skipped := slices.ContainsFunc(s.Body.List, func(stmt ast.Stmt) bool {
			return stmt.Pos() > assign.Pos() && slices.ContainsFunc(w.Gotos(stmt), func(at token.Pos) bool { return at < assign.Pos() })
		})
		if assign.Tok == token.ASSIGN && slices.Contains(s.Body.List, ast.Stmt(assign)) && !skipped && (len(mentions) == 1 || mentions[1].Pos() >= assign.End()) {
			return mentions[0]
		}
	}
	return nil
}

// onlyScratch reports whether nothing outside a loop reads what the loop leaves in v.
func (w *walker) onlyScratch(v *types.Var, loop ast.Node) bool {
	return v.Kind() == types.LocalVar && !slices.ContainsFunc(w.Mentions(v), func(use ast.Expr) bool {
		if w.aliases(use) && !w.lent(use) || !code.Within(v.Pos(), w.Enclosing(use).Node) {
			return true // a pointer or a closure may be used at any time
		}
		follows := use.Pos() >= loop.End() || use.Pos() < loop.Pos() && w.Repeats(use, loop, v)
		return follows && !w.overwritten(use, loop)
	})
}

// lent recognises the array of f(array[:]), if f is known not to keep the slice or hand it back.
func (w *walker) lent(array ast.Expr) bool {
	slice, role, _ := w.Parent(array)
	return role == edge.SliceExpr_X && w.usedUp(slice.(ast.Expr))
}

// usedUp reports whether a slice is the argument of a call that is known not to keep it or hand it back.
func (w *walker) usedUp(slice ast.Expr) bool {
	parent, _, i := w.Parent(slice)
	call, name := w.Call(parent)
	if call == nil {
		return false
	}
	if name == "append" {
		return i > 0 && call.Ellipsis.IsValid()
	}
	fn := w.Callee(call)
	known := name == "copy" || name == "len" || w.Converted(call) != nil || w.Summary(fn).onlyReads() || isContained(fn) && !keepers.has(name)
	return known && w.calledAtOnce(slice) == name && !refers(w.TypeOf(call))
}

// reuseBuffer records that append(buf[:0], x) overwrites what other entries may have kept of buf.
// An assignment to buf itself is judged as such.
func (w *walker) reuseBuffer(call *ast.CallExpr, emptied *ast.SliceExpr) {
	uses := []ast.Expr{call}
	if v := w.local(w.Destination(call)); v != nil {
		uses = w.Mentions(v)
	}
	kept := slices.ContainsFunc(uses, func(use ast.Expr) bool { return !w.usedUp(use) })
	if kept && !emptied.Slice3 && !w.Same(emptied.X, w.Destination(call)) {
		w.record(Access{Op: Write, Place: w.locate(emptied.X).Place.with(Step{Kind: Element}), node: call, target: emptied.X})
	}
}

// keepers are the functions of the contained packages that may hold on to an operand.
var keepers = names(`container/* go/* sync.* sync/* reflect.* *.Reset`)

// refers reports whether a call's results can point into its operands.
func refers(results types.Type) bool {
	if tuple, ok := results.(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool { return refers(v.Type()) })
	}
	return fillable(results) || hazard.Is[*types.Signature](results)
}

// overwritten reports whether a use of a variable sets it, or comes after something that does, with no run of loop between.
func (w *walker) overwritten(use ast.Expr, loop ast.Node) bool {
	isVar := func(e ast.Expr) bool { return w.Var(e) == w.Var(use) }
	if parent, _, _ := w.Parent(use); slices.Contains(overwrites(parent), use) {
		return true
	}
	for around := range w.Ancestors(use) {
		if code.IsLoop(around) && code.Within(loop.Pos(), around) {
			return false
		}
		if code.IsLoop(around) && code.Within(use.Pos(), code.LoopBody(around)) && slices.ContainsFunc(overwrites(around), isVar) {
			return true
		}
		for _, stmt := range slices.Backward(code.Statements(around)) {
			switch {
			case stmt.Pos() > use.Pos():
			case w.Gotos(stmt) != nil:
				return false
			case stmt.End() > use.Pos():
			case code.Within(loop.Pos(), stmt):
				return false
			case !code.IsLoop(stmt) && slices.ContainsFunc(overwrites(stmt), isVar):
				return true
			}
		}
	}
	return false
}

// overwrites returns what an assignment or a range clause sets without reading it.
func overwrites(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
			return n.Lhs
		}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	return nil
}

// isScratch reports whether an iteration sets a variable only to use it itself.
func (w *walker) isScratch(change Access) bool {
	stops := func(doubtful bool) bool {
		return slices.ContainsFunc(w.loop.exits, func(e exit) bool { return e.doubtful == doubtful })
	}
	overlaps := func(a Access) bool {
		whole := a.Place.leadsTo(change.Place) && (a.Op == Survey || !indirect(change.Place.Steps[len(a.Place.Steps):]))
		return a.node != nil && (whole || change.Place.leadsTo(a.Place))
	}
	uses := slices.DeleteFunc(slices.Clone(w.accesses), func(a Access) bool { return !overlaps(a) })
	read := slices.ContainsFunc(uses, func(a Access) bool { return !a.changes() })
	if change.node == w.loop.Node { // for k, v = range m
		return stops(true) || read && !stops(false)
	}
	return read && uses[0].changes() && w.unconditional(uses[0], uses) || w.lendsOut(change.target)
}

// unconditional reports whether a change seems to precede the uses in every iteration, or in none.
func (w *walker) unconditional(change Access, uses []Access) bool {
	block := w.blockOf(change.node)
	if parent, role, _ := w.Parent(block); role == edge.IfStmt_Body {
		if test := parent.(*ast.IfStmt); test.Else != nil || !w.usesIteration(test.Cond) {
			return true
		}
	}
	return !slices.ContainsFunc(uses, func(a Access) bool { return !a.changes() && !code.Within(a.node.Pos(), block) })
}

// lendsOut reports whether the loop passes on the local struct of which target is a field.
func (w *walker) lendsOut(target ast.Expr) bool {
	whole := w.Var(base(target))
	return whole != nil && whole.Kind() == types.LocalVar && slices.ContainsFunc(w.Mentions(whole), func(use ast.Expr) bool {
		_, role, _ := w.Parent(use)
		return code.Within(use.Pos(), w.loop.Node) && (role == edge.UnaryExpr_X || role == edge.CallExpr_Args)
	})
}

// resizes reports whether a change only gives a buffer another length.
func (w *walker) resizes(change Access) bool {
	assign, ok := change.node.(*ast.AssignStmt)
	return ok && change.Manner == Resets && !w.Fixed(assign.Rhs[0])
}

// isReset reports whether the loop also empties a buffer, or what holds it.
func (w *walker) isReset(buffer Place) bool {
	return w.recorded(func(a Access) bool {
		return a.Manner == Resets && a.Place.leadsTo(buffer)
	})
}
