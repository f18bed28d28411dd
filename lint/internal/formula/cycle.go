package formula

import (
	"cmp"
	"slices"
	"strings"
)

// A ranking says, for each way in which two items can differ, whether the first comes before the second.
type ranking struct {
	table  string // '1' where it does, in the order of the cases
	widths []int  // how many answers each of the traits has that make up a case
}

// The widths of the traits.
const (
	sharedFact    = 2 // it holds or not, whatever the items
	comparedValue = 3 // the first item's is less, equal or greater
	itemFact      = 4 // it holds or not of each item
)

// rank calls before once in each case, and tabulates it. It puts the two questions about one fact side by side.
func (c *contest) rank(before func() bool) (r ranking) {
	original := slices.Clone(c.questions)
	position := func(q question) int {
		return slices.IndexFunc(original, func(o question) bool { return o.subject.Is(q.subject) })
	}
	slices.SortFunc(c.questions, func(p, q question) int { return cmp.Or(position(p)-position(q), int(p.kind-q.kind)) })
	clear(c.asked)
	for i, q := range c.questions {
		switch {
		case q.kind == pair:
			r.widths = append(r.widths, comparedValue)
		case q.kind == ofOld && i > 0 && c.find(ofNew, q.subject) == i-1:
			r.widths[len(r.widths)-1] = itemFact
		default:
			r.widths = append(r.widths, sharedFact)
		}
	}
	var table strings.Builder
	for range c.cases() {
		table.WriteByte(digit(before()))
	}
	r.table = table.String()
	return r
}

func digit(set bool) byte {
	if set {
		return '1'
	}
	return '0'
}

// cyclic reports whether three items may each come before the next, and the last before the first.
// That is also the answer if there are too many ways to try.
func (r ranking) cyclic() bool {
	seen := map[[3]string]bool{}
	var from func(widths []int, tables [3]string) bool
	from = func(widths []int, tables [3]string) bool {
		if seen[tables] || slices.ContainsFunc(tables[:], func(t string) bool { return !strings.Contains(t, "1") }) {
			return false
		}
		if len(widths) == 0 || len(seen) > maxCases {
			return true
		}
		seen[tables] = true
		width, size := widths[0], len(tables[0])/widths[0]
		for n := range 3 * 3 * 3 { // each of the items takes one of three ranks
			values := [3]int{n % 3, n / 3 % 3, n / 9}
			var rest [3]string
			for i, table := range tables {
				answer := n % 2
				switch x, y := values[i], values[(i+1)%3]; width {
				case comparedValue:
					answer = cmp.Compare(x, y) + 1
				case itemFact:
					answer = x%2*2 + y%2
				}
				rest[i] = table[answer*size:][:size]
			}
			if from(widths[1:], rest) {
				return true
			}
		}
		return false
	}
	return from(r.widths, [3]string{r.table, r.table, r.table})
}
