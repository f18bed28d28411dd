package formula

import (
	"slices"
	"strings"
)

// Fold returns the commutative integer operator by which value combines target
// with things that do not depend on it, or "". A struct may do so field by field.
func Fold(value, target *Term) string {
	if value.Op == Struct {
		var operators []string
		for i, name := range strings.Fields(value.Name) {
			if field := target.Select(name); !value.Args[i].Is(field) {
				operators = append(operators, fold(value.Args[i], field, target))
			}
		}
		if operators = slices.Compact(operators); len(operators) == 1 {
			return operators[0]
		}
		return ""
	}
	return fold(value, target, target)
}

func fold(value, part, whole *Term) string {
	if value.Op != Integer {
		return ""
	}
	x, y, operator := value.Args[0], value.Args[1], value.Name
	switch operator {
	case "-", wrappingMinus:
		operator = "+"
	case "&^":
		operator = "&"
	case "+", "*", "^", "|", "&":
		if y.mentions(whole) {
			x, y = y, x
		}
	default:
		return ""
	}
	if !y.mentions(whole) && (x.Is(part) || fold(x, part, whole) == operator) {
		return operator
	}
	return ""
}
