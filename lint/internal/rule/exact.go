package rule

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"math/bits"

	"github.com/sametick/sametick/internal/hazard"
)

// scalesUp reports whether e is 1, 2, 4 and so on. Multiplying by such a
// constant is exact; dividing by it is compiled as a product, which is not
// exact for the smallest numbers.
func (c *Checker) scalesUp(e ast.Expr) bool {
	number, _ := c.Number(e)
	fraction, exponent := math.Frexp(math.Abs(number))
	return fraction == 0.5 && exponent > 0
}

// exact reports whether a product of converted integers and constants needs no
// rounding, so that fusing it changes nothing: float64(i)*2.5, float32(n)/4.
func (c *Checker) exact(x ast.Expr, op token.Token, y ast.Expr) bool {
	precision := 53
	if hazard.IsKind(c.TypeOf(x), types.Float32) {
		precision = 24
	}
	left, right := c.significantBits(x, precision), c.significantBits(y, precision)
	if op == token.QUO {
		return left <= precision && c.scalesUp(y)
	}
	return op == token.MUL && left+right <= precision
}

// significantBits returns how many bits multiplying by e can add to a product,
// or more than precision if that is not evident.
func (c *Checker) significantBits(e ast.Expr, precision int) int {
	if number, ok := c.Number(e); ok {
		fraction, exponent := math.Frexp(math.Abs(number))
		if fraction == 0.5 && exponent > -64 {
			return 0
		}
		return 53 - bits.TrailingZeros64(uint64(math.Ldexp(fraction, 53)))
	}
	if operand := c.Converted(c.Resolve(e)); operand != nil && hazard.IsBasic(c.TypeOf(operand), types.IsInteger) {
		_, size := math.Frexp(c.Bounds(operand).Magnitude())
		return min(size, precision)
	}
	return precision + 1
}
