package hazard

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"strconv"
	"strings"
)

// printsAddress reports whether a call to package fmt formats an address.
func printsAddress(info *types.Info, callee *types.Func, call *ast.CallExpr) bool {
	signature := callee.Signature()
	first := signature.Params().Len() - 1
	if callee.Pkg() == nil || callee.Pkg().Path() != "fmt" || !signature.Variadic() ||
		strings.Contains(strings.ToLower(callee.Name()), "scan") || call.Ellipsis.IsValid() || len(call.Args) <= first {
		return false
	}
	var verbs map[int]string
	if strings.HasSuffix(callee.Name(), "f") {
		format := info.Types[call.Args[first-1]].Value
		if format == nil {
			return false
		}
		verbs = parseVerbs(constant.StringVal(format))
	}
	for i, arg := range call.Args[first:] {
		switch verbs[i] {
		case "p":
			return true
		case "T":
		default:
			if showsAddress(info.TypeOf(arg), true, map[types.Type]bool{}) {
				return true
			}
		}
	}
	return false
}

var (
	verbPattern    = regexp.MustCompile(`%([-+# .*\d\[\]]*)(.)`)
	operandPattern = regexp.MustCompile(`\[(\d+)\]|\*`)
)

// parseVerbs maps each operand's index to its verb.
func parseVerbs(format string) map[int]string {
	verbs, next := map[int]string{}, 0
	for _, directive := range verbPattern.FindAllStringSubmatch(format, -1) {
		for _, operand := range operandPattern.FindAllStringSubmatch(directive[1], -1) {
			if n, err := strconv.Atoi(operand[1]); err == nil {
				next = n - 1
			} else {
				next++
			}
		}
		if directive[2] != "%" {
			verbs[next] = directive[2]
			next++
		}
	}
	return verbs
}

// showsAddress follows fmt, which looks through a pointer only at the top.
func showsAddress(t types.Type, top bool, seen map[types.Type]bool) bool {
	if t == nil || seen[t] || formatsItself(t) {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	case *types.Chan, *types.Signature:
		return true
	case *types.Pointer:
		switch t.Elem().Underlying().(type) {
		case *types.Struct, *types.Array, *types.Slice, *types.Map:
			return !top || showsAddress(t.Elem(), false, seen)
		}
		return true
	case *types.Struct:
		for field := range t.Fields() {
			if showsAddress(field.Type(), false, seen) {
				return true
			}
		}
	case *types.Map:
		return showsAddress(t.Key(), false, seen) || showsAddress(t.Elem(), false, seen)
	case interface{ Elem() types.Type }:
		return showsAddress(t.Elem(), false, seen)
	}
	return false
}

func formatsItself(t types.Type) bool {
	methods := types.NewMethodSet(t)
	return methods.Lookup(nil, "String") != nil || methods.Lookup(nil, "Error") != nil ||
		methods.Lookup(nil, "Format") != nil
}
