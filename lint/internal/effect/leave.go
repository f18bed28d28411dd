package effect

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// An exit is a statement that ends a loop early.
type exit struct {
	at   ast.Stmt
	text string
	uses Inputs
	once ast.Node
	// doubtful says that the exit may well be open to one entry only, or to none.
	doubtful bool
}

// leave handles a return, or a jump out of the loop.
func (w *walker) leave(at ast.Stmt, results []ast.Expr) {
	e := exit{at: at, once: w.once, doubtful: w.picks}
	e.uses = w.giveBack(at, results)
	if w.loop == nil || w.loop.Filters {
		return
	}
	if w.afterYield(at) {
		w.loop.refused = true
		return
	}
	if branch, ok := at.(*ast.BranchStmt); ok {
		e.text = fmt.Sprint(branch.Tok, branch.Label)
	}
	for _, result := range results {
		e.text += w.spell(result) + ","
	}
	callback := w.FuncAt(w.loop.Node) != nil
	if callback && e.text == "true," {
		return
	}
	if callback {
		e.uses = e.uses.possible() // its result only says whether to go on
	}
	e.doubtful = e.doubtful || w.takesCommonPart(at, results)
	w.loop.exits = append(w.loop.exits, e)
}

// giveBack notes the value that a return hands to the caller, and returns what its results use.
func (w *walker) giveBack(at ast.Stmt, results []ast.Expr) Inputs {
	if len(results) == 0 {
		w.results = append(w.results, Value{Place: anywhere, Uses: anyInput})
		return 0
	}
	last, fallible := len(results)-1, w.Enclosing(at).Fails()
	var given Value
	for i, result := range results {
		restore := w.doubting(w.loop != nil && fallible && i < last && !w.Fixed(results[last])) // few look at what comes with an error
		value := w.eval(result)
		restore()
		if i == 0 {
			given = value
		}
		given.Uses |= value.Uses
		if i == last && fallible {
			given.Fails = w.errorUses(at, results, value)
		}
		if w.loop != nil {
			w.record(Access{Op: Survey, Place: value.Place, node: result, target: result})
		}
	}
	w.results = append(w.results, given)
	return given.Uses
}

// errorUses returns what a return's error is made from, given the value of its last operand.
func (w *walker) errorUses(at ast.Stmt, results []ast.Expr, last Value) Inputs {
	err := results[len(results)-1]
	if hazard.Is[*types.Tuple](w.TypeOf(err)) {
		return last.Fails
	}
	if _, passedOn := ast.Unparen(err).(*ast.Ident); !passedOn && w.unexpected(at) {
		return 0
	}
	return last.Uses
}

// breaksOut reports whether a jump ends the loop.
func (w *walker) breaksOut(s *ast.BranchStmt) bool {
	if s.Label != nil {
		label := w.Uses[s.Label].Pos()
		labelled, role, _ := w.Parent(w.loop.Node)
		ownLabel := role == edge.LabeledStmt_Stmt && labelled.Pos() == label
		return !code.Within(label, w.loop.Node) && (!ownLabel || s.Tok != token.CONTINUE)
	}
	for ancestor := range w.Ancestors(s) {
		switch ancestor.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return s.Tok == token.BREAK && ancestor == w.loop.Node
		}
	}
	return false
}
