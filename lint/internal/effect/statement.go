package effect

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

func (w *walker) block(list []ast.Stmt) {
	once, picks, doubt := w.once, w.picks, w.doubt
	for len(list) > 0 {
		list = list[w.next(list):]
	}
	w.once, w.picks, w.doubt = once, picks, doubt
}

// next handles the first statement, or the idiom that it starts, and returns how many statements that was.
func (w *walker) next(list []ast.Stmt) int {
	test, isTest := list[0].(*ast.IfStmt)
	guards := isTest && test.Else == nil && w.skips(test.Body.List)
	if isTest && w.Leaves(test.Body.List) && w.endsBody(list) && w.keepsBest(list) ||
		guards && w.firstTime(test, false, list[1:]) {
		return len(list)
	}
	if n := w.writesBack(list); n > 0 {
		return n
	}
	if !w.fillsNext(list[0], list[1:]) && (isTest && w.Leaves(test.Body.List) || !w.keepsBest(list[:1])) {
		w.statement(list[0])
	}
	if guards {
		w.singleOut(test.Cond, token.LOR, token.NEQ)
	}
	if isTest && test.Else == nil && w.Leaves(test.Body.List) {
		w.assumeBranch(test, false)
	}
	return 1
}

// endsBody reports whether nothing follows a list of statements in its loop or function.
func (w *walker) endsBody(list []ast.Stmt) bool {
	block, _, _ := w.Parent(list[0])
	owner, _, _ := w.Parent(block)
	return code.IsLoop(owner) || w.FuncAt(owner) != nil
}

// skips reports whether a block does nothing but go on to the next iteration or caller.
func (w *walker) skips(list []ast.Stmt) bool {
	if len(list) != 1 {
		return false
	}
	if ret, ok := list[0].(*ast.ReturnStmt); ok {
		return w.loop == nil && len(ret.Results) == 0
	}
	branch, ok := list[0].(*ast.BranchStmt)
	return ok && branch.Tok == token.CONTINUE && branch.Label == nil
}

func (w *walker) statement(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.BlockStmt:
		w.block(s.List)
	case *ast.LabeledStmt:
		w.statement(s.Stmt)
	case *ast.ExprStmt:
		w.eval(s.X)
	case *ast.DeferStmt:
		w.eval(s.Call)
	case *ast.DeclStmt:
		w.declare(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if x, op, y := code.Arithmetic(s); x != nil {
			w.update(s, x, op, y)
		} else {
			w.assign(s, s.Lhs, s.Rhs)
		}
	case *ast.IncDecStmt:
		w.update(s, s.X, token.ADD, nil)
	case *ast.IfStmt:
		w.ifStatement(s)
	case *ast.SwitchStmt:
		w.statement(s.Init)
		w.eval(s.Tag)
		w.block(s.Body.List)
	case *ast.TypeSwitchStmt:
		w.typeSwitch(s)
	case *ast.CaseClause:
		w.evalAll(s.List...)
		w.clause(s)
	case *ast.ForStmt:
		w.statement(s.Init)
		w.eval(s.Cond)
		w.statement(s.Post)
		w.repeat(s.Body)
	case *ast.RangeStmt:
		w.rangeStatement(s)
	case *ast.ReturnStmt:
		w.leave(s, s.Results)
	case *ast.BranchStmt:
		if w.loop != nil && w.breaksOut(s) {
			w.leave(s, nil)
		}
	case *ast.SendStmt:
		w.send(s)
	case *ast.GoStmt:
		w.record(Access{Op: Write, Place: anywhere, node: s.Call})
	case *ast.SelectStmt:
		w.record(Access{Op: Write, Place: anywhere, node: s})
	}
}

func (w *walker) clause(c *ast.CaseClause) {
	doubt, picks := w.doubt, w.picks
	w.picks = picks || w.namesEntry(c)
	if len(c.List) == 1 && w.Types[c.List[0]].IsValue() && hazard.IsBasic(w.TypeOf(c.List[0]), types.IsBoolean) {
		w.assume(c.List[0], true)
		w.picks = w.picks || w.mayKeepBest(c.List[0], c.Body, true)
	}
	w.branch()
	w.block(c.Body)
	w.doubt, w.picks = doubt, picks
}

func (w *walker) send(s *ast.SendStmt) {
	defer w.doubting(code.IsMetric(w.TypeOf(s.Value)) || w.concurrent())()
	queue := w.eval(s.Chan).Place.with(Step{Kind: Element, Whole: true})
	w.record(Access{Op: Write, Place: anywhere, node: s, target: s.Chan})
	w.record(Access{Op: Write, Place: queue, Uses: w.eval(s.Value).Uses, Manner: Sends, node: s, target: s.Chan, detail: true})
}

func (w *walker) repeat(body *ast.BlockStmt) {
	w.nested++
	w.block(body.List)
	w.nested--
}

func (w *walker) declare(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) > 0 {
			var names []ast.Expr
			for _, name := range spec.Names {
				names = append(names, name)
			}
			w.assign(spec, names, spec.Values)
		}
	}
}

func (w *walker) ifStatement(s *ast.IfStmt) {
	if s.Else == nil && w.firstTime(s, true, s.Body.List) {
		return
	}
	w.statement(s.Init)
	if w.reachesQuorum(s) {
		return
	}
	w.eval(s.Cond)
	once, picks, doubt := w.once, w.picks, w.doubt
	w.singleOut(s.Cond, token.LAND, token.EQL)
	w.branch()
	w.assumeBranch(s, true)
	w.block(s.Body.List)
	w.once, w.picks, w.doubt = once, picks, doubt
	if s.Else != nil {
		w.branch()
		w.assumeBranch(s, false)
		w.statement(s.Else)
		w.picks, w.doubt = picks, doubt
	}
}

func (w *walker) typeSwitch(s *ast.TypeSwitchStmt) {
	w.statement(s.Init)
	var subject Value
	switch guard := s.Assign.(type) {
	case *ast.AssignStmt:
		subject = w.eval(guard.Rhs[0])
	case *ast.ExprStmt:
		w.eval(guard.X)
	}
	for _, clause := range s.Body.List {
		if v, ok := w.Implicits[clause].(*types.Var); ok {
			w.bind(v, subject)
		}
		w.clause(clause.(*ast.CaseClause))
	}
}

func (w *walker) rangeStatement(s *ast.RangeStmt) {
	t, evaluate := w.TypeOf(s.X), w.eval
	if s.Value == nil && hazard.Is[*types.Array](t) {
		evaluate = w.locate // only its length is used
	}
	over := evaluate(s.X)
	item := w.element(over, t, Value{Uses: anyInput})
	switch {
	case hazard.Is[*types.Chan](t):
		w.record(Access{Op: Write, Place: anywhere, node: s, target: s.X})
	case hazard.Is[*types.Map](t):
		w.record(Access{Op: Count, Place: item.Place, node: s.X, target: s.X})
	case hazard.Is[*types.Signature](t):
		w.record(Access{Op: Survey, Place: over.Place, node: s.X, target: s.X})
		w.iterate(s.X)
	}
	if s.Key != nil {
		key := Value{Place: item.Place, Uses: item.Uses}
		if hazard.Is[*types.Array](t) || hazard.Is[*types.Slice](t) {
			key.Place = Place{}
		}
		w.set(s, s.Key, key, nil)
	}
	if s.Value != nil {
		w.set(s, s.Value, item, nil)
	}
	w.repeat(s.Body)
}
