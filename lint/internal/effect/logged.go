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
)

// OnlyLogged reports whether the value of e, and any text that is made of it, gets nowhere but into a log.
func (a *Analysis) OnlyLogged(e ast.Expr) bool {
	return logTrail{a, a.Logs, map[ast.Node]bool{}}.endsInLog(e)
}

// SeemsOnlyLogged is OnlyLogged, but takes whatever is named like a logger for one.
func (a *Analysis) SeemsOnlyLogged(e ast.Expr) bool {
	logs := func(call *ast.CallExpr) bool { return a.Logs(call) || a.MayLog(call) }
	return logTrail{a, logs, map[ast.Node]bool{}}.endsInLog(e)
}

// A logTrail follows a value through local variables, text, and the results of the package's own functions.
type logTrail struct {
	*Analysis
	logs func(*ast.CallExpr) bool
	seen map[ast.Node]bool
}

func (t logTrail) endsInLog(e ast.Expr) bool {
	if t.seen[e] {
		return true
	}
	t.seen[e] = true
	leaks := func(use ast.Expr) bool { return !t.endsInLog(use) }
	if target := t.Destination(e); target != nil {
		v := t.Var(target)
		return v != nil && v.Kind() == types.LocalVar && !slices.ContainsFunc(t.Mentions(v), leaks)
	}
	parent, role, _ := t.Parent(e)
	switch role {
	case edge.AssignStmt_Lhs:
		return true
	case edge.BinaryExpr_X, edge.BinaryExpr_Y:
		sum := parent.(*ast.BinaryExpr)
		return sum.Op == token.ADD && t.endsInLog(sum)
	case edge.ReturnStmt_Results:
		f := t.Enclosing(e)
		calls, complete := t.Calls(f)
		plain := f.Signature.Recv() == nil && f.Signature.Results().Len() == 1 && f.Signature.Results().At(0).Name() == ""
		return complete && plain && !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return leaks(call) })
	case edge.CompositeLit_Elts:
		lit := parent.(*ast.CompositeLit)
		return hazard.Is[*types.Slice](t.TypeOf(lit)) && t.endsInLog(lit)
	case edge.UnaryExpr_X:
		return strings.HasPrefix(t.calledAtOnce(parent), "fmt.Fprint") && t.endsInLog(parent.(ast.Expr))
	case edge.SelectorExpr_X:
		parent, _, _ = t.Parent(parent)
	case edge.CallExpr_Args:
	default:
		return false
	}
	call, name := t.Call(parent)
	if call == nil || t.OperandIndex(call, e) < 0 {
		return false
	}
	if streams.has(name) && ast.Unparen(t.Operands(call)[0]) == e && t.isOwnBuffer(t.Var(unaddressed(e))) {
		return true // it only gets longer
	}
	if renderers.has(name) || t.appendsAfresh(call) || t.Converted(call) != nil || t.logs(call) && isReadable(t.TypeOf(call)) {
		return t.endsInLog(call)
	}
	if name == "panic" || t.logs(call) {
		return true
	}
	summary := t.Summary(t.Callee(call))
	return summary.onlyReads() && hazard.Is[*types.Tuple](t.TypeOf(call)) && t.TypeOf(call).(*types.Tuple).Len() == 0 &&
		slices.ContainsFunc(summary.Accesses, Access.logs)
}

// appendsAfresh recognises fmt.Append(nil, x), and the attrs = append(attrs, x) that gathers a log record.
func (a *Analysis) appendsAfresh(call *ast.CallExpr) bool {
	_, name := a.Call(call)
	if name == "append" {
		return len(call.Args) > 1 && isAttribute(a.TypeOf(call.Args[1])) && a.Same(a.Destination(call), call.Args[0])
	}
	return strings.HasPrefix(name, "fmt.Append") && a.Types[call.Args[0]].IsNil()
}

// isReadable reports whether a logging package's result of type t can be read back, as a logger cannot.
func isReadable(t types.Type) bool { return isText(t) || isAttribute(t) }

func isAttribute(t types.Type) bool {
	return t.String() == "log/slog.Attr" || t.String() == "log/slog.Value"
}

var loggerName = regexp.MustCompile(`^(?i:log|debug|info|warn|warning|trace|verbose|notice|error)(f|ln|w)?$|[a-z](Log|Debug|Trace)f$`)

// MayLog reports whether a call is named like a logger's.
func (a *Analysis) MayLog(call *ast.CallExpr) bool {
	named := a.Object(call.Fun)
	results, _ := a.TypeOf(call).(*types.Tuple)
	return named != nil && loggerName.MatchString(named.Name()) && a.TypeOf(call) == types.Type(results) && results.Len() == 0
}

// These only turn their operands into text, bytes or an error.
var renderers = names(`fmt.Sprint* fmt.Errorf errors.New errors.Join strings.Join bytes.Join
	encoding/json.Marshal* strings.Builder.String bytes.Buffer.String crypto/*.Sum* hash/crc*.Checksum*`)

// These, too, spell out their operands.
var encoders = names(`fmt.Print* fmt.Append* encoding/binary.* *.Marshal* *.MustMarshal* *.Encode*`)

// Serializes reports whether the named function evidently spells out a slice in its order.
func Serializes(name string) bool {
	return renderers.has(name) || streams.has(name) || encoders.has(name)
}
