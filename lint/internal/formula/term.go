// Package formula turns small pieces of code into symbolic terms, and decides
// by trying every case whether they order items without ties, keep the best
// of them, or add them up. How the code is spelt then makes no difference.
package formula

import (
	"slices"
	"strconv"
	"strings"
)

// A Term is a symbolic value. Terms that print alike are the same value.
// Pointers stand for what they point to.
type Term struct {
	Op   Op
	Name string
	Args []*Term

	text string
}

// An Op is the kind of a term.
type Op int

// The kinds of term.
const (
	Symbol   Op = iota // a variable or an input
	Constant           // Name is its value
	Field              // Args[0].Name
	Index              // Args[0][Args[1]]
	Struct             // Name lists its fields, separated by spaces
	If                 // Args[1] if Args[0] holds, or else Args[2]
	Less
	Equal
	Compare // -1, 0 or +1
	Integer // the integer operator Name
	Opaque  // some function of Args
)

// maxText bounds a term, so that nested branches and calls cannot blow up.
const maxText = 8 << 10

var (
	yes, no = build(Constant, "true"), build(Constant, "false")
	zero    = build(Constant, "0")
	// each is the index of a loop, whose one pass stands for all.
	each = build(Symbol, "each")
	// unknown is what cannot be put in a term, and so is anything made from it.
	unknown = build(Symbol, "unknown")
)

func build(op Op, name string, args ...*Term) *Term {
	t := &Term{Op: op, Name: name, Args: args, text: name}
	if len(args) > 0 {
		var text strings.Builder
		text.WriteString(string(rune('a'+op)) + name + "(")
		for _, arg := range args {
			text.WriteString(arg.text + ",")
		}
		t.text = text.String() + ")"
	}
	return t
}

// apply builds a term, simplified where its arguments allow.
func apply(op Op, name string, args ...*Term) *Term {
	switch {
	case slices.Contains(args, unknown):
		return unknown
	case op == Index && args[1].Is(each):
		return args[0]
	case op == Field && args[0].Op == Struct:
		if i := slices.Index(strings.Fields(args[0].Name), name); i >= 0 {
			return args[0].Args[i]
		}
	}
	if t := build(op, name, args...); len(t.text) <= maxText {
		return t
	}
	return unknown
}

func choose(cond, then, otherwise *Term) *Term { return apply(If, "", cond, then, otherwise) }

func not(t *Term) *Term { return choose(t, no, yes) }

// Input returns the symbol of a function's input, counted from 0 with the receiver first.
func Input(i int) *Term { return build(Symbol, "$"+strconv.Itoa(i)) }

// Select returns a field of t.
func (t *Term) Select(field string) *Term { return apply(Field, field, t) }

// At returns an element of t.
func (t *Term) At(index *Term) *Term { return apply(Index, "", t, index) }

// Is reports whether two terms are known to be the same value.
func (t *Term) Is(u *Term) bool { return t.text == u.text && t != unknown }

// mentions reports whether one of parts occurs in t.
func (t *Term) mentions(parts ...*Term) bool {
	return slices.ContainsFunc(parts, t.Is) ||
		slices.ContainsFunc(t.Args, func(arg *Term) bool { return arg.mentions(parts...) })
}

// Replace returns t with each from[i] replaced by to[i].
func (t *Term) Replace(from, to []*Term) *Term {
	if t == unknown {
		return t
	}
	args := make([]*Term, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.Replace(nil, nil) // a term from another package has lost its text
	}
	return apply(t.Op, t.Name, args...).replace(from, to)
}

func (t *Term) replace(from, to []*Term) *Term {
	if i := slices.IndexFunc(from, t.Is); i >= 0 {
		return to[i]
	}
	if len(t.Args) == 0 || len(from) == 0 {
		return t
	}
	args := make([]*Term, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.replace(from, to)
	}
	return apply(t.Op, t.Name, args...)
}

// Call returns a function's term with arguments in place of its inputs.
func (t *Term) Call(arguments ...*Term) *Term {
	inputs := make([]*Term, len(arguments))
	for i := range inputs {
		inputs[i] = Input(i)
	}
	return t.Replace(inputs, arguments)
}

// Small reports whether t is worth telling other packages about.
func (t *Term) Small() bool { return t != nil && len(t.text) < maxText/8 }

// PartOf returns the name of the field or method of whole that t is, or "".
// The fields on the way to an embedded or nested one are joined by dots.
func (t *Term) PartOf(whole *Term) string {
	if len(t.Args) != 1 || t.Op != Field && (t.Op != Opaque || !strings.HasPrefix(t.Name, "(")) {
		return ""
	}
	if t.Args[0].Is(whole) {
		return t.Name
	}
	if outer := t.Args[0].PartOf(whole); outer != "" {
		return outer + "." + t.Name
	}
	return ""
}

// Function returns the name of the function or builtin that an Opaque term applies.
func (t *Term) Function() string {
	if t.Name != "call" {
		return t.Name
	}
	name, _, _ := strings.Cut(t.Args[0].Name, "@")
	return name
}
