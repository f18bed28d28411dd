// Package effect works out what a piece of code reads and changes, precisely
// enough to tell whether two iterations of a loop can swap places.
//
// A loop body is treated as a function of its key and value. A function's
// accesses are stated in terms of its inputs, so that a caller, also in
// another package, can put its arguments in their place.
package effect

import (
	"cmp"
	"go/ast"
	"go/types"
	"math/bits"
	"slices"
	"strings"
)

// Inputs is the set of inputs on which something may depend, one bit for each.
// The upper half repeats those from which it is evidently computed.
type Inputs uint64

const (
	maxInputs        = 32 // any others share the last bit
	anyInput  Inputs = 1<<maxInputs - 1
)

func input(i int) Inputs { return (1 | 1<<maxInputs) << min(i, maxInputs-1) }

func (in Inputs) possible() Inputs { return in & anyInput }

func (in Inputs) evident() bool { return in > anyInput }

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
	Fails   Inputs // of a call: what its error is made from
	Key     Key
	Fields  []KnownField
	Part    Part // of the loop's key, that it preserves
	Picked  Part // of the loop's key, that the indices on the way to Place preserve

	sourceHash uint32 // of the text that a literal's variable was given at this call
}

// A KnownField is what is known about one of a value's fields.
type KnownField struct {
	Name   string
	Key    Key
	Part   Part
	Shares Place // the slice or map that it was set to
}

// A Part is some of the fields or elements of a key that is a struct or an array.
type Part struct {
	Fields uint64 // one bit for each
	Of     int
	Type   string // of the whole, which may also be a value that holds the key
}

// and returns the union of two parts of one whole. Of parts of different wholes it keeps the first.
func (p Part) and(q Part) Part {
	if p.Type != q.Type {
		return cmp.Or(p, q)
	}
	p.Fields |= q.Fields
	return p
}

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
	// Whole marks the Element that is all there is: the state of a stream, a channel or a big number.
	Whole bool
	// Owns says that the field points to an object that no other struct's does,
	// and Borrows that it is only given objects that something else has.
	Owns, Borrows bool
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

// A Manner is a way to change memory whose outcome evidently depends on what came before.
type Manner int

// The manners.
const (
	Otherwise Manner = iota
	Steps            // computes the new value from the old
	Resets           // empties a buffer
	Appends
	Writes // to a stream or a hash
	Draws  // from a generator or a counter
	Sends
)

// An Access is one operation on one place.
type Access struct {
	Op     Op
	Place  Place
	Text   string
	Uses   Inputs // of the value stored
	Manner Manner
	Doubt  Doubt

	list *types.Var // what is appended to; it holds only within its package

	// The rest holds only within the function where the access was found.
	node   ast.Node // nil for a loop's reading of its entry
	target ast.Expr
	item   Value    // what is appended
	once   ast.Node // the test that lets at most one iteration get here
	callee bool     // a callee does it
	detail bool     // it comes from a Summary's Details
}

// A Summary is what a function does.
type Summary struct {
	Accesses []Access // all of it, perhaps coarsely
	Details  []Access // some of what that coarseness hides
	Result   Value
}

var anywhere = Place{Root: Root{Kind: Unknown}}

// logRoot marks that code writes a diagnostic. It is only ever read, so it conflicts with nothing.
var logRoot = Root{Kind: Unknown, Name: "log"}

// setUpRoot marks, in the same way, that code sets something up on first use.
var setUpRoot = Root{Kind: Unknown, Name: "set-up"}

// holderRoot is a new list or map whose elements are slices or maps that are not new.
var holderRoot = Root{Kind: Fresh, Name: "holder"}

const maxSteps = 12

func (p Place) with(step Step) Place {
	if len(p.Steps) >= maxSteps {
		return Place{anywhere.Root, []Step{{Kind: Deref}, step}}
	}
	return Place{p.Root, append(slices.Clip(p.Steps), step)}
}

// local reports whether a root is a variable of some function.
func (r Root) local() bool { return r.Kind == Variable && strings.Contains(r.Name, "@") }

func (p Place) equal(q Place) bool { return p.Root == q.Root && slices.Equal(p.Steps, q.Steps) }

func indirect(steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Kind >= Element })
}

func (a Access) changes() bool { return a.Op >= Init }

// opaque reports whether an access stands for code that may do anything.
func (a Access) opaque() bool {
	return a.changes() && a.Place.Root == anywhere.Root && len(a.Place.Steps) == 0
}

func (a Access) logs() bool { return a.Place.Root == logRoot }
