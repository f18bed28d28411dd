package formula

import (
	"go/types"
	"iter"
	"slices"
	"strconv"
)

// A contest evaluates terms that weigh a new item against an old one, in every
// case: each way in which the questions that the terms ask can come out.
type contest struct {
	old, new  []*Term // what is known of the old item, and the same of the new one
	questions []question
	asked     map[*Term]reading
	answers   []int // the current case
	failed    bool  // a term weighs the items in some other way
}

type question struct {
	kind    kind
	subject *Term // in terms of the new item
}

type kind int

const (
	pair  kind = iota // how a value of the new item compares with that of the old: -1, 0 or +1
	ofNew             // whether something holds of the new item, or regardless of both: 0 or 1
	ofOld             // whether something holds of the old item
)

const maxCases = 20_000

// A reading says which question a term asks, and with which sign.
type reading struct{ question, sign int }

func newContest(old, fresh []*Term) *contest {
	return &contest{old: old, new: fresh, asked: map[*Term]reading{}}
}

func (c *contest) find(k kind, subject *Term) int {
	return slices.IndexFunc(c.questions, func(q question) bool { return q.kind == k && q.subject.Is(subject) })
}

func (c *contest) ask(k kind, subject *Term) int {
	if i := c.find(k, subject); i >= 0 {
		return i
	}
	c.questions, c.answers = append(c.questions, question{k, subject}), append(c.answers, 0)
	return len(c.questions) - 1
}

// cases sets c.answers to each case in turn.
func (c *contest) cases() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		count := 0
		var from func(i int) bool
		from = func(i int) bool {
			if i == len(c.questions) {
				count++
				c.failed = c.failed || count > maxCases
				return !c.failed && yield(c.answers)
			}
			for answer := -1; answer <= 1; answer++ {
				if answer >= 0 || c.questions[i].kind == pair {
					if c.answers[i] = answer; !from(i + 1) {
						return false
					}
				}
			}
			return true
		}
		from(0)
	}
}

// discover runs evaluate until it asks no new question in any case.
func (c *contest) discover(evaluate func()) {
	for known := -1; known < len(c.questions) && !c.failed; {
		known = len(c.questions)
		for range c.cases() {
			if evaluate(); len(c.questions) > known {
				break
			}
		}
	}
}

// leaf follows the branches of t.
func (c *contest) leaf(t *Term) *Term {
	for t.Op == If {
		if c.holds(t.Args[0]) {
			t = t.Args[1]
		} else {
			t = t.Args[2]
		}
	}
	return t
}

func (c *contest) holds(t *Term) bool {
	switch t = c.leaf(t); t.Op {
	case Constant:
		return t.Is(yes)
	case Less, Equal:
		if order, ok := c.compare(t); ok {
			return t.Op == Less && order < 0 || t.Op == Equal && order == 0
		}
	}
	r, known := c.asked[t]
	if !known {
		k := ofNew
		if t.mentions(c.old...) {
			k, c.failed = ofOld, c.failed || t.mentions(c.new...)
		}
		r.question = c.ask(k, t.replace(c.old, c.new))
		c.asked[t] = r
	}
	return c.answers[r.question] == 1
}

// compare returns how the two arguments of t compare, if the case decides that.
func (c *contest) compare(t *Term) (order int, ok bool) {
	if r, known := c.asked[t]; known {
		return r.sign * c.answers[r.question], r.sign != 0
	}
	x, y := t.Args[0], t.Args[1]
	for _, sign := range []int{1, -1} {
		if !x.mentions(c.old...) && y.mentions(c.old...) && y.replace(c.old, c.new).Is(x) {
			c.asked[t] = reading{c.ask(pair, x), sign}
			return c.compare(t)
		}
		x, y = y, x
	}
	a, exactA, okA := c.number(x)
	b, exactB, okB := c.number(y)
	return min(max(a-b, -1), 1), okA && okB && (exactA && exactB || exactA && a == 0 || exactB && b == 0)
}

// number returns the value of t, or if that is not exact, only its sign.
func (c *contest) number(t *Term) (value int, exact, ok bool) {
	switch t = c.leaf(t); {
	case t.Op == Constant:
		value, err := strconv.Atoi(t.Name)
		return value, true, err == nil
	case t.Op == Compare:
		value, ok = c.compare(t)
		return value, true, ok
	case t.Op == Integer && t.Name == "-", t.Op == Opaque && t.Name == "-":
		value, ok = c.compare(t)
	}
	return value, false, ok
}

// mirrored evaluates f with the two items swapped.
func (c *contest) mirrored(f func() bool) bool {
	original := c.answers
	defer func() { c.answers = original }()
	c.answers = slices.Clone(original)
	for i, q := range c.questions {
		if q.kind == pair {
			c.answers[i] = -original[i]
		}
	}
	return f()
}

// Ties are the values in which two items are equal.
type Ties []*Term

func (c *contest) ties() (ties Ties) {
	for i, q := range c.questions {
		if q.kind == pair && c.answers[i] == 0 {
			ties = append(ties, q.subject)
		}
	}
	return ties
}

// pinned returns the values that both items have in common because each equals the same third, as in a sort that puts "default" first.
func (c *contest) pinned() (ties Ties) {
	for i, q := range c.questions {
		if q.kind != ofNew || q.subject.Op != Equal || c.answers[i] != 1 {
			continue
		}
		if old := c.find(ofOld, q.subject); old >= 0 && c.answers[old] == 1 {
			varying := slices.DeleteFunc(slices.Clone(q.subject.Args), func(t *Term) bool { return !t.mentions(c.new...) })
			if len(varying) == 1 {
				ties = append(ties, varying[0])
			}
		}
	}
	return ties
}

// Cover reports whether all of a value of type t is among the ties. Two
// pointers to equal contents are still two pointers.
func (ties Ties) Cover(value *Term, t types.Type) bool {
	if value.Op == Constant || slices.ContainsFunc(ties, value.Is) {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if !ties.Cover(value.Select(field.Name()), field.Type()) {
				return false
			}
		}
		return true
	case *types.Array:
		for i := range t.Len() {
			if !ties.Cover(value.At(build(Constant, strconv.FormatInt(i, 10))), t.Elem()) {
				return false
			}
		}
		return true
	}
	return false
}
