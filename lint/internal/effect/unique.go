package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// These guesses, like those in guess.go, recognise code that expects one entry to match.

// mustBeUnique recognises a store whose function fails, or looks no further, unless one entry gets there:
//
//	if found != nil { return errTwice }; found = k
//	found = k; matches++ ... if matches != 1
func (w *walker) mustBeUnique(a Access) bool {
	if a.callee || a.Op != Set || a.Manner == Steps {
		return false
	}
	return slices.ContainsFunc(code.Statements(w.blockOf(a.node)), func(stmt ast.Stmt) bool {
		if count, ok := stmt.(*ast.IncDecStmt); ok {
			return slices.ContainsFunc(w.Mentions(w.Object(count.X)), func(use ast.Expr) bool {
				test, _, _ := w.Parent(use)
				_, op, y := code.Arithmetic(test)
				limit, _ := w.Number(y)
				return limit == 1 && (op == token.EQL || op == token.NEQ || op == token.GTR)
			})
		}
		test, ok := stmt.(*ast.IfStmt)
		if !ok || stmt.Pos() > a.node.Pos() || !w.Leaves(test.Body.List) || !w.Enclosing(stmt).Fails() {
			return false
		}
		x, op, y := code.Arithmetic(test.Cond)
		_, returns := test.Body.List[len(test.Body.List)-1].(*ast.ReturnStmt)
		return returns && op == token.NEQ && w.Same(x, a.target) && w.Fixed(y)
	})
}

// isTable reports whether all of a map's entries are written out in the source, where their author has seen them together.
func (w *walker) isTable(m ast.Expr) bool {
	stores := w.Stores(w.Var(m))
	if len(stores) != 1 || stores[0].Target == nil || w.Var(m).Kind() != types.PackageVar && w.Var(m).Kind() != types.LocalVar {
		return false
	}
	lit, ok := ast.Unparen(stores[0].Value).(*ast.CompositeLit)
	return ok && len(lit.Elts) > 0
}

// inOwnCase reports whether n is in a case for one key.
func (w *walker) inOwnCase(n ast.Node) bool {
	for around := range w.Ancestors(n) {
		if clause, ok := around.(*ast.CaseClause); ok && len(clause.List) == 1 && w.namesEntry(clause) {
			return true
		}
	}
	return false
}

// namesEntry recognises a case of a switch on the loop's key, as in a parser of settings.
func (w *walker) namesEntry(clause *ast.CaseClause) bool {
	body, _, _ := w.Parent(clause)
	parent, _, _ := w.Parent(body)
	s, ok := parent.(*ast.SwitchStmt)
	if !ok || s.Tag == nil || clause.List == nil || w.loop == nil || len(w.loop.Vars) == 0 || w.loop.Vars[0] == nil || !w.loop.Items[0].Distinct {
		return false
	}
	return w.isKey(s.Tag) || w.Contains(w.Resolve(s.Tag), w.loop.Vars[0]) && hazard.IsBasic(w.TypeOf(s.Tag), types.IsString)
}

var affixTests = names(`strings.Has*fix strings.Cut*fix bytes.Has*fix bytes.Cut*fix`)

// isAffix recognises strings.HasPrefix(text, entry). The prefixes in such a table mostly exclude each other.
func (w *walker) isAffix(cond ast.Expr, outcome bool) bool {
	call, name := w.Call(w.affirmed(cond, outcome))
	return affixTests.has(name) && len(call.Args) == 2 && !w.usesIteration(call.Args[0]) && w.usesIteration(call.Args[1])
}

// affirmed returns what is true, or yields a true ok, when cond comes out as given. Otherwise it returns nil.
func (w *walker) affirmed(cond ast.Expr, outcome bool) ast.Expr {
	if inner := code.Negated(cond); inner != nil {
		return w.affirmed(inner, !outcome)
	}
	if !outcome {
		return nil
	}
	if v := w.Var(cond); code.IsLocal(v) {
		for _, s := range slices.Backward(w.Stores(v)) {
			if assign, ok := s.At.(*ast.AssignStmt); ok && len(assign.Rhs) == 1 && w.body.Pos() <= s.At.Pos() && s.At.Pos() < cond.Pos() {
				return ast.Unparen(assign.Rhs[0])
			}
		}
	}
	return cond
}

// recognises reports whether a condition, coming out as given, may well hold of one entry only:
// it matches text against other text, finds a given item in the entry, is the caller's own, or is a type assertion.
func (w *walker) recognises(cond ast.Expr, outcome bool) bool {
	test := w.affirmed(cond, outcome)
	switch test := test.(type) {
	case *ast.TypeAssertExpr:
		return true
	case *ast.IndexExpr:
		return w.finds(test.X, test.Index) && hazard.Is[*types.Tuple](w.TypeOf(test))
	}
	call, name := w.Call(test)
	if call == nil || name == "slices.Contains" {
		return call != nil && len(call.Args) == 2 && w.finds(call.Args[0], call.Args[1])
	}
	return w.Callee(call) == nil && w.FuncOf(call.Fun) == nil || w.usesIteration(call) && slices.ContainsFunc(w.Operands(call), func(e ast.Expr) bool {
		return !w.usesIteration(e) && !w.Fixed(e)
	}) && slices.ContainsFunc(w.Operands(call), func(e ast.Expr) bool {
		return isText(w.TypeOf(e))
	})
}

// looksUp recognises entry.items[id] and entry.Find(name), for a name that is given.
func (w *walker) looksUp(e ast.Expr) bool {
	if slot, ok := e.(*ast.IndexExpr); ok {
		return hazard.Is[*types.Map](w.TypeOf(slot.X)) && w.finds(slot.X, slot.Index)
	}
	call, _ := w.Call(e)
	return call != nil && len(call.Args) == 1 && isText(w.TypeOf(call.Args[0])) && w.finds(call.Fun, call.Args[0])
}

// finds reports whether a search is of the entry's own container, for something that is given.
func (w *walker) finds(container, item ast.Expr) bool {
	return w.usesIteration(container) && !w.usesIteration(item) && !w.Fixed(item)
}

// brackets recognises lo <= x && x < hi, where the entry gives the range.
func (w *walker) brackets(cond ast.Expr) bool {
	var fixed []ast.Expr
	for _, part := range code.Split(cond, token.LAND) {
		x, _, y := w.comparison(part)
		if x == nil || w.usesIteration(x) == w.usesIteration(y) {
			continue
		}
		if w.usesIteration(x) {
			x = y
		}
		if !w.Fixed(x) && slices.ContainsFunc(fixed, func(e ast.Expr) bool { return w.Same(e, x) }) {
			return true
		}
		fixed = append(fixed, x)
	}
	return false
}

// takesCommonPart recognises for _, v := range m { return v.parent }, which expects all entries to agree in that part.
func (w *walker) takesCommonPart(exit ast.Stmt, results []ast.Expr) bool {
	s, ok := w.loop.Node.(*ast.RangeStmt)
	return ok && s.Body.List[0] == exit && w.Mentions(w.Object(s.Key)) == nil && results != nil &&
		!slices.ContainsFunc(results, func(e ast.Expr) bool {
			return w.Same(e, s.Value) || w.Var(e) != nil && !hazard.Is[*types.Pointer](w.TypeOf(e))
		})
}

// singles reports whether x == y may well hold for one entry only.
func (w *walker) singles(x, y ast.Expr) bool {
	if call, name := w.Call(x); name == "len" && w.loop.Over != nil && w.Same(call.Args[0], w.loop.Over) {
		length, _ := w.Number(y)
		return length == 1
	}
	if !w.usesIteration(x) {
		return false
	}
	return w.isKeyText(x) || w.mayIdentify(x) && (!w.Fixed(y) || w.Var(x) != nil && strings.EqualFold(w.Var(x).Name(), "id"))
}

var caseChanges = names(`strings.ToLower strings.ToUpper net/*.Canonical*HeaderKey`)

// isKeyText reports whether e is a key that is text, perhaps in another case. Few keys differ in nothing else.
func (w *walker) isKeyText(e ast.Expr) bool {
	if call, name := w.Call(w.Resolve(e)); caseChanges.has(name) {
		e = call.Args[0]
	}
	return w.isKey(e) && hazard.IsBasic(w.TypeOf(e), types.IsString)
}

// isKey reports whether e names the key, also as the result of a type assertion that may have failed.
func (w *walker) isKey(e ast.Expr) bool {
	return w.locals[w.Var(e)].Key.Input > 0 || slices.ContainsFunc(w.Stores(w.local(e)), func(s code.Store) bool {
		assign, ok := s.At.(*ast.AssignStmt)
		if !ok || s.Target != assign.Lhs[0] {
			return false
		}
		assertion, ok := assign.Rhs[0].(*ast.TypeAssertExpr)
		return ok && w.locals[w.Var(assertion.X)].Key.Input > 0
	})
}
