package formula

import "strconv"

// EachTie calls tie for each case in which a comparison of the items a and b
// does not put exactly one of them first. It reports whether it could try all
// cases, and whether the comparison can put three items in a circle.
// The comparison is a "less" function's result or, if threeWay is set, a number.
func EachTie(comparison, a, b *Term, threeWay bool, tie func(equal, pinned Ties)) (understood, cyclic bool) {
	c := newContest([]*Term{b}, []*Term{a})
	less := comparison
	if threeWay {
		less = apply(Less, "", comparison, zero)
	}
	if less == unknown {
		return false, false
	}
	swapped := less.replace([]*Term{a, b}, []*Term{b, a})
	c.discover(func() { c.holds(less); c.holds(swapped) })
	order := c.rank(func() bool {
		before, after := c.holds(less), c.holds(swapped)
		if before == after {
			tie(c.ties(), c.pinned())
		}
		return before && !after
	})
	if c.failed {
		return false, false
	}
	return true, order.cyclic()
}

// Coordinates returns the coordinates of each row-major index, such as y*width + x or y<<16 | x.
func (ties Ties) Coordinates() (coordinates Ties) {
	for _, tie := range ties {
		for _, part := range tie.unpacked() {
			if inner := (Ties{part}).Coordinates(); inner != nil {
				coordinates = append(coordinates, inner...)
			} else {
				coordinates = append(coordinates, part)
			}
		}
	}
	return coordinates
}

// unpacked returns the row and the column of a row-major index, or nil.
func (t *Term) unpacked() []*Term {
	if t.Op != Integer || t.Name != "+" && t.Name != "|" {
		return nil
	}
	switch x, y := t.Args[0], t.Args[1]; {
	case x.scaled() != nil && y.scaled() == nil:
		return []*Term{x.scaled(), y}
	case y.scaled() != nil && x.scaled() == nil:
		return []*Term{y.scaled(), x}
	}
	return nil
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
