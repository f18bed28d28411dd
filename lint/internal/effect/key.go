package effect

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// This file follows a key through the operations that keep different keys different.

func (k Key) through(shape string) Key {
	if k.Input != 0 {
		k.Shape += shape
	}
	return k
}

// shifted returns what becomes of a key that is combined with something that all entries share.
func (w *walker) shifted(k Key, how string, operand ast.Expr) Key {
	if k.Input == 0 {
		return k
	}
	return k.through(how + w.spell(operand))
}

// partOf returns part i of n, if whole, the value of e, tells the loop's entries apart.
func (w *walker) partOf(whole Value, e ast.Expr, i, n int) Part {
	if w.loop == nil || whole.Key != (Key{Input: 1}) {
		return Part{}
	}
	return Part{Fields: 1 << i, Of: n, Type: w.TypeOf(e).String()}
}

// binary keeps a key that is offset, or joined to a prefix or suffix, and the
// parts of a key in a row-major index such as k.y*width + k.x.
func (w *walker) binary(e *ast.BinaryExpr) Value {
	x, y := w.eval(e.X), w.eval(e.Y)
	result := Value{Uses: x.Uses | y.Uses}
	offsets := e.Op == token.ADD || e.Op == token.SUB || e.Op == token.XOR
	switch {
	case hazard.IsBasic(w.TypeOf(e), types.IsFloat):
	case offsets && y.Uses == 0:
		result.Key, result.Part = w.shifted(x.Key, e.Op.String(), e.Y), x.Part
	case offsets && x.Uses == 0:
		result.Key, result.Part = w.shifted(y.Key, "~"+e.Op.String(), e.X), y.Part
	case e.Op == token.MUL && (x.Uses == 0 || y.Uses == 0):
		result.Part = x.Part.and(y.Part)
	case e.Op == token.ADD && x.Part.Fields&y.Part.Fields == 0 && isProduct(e.X) != isProduct(e.Y):
		result.Part = x.Part.and(y.Part)
	}
	return result
}

func isProduct(e ast.Expr) bool {
	_, op, _ := code.Arithmetic(e)
	return op == token.MUL
}

func keepsKeys(name string) bool {
	return slices.Contains([]string{
		"fmt.Sprint", "fmt.Sprintf", "strconv.Itoa", "strconv.FormatInt", "strconv.FormatUint", "strconv.Quote",
		"path.Join", "path/filepath.Join", "path/filepath.FromSlash", "path/filepath.ToSlash",
		"encoding/hex.EncodeToString", "reflect.ValueOf", "reflect.MapIter.Key", "reflect.Value.Interface", "reflect.Value.String",
	}, name)
}

// formatted returns the key of a library call's result, if that is text made from an operand with the given key.
func (w *walker) formatted(call *ast.CallExpr, name string, key Key) Key {
	if key.Input == 0 || !keepsKeys(name) || name == "fmt.Sprintf" && !keepsOperands(w.Types[call.Args[0]].Value) {
		return Key{}
	}
	return key.through(name)
}

var cutsShort = regexp.MustCompile(`%[-+# \d]*[.T]`)

// keepsOperands reports whether a format prints all of each operand.
func keepsOperands(format constant.Value) bool {
	return format != nil && !cutsShort.MatchString(constant.StringVal(format))
}
