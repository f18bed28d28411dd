// Package effect works out what a piece of code reads and changes, precisely
// enough to tell whether two iterations of a loop can swap places.
//
// A loop body is treated as a function of its key and value. A function's
// accesses are stated in terms of its inputs, so that a caller, also in
// another package, can put its arguments in their place.
package effect

import (
	"go/ast"
	"math/bits"
	"slices"
)

// Inputs is the set of inputs on which something depends, one bit for each.
type Inputs uint64

const anyInput = ^Inputs(0)

// A Key marks a value that differs whenever one input differs.
// The zero Key marks nothing.
type Key struct {
	Input int    // counted from 1
	Shape string // how it was computed; equal shapes give equal values
}

// firstSeen is the Input of a key that a "seen" test, not an input, makes unique.
const firstSeen = -1

// A Value is what is known about an expression.
type Value struct {
	Place   Place // where it was loaded from
	Address bool  // it is a pointer to Place instead
	Uses    Inputs
	Key     Key
	Fields  []KnownField
	Part    Part // of the loop's key, that it preserves
	Picked  Part // of the loop's key, that the indices on the way to Place preserve
}

// A KnownField is what is known about one of a value's fields.
type KnownField struct {
	Name   string
	Key    Key
	Shares Place // the slice or map that it was set to
}

// A Part is some of the fields of a key that is a struct.
type Part struct {
	Fields uint64 // one bit for each
	Of     int
}

func (p Part) and(q Part) Part { return Part{p.Fields | q.Fields, max(p.Of, q.Of)} }

func (p Part) complete() bool { return p.Of > 0 && bits.OnesCount64(p.Fields) == p.Of }

// A Place is a path to some memory.
type Place struct {
	Root  Root
	Steps []Step
}

// A Root is where a path starts.
type Root struct {
	Kind  RootKind
	Input int
	Name  string
	// Private says that the root points to nothing that other paths reach.
	Private bool
}

// A RootKind classifies roots.
type RootKind int

// The kinds of root.
const (
	Fresh    RootKind = iota // memory of one call or iteration
	Input                    // a parameter
	Variable                 // a variable that outlives the call or iteration
	Unknown
)

// A Step is one selection along a path.
type Step struct {
	Kind StepKind
	Name string // of a field, or of the type pointed to
	Key  Key
	Owns bool // the field points to an object that no other struct's does
}

// A StepKind classifies steps.
type StepKind int

// The kinds of step. The last two leave the value that they start from.
const (
	Field StepKind = iota
	ArrayIndex
	Element
	Deref
)

// An Op is a way to access memory.
type Op int

// The operations. Those from Init on change memory.
const (
	Read   Op = iota
	Survey    // reads everything that the place leads to
	Count     // reads which keys a map has
	Query     // calls something unknown, which is taken to change nothing
	Init      // fills a slot that was empty, with what only the slot decides
	Set       // stores the value that Text describes
	Fold      // combines by the commutative operation that Text names
	Append
	Write // anything else
)

// An Access is one operation on one place.
type Access struct {
	Op    Op
	Place Place
	Text  string
	Uses  Inputs // of the value stored

	// The rest holds only within the function where the access was found.
	node   ast.Node // nil for a loop's reading of its entry
	target ast.Expr
	item   Value    // what is appended
	once   ast.Node // the test that lets at most one iteration get here
}

// A Summary is what a function does.
type Summary struct {
	Accesses []Access
	Result   Value
}

var anywhere = Place{Root: Root{Kind: Unknown}}

// logRoot marks that code writes a diagnostic. It is only ever read, so it conflicts with nothing.
var logRoot = Root{Kind: Unknown, Name: "log"}

const maxSteps = 12

func (p Place) with(step Step) Place {
	if len(p.Steps) >= maxSteps {
		return Place{anywhere.Root, []Step{{Kind: Deref}, step}}
	}
	return Place{p.Root, append(slices.Clip(p.Steps), step)}
}

func indirect(steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Kind >= Element })
}

func (a Access) changes() bool { return a.Op >= Init }

func (a Access) logs() bool { return a.Place.Root == logRoot }
