package formula

// Orders reports whether a comparison of the items a and b puts exactly one of
// them first, unless they tie in values that identify an item. The comparison
// is a "less" function's result or, if threeWay is set, a number.
func Orders(comparison, a, b *Term, threeWay bool, identify func(Ties) bool) bool {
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
		if c.holds(less) == c.holds(swapped) && !identify(c.ties()) {
			return false
		}
	}
	return !c.failed
}
