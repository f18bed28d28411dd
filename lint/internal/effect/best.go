package effect

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/formula"
)

// keepsBest handles statements that keep the best item under an order without ties:
//
//	if v > best || v == best && k < bestKey { best, bestKey = v, k }
func (w *walker) keepsBest(list []ast.Stmt) bool {
	if w.hidden != nil {
		return false
	}
	choice := formula.Choice{Statements: list, Within: w.body, Identify: w.identifies}
	for _, stmt := range list {
		if !w.onlyChooses(stmt, &choice) {
			return false
		}
	}
	if !slices.ContainsFunc(choice.Kept, func(kept ast.Expr) bool { return w.consults(list, kept) }) {
		return false
	}
	text, ok := w.Formulas.KeepsBest(choice)
	if !ok {
		return false
	}
	w.without(choice.Kept, func() { w.block(list) })
	for _, kept := range choice.Kept {
		w.change(Access{Op: Fold, Text: cmp.Or(text, fmt.Sprint("best at ", list[0].Pos())), node: list[0]}, kept)
	}
	return true
}

// onlyChooses adds what stmt assigns to. It is false if stmt leaves the loop or changes a local variable.
func (w *walker) onlyChooses(stmt ast.Stmt, choice *formula.Choice) bool {
	for n := range ast.Preorder(stmt) {
		switch n := n.(type) {
		case *ast.ReturnStmt:
			if w.loop != nil {
				return false
			}
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				switch {
				case n.Tok == token.DEFINE:
				case w.isCopy(target):
					return false
				case !slices.ContainsFunc(choice.Kept, func(kept ast.Expr) bool { return w.Same(kept, target) }):
					choice.Kept = append(choice.Kept, target)
				}
			}
		}
	}
	return true
}

// consults reports whether the statements read kept, as any choice must.
func (w *walker) consults(list []ast.Stmt, kept ast.Expr) bool {
	for _, stmt := range list {
		for n := range ast.Preorder(stmt) {
			if use, ok := n.(ast.Expr); ok && w.Same(use, kept) {
				if _, role, _ := w.Parent(use); role != edge.AssignStmt_Lhs {
					return true
				}
			}
		}
	}
	return false
}

func (w *walker) identifies(ties formula.Ties) bool {
	if w.loop == nil {
		return false
	}
	for i, e := range w.loop.Vars {
		if v := w.Var(e); v != nil && !w.Reassigned(v) && w.arrayChanges(v) == nil && w.loop.Items[i].Identified(ties, w.Formulas.Expr(e, nil), v.Type()) {
			return true
		}
	}
	return false
}

// hiddenRoot stands for the variables whose use an idiom accounts for.
var hiddenRoot = Root{Kind: Unknown, Name: "hidden"}

// without walks some code, and records all but its direct use of the given variables.
func (w *walker) without(variables []ast.Expr, walk func()) {
	outer, start := w.hidden, len(w.accesses)
	w.hidden = variables
	walk()
	w.hidden = outer
	rest := slices.DeleteFunc(w.accesses[start:], func(a Access) bool {
		return a.Place.Root == hiddenRoot && !indirect(a.Place.Steps)
	})
	w.accesses = w.accesses[:start+len(rest)]
}
