package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/lint/internal/code"
)

// These guesses, like those in guess.go, recognise code that is no part of a
// program's result: diagnostics, failures that are not expected, and work for other goroutines.

var debugging = regexp.MustCompile(`(?i)debug|verbos`)

// Diagnoses reports whether n seems to be there for whoever debugs the program: it hangs
// on a switch or is in a function that is named so, or in a String method that only fmt can call.
func (a *Analysis) Diagnoses(n ast.Node) bool {
	for around := range a.Ancestors(n) {
		switch around := around.(type) {
		case *ast.IfStmt:
			setting := around.Cond
			if level, op, _ := code.Arithmetic(setting); op == token.GTR || op == token.GEQ {
				setting = level
			}
			if v := a.Var(setting); v != nil && debugging.MatchString(v.Name()) && code.Within(n.Pos(), around.Body) {
				return true
			}
		case *ast.FuncDecl:
			fn, _ := a.Defs[around.Name].(*types.Func)
			stringer := around.Recv != nil && (around.Name.Name == "String" || around.Name.Name == "GoString")
			return debugging.MatchString(around.Name.Name) || stringer && a.Mentions(fn) == nil && !a.public(fn)
		}
	}
	return false
}

// public reports whether code of other modules can name the type of a method.
func (a *Analysis) public(fn *types.Func) bool {
	if named, ok := types.Unalias(code.Pointee(fn.Signature().Recv().Type())).(*types.Named); ok && !named.Obj().Exported() {
		return false
	}
	return a.Pkg.Name() != "main" && !strings.Contains("/"+a.Pkg.Path()+"/", "/internal/")
}

// keepsHouse reports whether a value only decides when to do a chore that is not about
// the entry: to flush a batch, to grow a buffer, or to check for cancellation now and then.
func (w *walker) keepsHouse(read ast.Node) bool {
	periodic := false
	for around := range w.Ancestors(read) {
		_, op, y := code.Arithmetic(around)
		_, limit := w.Call(y)
		periodic = periodic || op == token.REM || limit == "cap"
		if _, isExpr := around.(ast.Expr); !isExpr {
			test, ok := around.(*ast.IfStmt)
			return ok && test.Else == nil && !w.usesIteration(test.Body) && (!w.Leaves(test.Body.List) || periodic && !w.skips(test.Body.List))
		}
	}
	return false
}

// printsError reports whether a call has an error among its operands.
func (a *Analysis) printsError(call *ast.CallExpr) bool {
	return slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return code.IsError(a.TypeOf(e)) })
}

// unexpected recognises the return for what none of a switch's cases matches, as in
// "unsupported type %T". The cases mostly cover all that occurs.
func (a *Analysis) unexpected(ret ast.Stmt) bool {
	block, _, i := a.Parent(ret)
	if clause, ok := block.(*ast.CaseClause); ok {
		return clause.List == nil
	}
	if i < 1 {
		return false
	}
	switch code.Statements(block)[i-1].(type) {
	case *ast.SwitchStmt, *ast.TypeSwitchStmt:
		return true
	case *ast.IfStmt: // the last of a row of tests that each return
		return block == a.Enclosing(ret).Body && i > 2 && !slices.ContainsFunc(code.Statements(block)[i-3:i], func(stmt ast.Stmt) bool {
			test, ok := stmt.(*ast.IfStmt)
			return !ok || !a.Leaves(test.Body.List)
		})
	}
	return false
}

// startsGoroutines reports whether a package has a go statement. Its channels then hand out work that runs in any order.
func startsGoroutines(p *code.Package) bool {
	for range p.Root.Preorder((*ast.GoStmt)(nil)) {
		return true
	}
	return false
}

// returnsAtOnce reports whether e, perhaps converted, is a result of its function.
func (a *Analysis) returnsAtOnce(e ast.Expr) bool {
	parent, role, _ := a.Parent(e)
	if outer, ok := parent.(ast.Expr); ok && a.Converted(outer) != nil {
		return a.returnsAtOnce(outer)
	}
	return role == edge.ReturnStmt_Results
}
