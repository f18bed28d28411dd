package effect

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

func (w *walker) block(list []ast.Stmt) {
	once := w.once
	for i, stmt := range list {
		if test, ok := stmt.(*ast.IfStmt); ok && test.Else == nil && w.skips(test.Body.List) {
			if w.firstTime(test, false, list[i+1:]) {
				break
			}
			w.statement(stmt)
			if w.singlesOut(test.Cond, token.LOR, token.NEQ) {
				w.once = test
			}
		} else if !w.fillsNext(stmt, list[i+1:]) {
			w.statement(stmt)
		}
	}
	w.once = once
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
		w.block(s.Body)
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
		w.record(Access{Op: Write, Place: anywhere, node: s, target: s.Chan})
	case *ast.GoStmt:
		w.record(Access{Op: Write, Place: anywhere, node: s.Call})
	case *ast.SelectStmt:
		w.record(Access{Op: Write, Place: anywhere, node: s})
	}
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
	if w.selects(s) {
		return
	}
	w.eval(s.Cond)
	once := w.once
	if w.singlesOut(s.Cond, token.LAND, token.EQL) {
		w.once = s
	}
	w.block(s.Body.List)
	w.once = once
	w.statement(s.Else)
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
		w.block(code.Statements(clause))
	}
}

func (w *walker) rangeStatement(s *ast.RangeStmt) {
	over, t := w.eval(s.X), w.TypeOf(s.X)
	item := w.element(over, t, Value{Uses: anyInput})
	switch {
	case hazard.Is[*types.Chan](t):
		w.record(Access{Op: Write, Place: anywhere, node: s, target: s.X})
	case hazard.Is[*types.Map](t):
		w.record(Access{Op: Count, Place: item.Place, node: s.X, target: s.X})
	case hazard.Is[*types.Signature](t):
		w.record(Access{Op: Survey, Place: over.Place, node: s.X, target: s.X})
	}
	if s.Key != nil {
		w.set(s, s.Key, Value{Place: item.Place, Uses: anyInput}, "")
	}
	if s.Value != nil {
		w.set(s, s.Value, item, "")
	}
	w.repeat(s.Body)
}

func (w *walker) assign(at ast.Node, targets, sources []ast.Expr) {
	if len(targets) != len(sources) {
		value := w.eval(sources[0])
		for _, target := range targets {
			w.set(at, target, value, types.ExprString(sources[0]))
			value = Value{Place: Place{Root: value.Place.Root}, Uses: value.Uses}
		}
		return
	}
	values := make([]*Value, len(sources))
	for i, source := range sources {
		if !w.accumulates(at, targets[i], source) {
			values[i] = new(w.eval(source))
		}
	}
	for i, value := range values {
		if value != nil {
			w.set(at, targets[i], *value, types.ExprString(sources[i]))
		}
	}
}

// local returns the variable of this call or iteration that e names, if it does.
func (w *walker) local(e ast.Expr) *types.Var {
	v := w.Var(e)
	if _, bound := w.locals[v]; code.IsLocal(v) && (bound || code.Within(v.Pos(), w.body)) {
		return v
	}
	return nil
}

func (w *walker) set(at ast.Node, target ast.Expr, value Value, text string) {
	v := w.local(target)
	if v == nil {
		// seen[x] = x stores the same thing whichever iteration does it.
		if index, ok := ast.Unparen(target).(*ast.IndexExpr); ok && types.ExprString(index.Index) == text {
			value.Uses, text = 0, "index"
		}
		w.change(Access{Op: Set, Text: text, Uses: value.Uses, node: at}, target)
		return
	}
	if old, bound := w.locals[v]; bound && old.Place.Root.Kind != Fresh && target.Pos() != v.Pos() {
		if value.Place.Root.Kind == Fresh {
			return
		}
		value.Place, value.Address = anywhere, false
	}
	w.bind(v, value)
}

// change records a change to what target denotes, unless that is part of a local copy.
func (w *walker) change(a Access, target ast.Expr) {
	a.Place, a.target = w.locate(target).Place, target
	if !w.isCopy(target) {
		w.record(a)
	}
}

func (w *walker) isCopy(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return w.local(e) != nil || e.Name == "_"
	case *ast.SelectorExpr:
		return w.Selections[e] != nil && !w.Selections[e].Indirect() && w.isCopy(e.X)
	case *ast.IndexExpr:
		return hazard.Is[*types.Array](w.TypeOf(e.X)) && w.isCopy(e.X)
	}
	return false
}

// folds names the operations under which integers and booleans commute.
var folds = map[token.Token]string{
	token.ADD: "+", token.SUB: "+", token.MUL: "*", token.XOR: "^", token.OR: "|", token.AND: "&",
	token.AND_NOT: "&", token.LOR: "true", token.LAND: "false",
}

const deletion = "delete"

// update handles target op= operand.
func (w *walker) update(at ast.Node, target ast.Expr, op token.Token, operands ...ast.Expr) {
	a := Access{Op: Set, Text: op.String(), Uses: w.evalAll(operands...), node: at}
	switch t := w.TypeOf(target); {
	case hazard.IsBasic(t, types.IsBoolean):
		a.Text, a.Uses = folds[op], 0 // the same as storing true, or false, now and then
	case folds[op] != "" && !hazard.IsBasic(t, types.IsFloat|types.IsComplex|types.IsString):
		a.Op, a.Text = Fold, folds[op]
	case operands[0] != nil:
		a.Text += types.ExprString(operands[0])
	}
	w.change(a, target)
}
