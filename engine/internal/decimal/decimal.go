// Package decimal writes and reads scalars as text without rounding. Values
// pass through float64, which holds every scalar of either type exactly.
//
//detlint:sim floats=portable maps=ban
package decimal

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxDigits is more significant digits than the exact form of any scalar has.
const maxDigits = 120

// Format returns the exact decimal value of v.
func Format(v float64) string {
	return strconv.FormatFloat(v, 'g', maxDigits, 64)
}

// Parse reads a number that must be the value of a scalar. nearest returns the
// scalar value closest to its argument.
//
// The shortest form that identifies the value among float64s is accepted too,
// because that is how other tools rewrite a JSON file.
func Parse(text string, nearest func(float64) float64) (float64, error) {
	v, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) || strings.ContainsAny(text, "xX") {
		return 0, fmt.Errorf("%.40q is not a decimal number", text)
	}
	held := nearest(v)
	if math.IsNaN(v) && math.IsNaN(held) {
		return held, nil
	}
	if err == nil && held == v && (math.IsInf(v, 0) || spells(text, v)) {
		return held, nil
	}
	return 0, fmt.Errorf("a scalar cannot hold %.40q exactly; the nearest is %s", text, Format(held))
}

// spells reports whether ParseFloat dropped nothing in reading text as v.
func spells(text string, v float64) bool {
	written := significantDigits(text)
	return written == significantDigits(Format(v)) || written == significantDigits(strconv.FormatFloat(v, 'e', -1, 64))
}

func significantDigits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "+-0")
}
