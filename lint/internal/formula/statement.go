package formula

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/sametick/sametick/lint/internal/code"
)

// Function returns what fn computes from its inputs, or nil if that is not a small term.
func (t *Translator) Function(fn *types.Func) *Term {
	if f := t.pkg.FuncAt(t.pkg.Decl(fn)); f != nil {
		return t.function(f)
	}
	return t.imported(fn)
}

func (t *Translator) function(f *code.Func) *Term {
	if term, known := t.functions[f.Node]; known {
		return term
	}
	t.functions[f.Node] = nil // while it calls itself
	if f.Signature.Results().Len() != 1 || len(f.Inputs()) == 0 {
		return nil
	}
	s := scope{Translator: t, assigned: map[string]*Term{}}
	for i, input := range f.Inputs() {
		s.assigned[symbol(input).text] = Input(i)
	}
	r := runner{end: func(scope) *Term { return unknown }, inFunction: true}
	if term := r.run(s, f.Body.List); term != unknown {
		t.functions[f.Node] = term
	}
	return t.functions[f.Node]
}

// A runner follows every path through some statements.
type runner struct {
	end        func(scope) *Term // the outcome of a path that returns no value
	inFunction bool
	steps      int
}

const maxSteps = 200

func (r *runner) run(s scope, list []ast.Stmt) *Term {
	if r.steps++; r.steps > maxSteps {
		return unknown
	}
	if len(list) == 0 {
		return r.end(s)
	}
	then := func(first ...ast.Stmt) []ast.Stmt { return slices.Concat(first, list[1:]) }
	switch stmt := list[0].(type) {
	case nil:
		return r.run(s, list[1:])
	case *ast.BlockStmt:
		return r.run(s, then(stmt.List...))
	case *ast.AssignStmt:
		if s, ok := r.assign(s, stmt); ok {
			return r.run(s, list[1:])
		}
	case *ast.IfStmt:
		if stmt.Init != nil {
			return r.run(s, then(stmt.Init, &ast.IfStmt{Cond: stmt.Cond, Body: stmt.Body, Else: stmt.Else}))
		}
		return choose(s.expr(stmt.Cond), r.run(s, then(stmt.Body)), r.run(s, then(stmt.Else)))
	case *ast.SwitchStmt:
		if stmt.Init != nil {
			return r.run(s, then(stmt.Init, &ast.SwitchStmt{Tag: stmt.Tag, Body: stmt.Body}))
		}
		return r.cases(s, stmt, then)
	case *ast.RangeStmt:
		if stmt.Value == nil {
			return r.elementwise(s, stmt.Key, stmt.Body, then)
		}
	case *ast.ForStmt:
		if step, ok := stmt.Post.(*ast.IncDecStmt); ok {
			return r.elementwise(s, step.X, stmt.Body, then)
		}
	case *ast.ReturnStmt:
		if len(stmt.Results) == 1 && r.inFunction {
			return s.expr(stmt.Results[0])
		}
		if len(stmt.Results) == 0 {
			return r.end(s)
		}
	case *ast.BranchStmt:
		if stmt.Tok == token.CONTINUE && stmt.Label == nil {
			return r.end(s)
		}
	}
	return unknown
}

func (r *runner) assign(s scope, stmt *ast.AssignStmt) (after scope, ok bool) {
	if len(stmt.Lhs) != len(stmt.Rhs) {
		return s, false
	}
	after = s
	after.assigned = maps.Clone(s.assigned)
	for i, target := range stmt.Lhs {
		key, value := s.place(target), s.expr(stmt.Rhs[i])
		if x, op, _ := code.Arithmetic(stmt); x != nil {
			value = binary(s.expr(x), op, value, s.pkg.TypeOf(x))
		}
		if v := s.pkg.Var(target); code.IsLocal(v) {
			key = symbol(v)
		} else if r.inFunction {
			return s, false
		}
		after.assigned[key.text] = value
	}
	return after, true
}

func (r *runner) cases(s scope, stmt *ast.SwitchStmt, then func(...ast.Stmt) []ast.Stmt) *Term {
	var otherwise []ast.Stmt
	for _, clause := range stmt.Body.List {
		if clause := clause.(*ast.CaseClause); clause.List == nil {
			otherwise = clause.Body
		}
	}
	result := r.run(s, then(otherwise...))
	for _, clause := range slices.Backward(stmt.Body.List) {
		clause, matches := clause.(*ast.CaseClause), no
		for _, test := range s.exprs(clause.List...) {
			if stmt.Tag != nil {
				test = equal(s.expr(stmt.Tag), test, s.pkg.TypeOf(stmt.Tag))
			}
			matches = choose(matches, yes, test)
		}
		if clause.List != nil {
			result = choose(matches, r.run(s, then(clause.Body...)), result)
		}
	}
	return result
}

// elementwise handles a loop that returns at the first difference between two
// arrays, as if it compared them whole.
func (r *runner) elementwise(s scope, index ast.Expr, body *ast.BlockStmt, then func(...ast.Stmt) []ast.Stmt) *Term {
	if !r.inFunction || s.pkg.Var(index) == nil {
		return unknown
	}
	for n := range ast.Preorder(body) {
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok != token.DEFINE {
			return unknown
		}
	}
	s.assigned = maps.Clone(s.assigned)
	s.assigned[symbol(s.pkg.Var(index)).text] = each
	return r.run(s, then(body))
}
