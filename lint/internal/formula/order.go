package formula

import (
	"slices"
	"strconv"
)

// EachTie calls tie for each case in which a comparison of the items a and b
// does not put exactly one of them first, and reports whether it could try all
// cases. The comparison is a "less" function's result or, if threeWay is set, a number.
func EachTie(comparison, a, b *Term, threeWay bool, tie func(Ties)) bool {
	c := newContest([]*Term{b}, []*Term{a})
	less := comparison
	if threeWay {
		less = apply(Less, "", comparison, zero)
	}
	if less == unknown {
		return false
	}
	swapped := less.replace([]*Term{a, b}, []*Term{b, a})
	c.discover(func() { c.holds(less); c.holds(swapped) })
	for range c.cases() {
		if c.holds(less) == c.holds(swapped) {
			tie(c.ties())
		}
	}
	return !c.failed
}

// Unpacked adds the coordinates of each row-major index, such as y*width + x or y<<16 | x.
func (ties Ties) Unpacked() Ties {
	ties = slices.Clone(ties)
	for i := 0; i < len(ties); i++ {
		if sum := ties[i]; sum.Op == Integer && (sum.Name == "+" || sum.Name == "|") {
			x, y := sum.Args[0], sum.Args[1]
			if row := x.scaled(); row != nil && y.scaled() == nil {
				ties = append(ties, row, y)
			} else if row := y.scaled(); row != nil && x.scaled() == nil {
				ties = append(ties, row, x)
			}
		}
	}
	return ties
}

// scaled returns the y of y*width or y<<bits, where the scale is too large to be a weight. Otherwise it returns nil.
func (t *Term) scaled() *Term {
	const leastWidth, leastBits = 16, 4
	isScale := func(t *Term, least int) bool {
		n, err := strconv.Atoi(t.Name)
		return t.Op == Constant && err == nil && n >= least
	}
	switch {
	case t.Op != Integer:
	case t.Name == "*" && isScale(t.Args[1], leastWidth), t.Name == "<<" && isScale(t.Args[1], leastBits):
		return t.Args[0]
	case t.Name == "*" && isScale(t.Args[0], leastWidth):
		return t.Args[1]
	}
	return nil
}
