package formula

import (
	"fmt"
	"go/ast"
	"slices"
)

// A Choice describes statements that may keep the best item so far:
//
//	if v > best || v == best && k < bestKey { best, bestKey = v, k }
type Choice struct {
	Statements []ast.Stmt
	Within     ast.Node   // the loop or function around them
	Kept       []ast.Expr // what they assign to
	// Identify reports whether items that tie in these values are one item.
	Identify func(Ties) bool
}

// KeepsBest reports whether a choice ends with the same values in any order of
// the items. If it keeps a plain extreme, that is "min" or "max".
func (t *Translator) KeepsBest(choice Choice) (extreme string, ok bool) {
	start := scope{Translator: t, within: choice.Within, assigned: map[string]*Term{}}
	kept := start.exprs(choice.Kept...)
	r := runner{end: func(s scope) *Term {
		values := slices.Clone(kept)
		for i, target := range kept {
			if value, ok := s.assigned[target.text]; ok {
				values[i] = value
			}
		}
		return apply(Opaque, "kept", values...)
	}}
	b := best{choice: choice, Translator: t, outcome: r.run(start, choice.Statements)}
	b.contest = newContest(kept, make([]*Term, len(kept)))
	if b.outcome == unknown || !b.findCandidates(b.outcome, -1) || slices.Contains(b.new, nil) {
		return "", false
	}
	b.discover(func() { b.replaces() })
	if !b.followsOneOrder() {
		return "", false
	}
	if oneComparison := len(b.order) == 3; oneComparison && len(kept) == 1 && b.find(pair, b.new[0]) >= 0 {
		if winsWhenLess := b.order[0]; winsWhenLess {
			return "min", true
		}
		return "max", true
	}
	return "", true
}

// best is the contest between an item and what has been kept.
type best struct {
	*Translator
	*contest
	choice  Choice
	outcome *Term
	order   []bool // whether the item wins, for each way that it can compare
}

// findCandidates checks that kept value i either stays or gets one particular value.
func (b *best) findCandidates(t *Term, i int) bool {
	switch {
	case t.Op == If:
		return b.findCandidates(t.Args[1], i) && b.findCandidates(t.Args[2], i)
	case i < 0:
		for i, value := range t.Args {
			if !b.findCandidates(value, i) {
				return false
			}
		}
		return true
	case t.Is(b.old[i]):
		return true
	case b.new[i] == nil:
		b.new[i] = t
	}
	return t.Is(b.new[i]) && !t.mentions(b.old...)
}

// replaces reports whether the item is kept in the current case. Keeping half of it fails.
func (b *best) replaces() bool {
	changes, flags, stale := false, false, false
	for i, value := range b.leaf(b.outcome).Args {
		switch assigned := !b.leaf(value).Is(b.old[i]); {
		case b.new[i].Op == Constant:
			flags = flags || assigned
		case assigned:
			changes = true
		default:
			stale = stale || !b.ties().Cover(b.new[i], b.pkg.TypeOf(b.choice.Kept[i]))
		}
	}
	b.failed = b.failed || (changes && stale || flags && !changes) && !b.choice.Identify(b.ties())
	return changes
}

// followsOneOrder checks that an item which the filters let in is kept either
// because nothing has been yet, or because it wins under one order without ties.
func (b *best) followsOneOrder() bool {
	type setting struct{ filters, state string }
	wins, tied := map[setting][]bool{}, map[setting]bool{}
	for answers := range b.cases() {
		var s setting
		for i, q := range b.questions {
			switch q.kind {
			case ofNew:
				s.filters += fmt.Sprint(answers[i])
			case ofOld:
				s.state += fmt.Sprint(answers[i])
			}
		}
		won := b.replaces()
		wins[s], tied[s] = append(wins[s], won), tied[s] || won == b.mirrored(b.replaces) && !b.indifferent()
	}
	orders, ordered, admitted, refused := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for s, order := range wins {
		switch {
		case !slices.Contains(order, true):
			refused[s.filters] = true
		case !slices.Contains(order, false):
			admitted[s.filters] = true
		case tied[s]:
			return false
		default:
			orders[fmt.Sprint(order)], ordered[s.filters], admitted[s.filters], b.order = true, true, true, order
		}
	}
	for filters := range admitted {
		if refused[filters] || !ordered[filters] {
			return false
		}
	}
	return !b.failed && len(orders) == 1 && !slices.ContainsFunc(b.questions, isOtherState) && !b.ranking().cyclic()
}

// ranking returns the order by which an item wins. Its cases, read backwards, have the two items swapped.
func (b *best) ranking() (r ranking) {
	table := make([]byte, len(b.order))
	for i, wins := range b.order {
		table[i] = digit(wins && !b.order[len(b.order)-1-i])
	}
	for size := len(table); size > 1; size /= comparedValue {
		r.widths = append(r.widths, comparedValue)
	}
	r.table = string(table)
	return r
}

// indifferent reports whether the two items of the current case leave the same things kept.
func (b *best) indifferent() bool {
	ties := b.ties()
	for i, value := range b.new {
		if !ties.Cover(value, b.pkg.TypeOf(b.choice.Kept[i])) {
			return b.choice.Identify(ties)
		}
	}
	return true
}

// isOtherState is false for the tests of "nothing kept yet": best == nil, !found, best < 0.
func isOtherState(q question) bool {
	t := q.subject
	if q.kind != ofOld || t.Op == Constant {
		return false
	}
	return t.Op != Equal && t.Op != Less || t.Args[1].Op != Constant
}
