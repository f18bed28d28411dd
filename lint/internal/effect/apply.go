package effect

import (
	"go/ast"
	"slices"
	"strings"
	"sync"
)

// merge describes a value that is one of several.
func merge(values []Value) (merged Value) {
	if len(values) == 1 {
		return values[0]
	}
	uses, fails := anyInput, Inputs(0)
	for _, value := range values {
		uses, fails = uses|value.Uses, fails|value.Fails
		switch {
		case value.Place.Root.Kind == Fresh:
		case merged.Place.Root.Kind == Fresh:
			merged = value
		case !merged.Place.equal(value.Place):
			merged = Value{Place: anywhere}
		}
	}
	return Value{Place: merged.Place, Address: merged.Address, Uses: uses, Fails: fails}
}

// apply records a callee's accesses, with the arguments in place of its inputs. The summary may be nil.
func (w *walker) apply(call *ast.CallExpr, summary *Summary, arguments binding) Value {
	if summary == nil {
		return w.opaque(call)
	}
	operands := w.Operands(call)
	spelt := sync.OnceValue(func() string { // few calls need it
		var text []string
		for _, operand := range operands {
			text = append(text, w.spell(operand))
		}
		return strings.Join(text, ",")
	})
	for i, a := range slices.Concat(summary.Accesses, summary.Details) {
		if a.Op == Set && a.Uses != 0 {
			a.Text += spelt()
		}
		if n := a.Place.Root.Input; a.Manner == Appends && slices.Equal(a.Place.Steps, []Step{{Kind: Deref}}) && n > 0 && n <= len(operands) {
			a.list = w.Holder(unaddressed(operands[n-1]))
		}
		a.Place, _ = arguments.place(a.Place)
		a.Uses, a.node, a.callee, a.detail = arguments.uses(a.Uses), call, true, i >= len(summary.Accesses)
		if a.Op == Query && a.Uses == 0 {
			a.Op = Write
		}
		w.record(a)
	}
	result := summary.Result
	value := Value{Uses: arguments.uses(result.Uses), Fails: arguments.uses(result.Fails), Key: arguments.key(result.Key)}
	if summary.Opaque() {
		value.Uses |= anyInput
	}
	value.Place, value.Address = arguments.place(result.Place)
	value.Address = value.Address || result.Address
	for _, field := range result.Fields {
		field.Key = arguments.key(field.Key)
		field.Shares, _ = arguments.place(field.Shares)
		value.Fields = append(value.Fields, field)
	}
	return value
}

// A binding holds the value of each of a callee's inputs.
type binding []Value

func (b binding) input(n int) Value {
	if n > len(b) {
		return Value{Place: anywhere, Uses: anyInput}
	}
	return b[n-1]
}

func (b binding) uses(inputs Inputs) (uses Inputs) {
	for i, argument := range b {
		if used := inputs & input(i); used.evident() {
			uses |= argument.Uses
		} else if used != 0 {
			uses |= argument.Uses.possible()
		}
	}
	return uses
}

func (b binding) all() (uses Inputs) {
	for _, argument := range b {
		uses |= argument.Uses
	}
	return uses
}

func (b binding) key(k Key) Key {
	if k.Input <= 0 {
		return k
	}
	return b.input(k.Input).Key.through(k.Shape)
}

func (b binding) place(p Place) (result Place, address bool) {
	result.Root = p.Root
	if p.Root.Kind == Input {
		argument := b.input(p.Root.Input)
		result, address = argument.Place, argument.Address
	}
	for _, step := range p.Steps {
		if step.Key = b.key(step.Key); !address || step.Kind != Deref {
			result = result.with(step)
		}
		address = false
	}
	return result, address
}
