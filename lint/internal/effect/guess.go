package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// Whether an order escapes often hangs on the data: whether two entries can have
// one name, or pass one test. The guesses in this file never make a loop safe.
// They only keep it from counting as evident.

// assumeBranch notes what follows from a test's coming out as given.
func (w *walker) assumeBranch(test *ast.IfStmt, outcome bool) {
	w.assume(test.Cond, outcome)
	_, role, _ := w.Parent(test)
	w.picks = w.picks || outcome && (w.mayKeepBest(test.Cond, test.Body.List, test.Else == nil && role != edge.IfStmt_Else) || w.brackets(test.Cond))
}

// assume is assumeBranch for the condition alone.
func (w *walker) assume(cond ast.Expr, outcome bool) {
	join, equal := token.LAND, token.EQL
	if !outcome {
		join, equal = token.LOR, token.NEQ
	}
	for _, part := range code.Split(cond, join) {
		x, op, y := w.comparison(part)
		switch {
		case x == nil:
			w.picks = w.picks || w.loop != nil && w.recognises(part, outcome)
			w.doubting(w.loop != nil && w.isAffix(part, outcome))
		case w.Types[y].IsNil() && code.IsError(w.TypeOf(x)):
			w.doubting(op != equal && !w.inLoop) // a callee's way of failing
		case w.Types[y].IsNil() && op != equal:
			w.picks = w.picks || w.loop != nil && w.looksUp(w.Resolve(x))
		case w.Types[y].IsNil():
			w.doubting(!w.inLoop || hazard.Is[*types.Map](w.TypeOf(x))) // set-up on first use
		case op == equal && w.loop != nil:
			w.picks = w.picks || w.singles(x, y) || w.singles(y, x)
		}
	}
}

// sortedAfterwards returns what the loop's function sorts after the loop.
func (w *walker) sortedAfterwards() (sorted []ast.Expr) {
	for cursor := range w.At(w.Declaration(w.loop.Node)).Preorder((*ast.CallExpr)(nil)) {
		if sort, name := w.Call(cursor.Node()); sort.Pos() >= w.loop.Node.End() && Sorts(name) && len(w.Operands(sort)) > 0 {
			sorted = append(sorted, w.Operands(sort)[0])
		}
	}
	return sorted
}

// fillsOneOf reports whether an access is a callee's, to an operand that is one of the lists or has it as a field.
func (w *walker) fillsOneOf(lists []ast.Expr, a Access) bool {
	call, _ := a.node.(*ast.CallExpr)
	return call != nil && a.Manner != Draws && slices.ContainsFunc(lists, func(list ast.Expr) bool {
		field, _ := list.(*ast.SelectorExpr)
		return slices.ContainsFunc(w.Operands(call), func(e ast.Expr) bool {
			return w.Same(unaddressed(e), list) || field != nil && w.Same(unaddressed(e), field.X) && field.Sel.Name == a.Place.last().Name
		})
	})
}

// Sorts reports whether the named function sorts its first operand, or is named as if it did.
func Sorts(name string) bool { return sorters.has(name) }

var sorters = names(`sort.Sort sort.Stable sort.Slice sort.SliceStable sort.Strings sort.Ints slices.Sort slices.Sort*Func *.Sort *.Sort[A-Z]*`)

// comparison returns the parts of x op y, also where a function or method compares them.
func (w *walker) comparison(e ast.Expr) (x ast.Expr, op token.Token, y ast.Expr) {
	if inner := code.Negated(e); inner != nil {
		if x, op, y = w.comparison(inner); op == token.EQL {
			op = token.NEQ
		}
		return x, op, y
	}
	x, op, y = code.Arithmetic(e)
	call, _ := w.Call(e)
	if w.Fixed(y) {
		call, _ = w.Call(x)
	}
	if call != nil && w.Callee(call) != nil && len(w.Operands(call)) == 2 {
		switch operands, name := w.Operands(call), w.Callee(call).Name(); {
		case name == "Cmp" || name == "Compare":
			return operands[0], op, operands[1]
		case strings.HasPrefix(name, "Equal") || strings.HasPrefix(strings.ToLower(name), "same") || name == "DeepEqual" || name == "Identical":
			return operands[0], token.EQL, operands[1]
		case slices.Contains([]string{"Less", "Before", "After", "IsBefore", "IsAfter"}, name):
			return operands[0], token.LSS, operands[1]
		}
	}
	if !isComparison(e) {
		return nil, token.ILLEGAL, nil
	}
	return x, op, y
}

func isComparison(n ast.Node) bool {
	_, op, _ := code.Arithmetic(n)
	_, compares := code.Mirrored[op]
	return compares
}

// mayEndAlike reports whether a change is of a kind that mostly leaves the same in any order.
func (w *walker) mayEndAlike(a Access) bool {
	return w.mustBeUnique(a) || w.seeds(a) || w.marksGraph(a) || w.notesMatch(a) || w.replacesByTable(a) || w.keepsBooks(a)
}

// keepsBooks recognises a callee's own bookkeeping: a size that it counts deep down, or a stack that it pops again.
func (w *walker) keepsBooks(a Access) bool {
	return a.callee && a.Manner == Steps && !a.Uses.evident() && (a.Doubt > conditional || a.Op == Set &&
		w.recorded(func(push Access) bool {
			return push.node == a.node && push.Manner == Appends && push.Place.equal(a.Place)
		}))
}

// tracksHighest recognises the reading, for the highest so far, of a tally that only goes up:
//
//	votes[v]++; most = max(most, votes[v])
func (w *walker) tracksHighest(read Access) bool {
	return read.Op == Read && slices.ContainsFunc(w.accesses, func(highest Access) bool {
		stmt, ok := highest.node.(ast.Stmt)
		if !ok || highest.Op != Fold || highest.Text != extreme(true) || !code.Within(read.node.Pos(), stmt) {
			return false
		}
		count := w.countBefore(stmt)
		return count != nil && w.Same(count.X, read.target) &&
			!w.recorded(func(other Access) bool { return other.changes() && other.node != count && conflicts(other, read) })
	})
}

// marksGraph recognises what a search from a work list notes for each node, unless that is the node it came from.
func (w *walker) marksGraph(a Access) bool {
	if w.loop.Cursor == nil || !hazard.Is[*types.Slice](w.loop.Cursor.Type()) || !a.Place.indexed() || a.Manner == Draws {
		return false
	}
	assign, ok := a.node.(*ast.AssignStmt)
	return !ok || w.Var(base(w.Resolve(assign.Rhs[0]))) != w.loop.Cursor
}

// notesMatch recognises the found = test(v), or item, found = v.items[id], of a loop that stops once it is true.
func (w *walker) notesMatch(a Access) bool {
	assign, ok := a.node.(*ast.AssignStmt)
	if !ok || w.loop.exits == nil || w.Fixed(assign.Rhs[0]) || !code.IsLocal(w.Var(a.target)) {
		return false
	}
	return hazard.IsBasic(w.TypeOf(a.target), types.IsBoolean) || len(assign.Lhs) > len(assign.Rhs) && w.looksUp(assign.Rhs[0])
}

// replacesByTable recognises s = strings.ReplaceAll(s, k, v), for patterns whose author has seen whether they overlap.
func (w *walker) replacesByTable(a Access) bool {
	assign, ok := a.node.(*ast.AssignStmt)
	if !ok || !w.isTable(w.loop.Over) {
		return false
	}
	_, name := w.Call(assign.Rhs[0])
	return strings.HasPrefix(name, "strings.Replace")
}

// seeds recognises the first store of if best == nil { best = x } else ..., which starts what the other branch goes on with.
func (w *walker) seeds(a Access) bool {
	parent, role, _ := w.Parent(w.blockOf(a.node))
	if role != edge.IfStmt_Body || a.callee || a.Op != Set {
		return false
	}
	test := parent.(*ast.IfStmt)
	return test.Else != nil && !w.usesIteration(test.Cond) && slices.ContainsFunc(w.accesses, func(b Access) bool {
		return b.changes() && code.Within(b.node.Pos(), test.Else) && b.Place.equal(a.Place)
	})
}

// mayKeepBest reports whether a test that keepsBest could not follow looks as if it
// keeps a plain extreme, or the entry with the least or greatest identity.
// The test is apart if no other branch hangs on it.
func (w *walker) mayKeepBest(cond ast.Expr, body []ast.Stmt, apart bool) bool {
	var kept, values []ast.Expr
	for _, stmt := range body {
		if assign, ok := stmt.(*ast.AssignStmt); ok && assign.Tok == token.ASSIGN {
			kept, values = append(kept, assign.Lhs...), append(values, assign.Rhs...)
		}
	}
	isKept := func(e ast.Expr) bool {
		return slices.ContainsFunc(kept, func(k ast.Expr) bool { return w.Contains(e, k) })
	}
	alone := apart && len(body) == 1 && len(kept) == 1
	for _, option := range code.Split(cond, token.LOR) {
		parts := slices.DeleteFunc(code.Split(option, token.LAND), func(e ast.Expr) bool { return !isKept(e) })
		if len(parts) == 1 && len(code.Split(parts[0], token.LOR)) > 1 && w.mayKeepBest(parts[0], body, apart) {
			return true
		}
		for _, part := range parts {
			x, op, y := w.comparison(part)
			if x == nil || op == token.EQL || op == token.NEQ {
				continue
			}
			if isKept(x) {
				x, y = y, x
			}
			if alone && len(parts) == 1 && w.Same(y, kept[0]) && w.Same(x, values[0]) || w.usesIteration(x) && w.Var(w.Resolve(x)) != w.local(w.Resolve(x)) && w.mayIdentify(x) {
				return true
			}
		}
	}
	return false
}

// mayIdentify reports whether a value of the iteration may well be different for each entry.
func (w *walker) mayIdentify(e ast.Expr) bool {
	e = w.Resolve(e)
	if operand := w.Converted(e); operand != nil {
		return w.Lossless(operand, w.TypeOf(e)) && w.mayIdentify(operand)
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return e.Op != token.REM && e.Op != token.QUO && e.Op != token.AND && e.Op != token.SHR &&
			(w.usesIteration(e.X) != w.usesIteration(e.Y) || hazard.IsBasic(w.TypeOf(e), types.IsString) || isProduct(e.X) || isProduct(e.Y))
	case *ast.SelectorExpr:
		return w.Var(e) == nil || w.MayIdentify(w.Var(e))
	case *ast.CallExpr:
		_, name := w.Call(e)
		return !Lossy(name)
	}
	return !hazard.IsBasic(w.TypeOf(e), types.IsBoolean|types.IsFloat)
}

// recurs reports whether several entries evidently give an index one value.
// Code that checks whether a numbered slot is taken expects that it can be.
func (w *walker) recurs(index ast.Expr, checked bool) bool {
	t, field := w.TypeOf(index), w.Var(w.Resolve(index))
	numbered := hazard.Is[*types.Struct](t) || hazard.IsBasic(t, types.IsInteger) && !identityName.MatchString(code.Short(index))
	fixed := field != nil && field.IsField() && !w.moves(field)
	text := hazard.IsBasic(t, types.IsString) // also in lower case, names seldom collide
	fresh := hazard.Is[*types.Pointer](t) && w.allocates(index)
	return !w.usesIteration(index) && !fresh || checked && numbered || !fixed && !text && !w.mayIdentify(index)
}

// Lossy reports whether the named function evidently gives many operands one result.
func Lossy(name string) bool {
	return strings.HasPrefix(name, "math.") || slices.Contains([]string{"len", "min", "max", "strings.ToLower", "strings.ToUpper"}, name)
}

var identityName = regexp.MustCompile(`(^(?i:[c-lp-z]?id|idx|index|key|[a-z]*seq|nonce|num|number)|[a-z_.](ID|Id|Idx|Index|Key|Seq|Nonce|Num|Number)|(?i:tiebreak(er)?|offset|ordinal)|^Byte)$`)

// MayIdentify reports whether a field may well be different in each of a map's entries.
// Text, hashes and pointers may; a number only if it is named like an identity.
func (a *Analysis) MayIdentify(field *types.Var) bool {
	switch t := field.Type().Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsString != 0 || identityName.MatchString(field.Name()) || identityName.MatchString(types.TypeString(field.Type(), func(*types.Package) string { return "" }))
	case *types.Struct: // a position, if it moves
		return !a.moves(field)
	}
	return true
}

// moves reports whether the package changes a field once its struct is made.
func (a *Analysis) moves(field *types.Var) bool {
	return slices.ContainsFunc(a.Stores(field), func(s code.Store) bool { return s.Target != nil && !s.ByAddress() })
}
