package effect

import (
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"hash/crc32"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

func (w *walker) assign(at ast.Node, targets, sources []ast.Expr) {
	if len(targets) != len(sources) {
		value := w.eval(sources[0])
		if _, asserts := ast.Unparen(sources[0]).(*ast.TypeAssertExpr); asserts && !w.usedOnlyIf(at, targets[0], targets[1]) {
			value.Key, value.Part, value.Fields = Key{}, Part{}, nil // all that fail give the zero value
		}
		for _, target := range targets {
			if code.IsError(w.TypeOf(target)) {
				value = value.failure()
			}
			w.set(at, target, value, sources[0])
			value = Value{Place: Place{Root: value.Place.Root}, Uses: value.Uses, Fails: value.Fails}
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
			w.set(at, targets[i], *value, sources[i])
		}
	}
}

// local returns the variable of this call or iteration that e names, if it does.
func (w *walker) local(e ast.Expr) *types.Var {
	v := w.Var(e)
	if _, bound := w.locals[v]; code.IsLocal(v) && !w.inPlace[v] && (bound || code.Within(v.Pos(), w.body)) {
		return v
	}
	return nil
}

// set handles target = source. A range clause has no source.
func (w *walker) set(at ast.Node, target ast.Expr, value Value, source ast.Expr) {
	v := w.local(target)
	if v == nil {
		a := Access{Op: Set, Uses: value.Uses, node: at}
		if source != nil {
			a.Text = w.spell(source)
			w.classify(&a, target, source)
		}
		// seen[x] = x stores the same thing whichever iteration does it.
		if index, ok := ast.Unparen(target).(*ast.IndexExpr); ok && w.spell(index.Index) == a.Text {
			a.Uses, a.Text = 0, "index"
		}
		w.change(a, target)
		return
	}
	if old, bound := w.locals[v]; bound && old.Place.Root.Kind != Fresh && target.Pos() != v.Pos() {
		if value.Place.Root.Kind == Fresh {
			return
		}
		value.Place, value.Address = anywhere, false
	}
	if len(w.entered) > 0 && source != nil {
		value = w.withSource(value, source)
	}
	w.bind(v, value)
}

// withSource notes where a value came from if it is the same for all entries, so that set("won") and set("lost") are spelt apart.
func (w *walker) withSource(value Value, source ast.Expr) Value {
	value.sourceHash = 0
	if value.Uses == 0 {
		value.sourceHash = crc32.ChecksumIEEE([]byte(w.spell(source)))
	}
	return value
}

// change records a change to what target denotes, unless that is part of a local copy.
func (w *walker) change(a Access, target ast.Expr) {
	a.Place, a.target = w.locate(target).Place, target
	w.fill(target, a.Uses)
	if !w.isCopy(target) {
		w.record(a)
	}
}

// fill notes what goes into a part of a local variable.
func (w *walker) fill(part ast.Expr, uses Inputs) {
	for e := part; e != nil && uses.evident(); e = base(e) {
		if v := w.Holder(e); code.IsLocal(v) {
			w.filled[v] |= uses
		}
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
	a := Access{Op: Set, Text: op.String(), Uses: w.evalAll(operands...), Manner: Steps, node: at}
	switch t := w.TypeOf(target); {
	case hazard.IsBasic(t, types.IsBoolean):
		a.Text, a.Uses, a.Manner = folds[op], 0, Otherwise // the same as storing true, or false, now and then
	case folds[op] != "" && !hazard.IsBasic(t, types.IsFloat|types.IsComplex|types.IsString):
		a.Op, a.Text = Fold, folds[op]
		if a.Text == "|" || a.Text == "&" {
			a.Manner = Otherwise // flags
		}
	case operands[0] != nil:
		a.Text += w.spell(operands[0])
	}
	w.change(a, target)
}

// spell returns text that is equal for two pieces of code only if they name the same things.
func (w *walker) spell(n ast.Node) string {
	var text strings.Builder
	e, short := n.(ast.Expr)
	for part := range ast.Preorder(n) {
		switch part := part.(type) {
		case *ast.CompositeLit, *ast.FuncLit:
			short = false // ExprString leaves out their contents
		case *ast.Ident:
			if v := w.Var(part); code.IsLocal(v) {
				fmt.Fprint(&text, v.Pos(), w.locals[v].sourceHash, "@")
			}
		}
	}
	if short {
		text.WriteString(types.ExprString(e))
	} else if err := printer.Fprint(&text, token.NewFileSet(), n); err != nil {
		fmt.Fprint(&text, n.Pos())
	}
	return text.String()
}
