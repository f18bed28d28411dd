package effect

import (
	"go/types"
	"slices"
)

// targets returns what a call of fn may run. An interface stands for the types
// that implement it in this package and its imports.
func (a *Analysis) targets(fn *types.Func) (methods []*types.Func) {
	receiver := fn.Signature().Recv()
	if receiver == nil || !types.IsInterface(receiver.Type()) {
		return []*types.Func{fn}
	}
	for _, t := range a.implementers(receiver.Type()) {
		found, _, _ := types.LookupFieldOrMethod(t, true, fn.Pkg(), fn.Name())
		if method, ok := found.(*types.Func); ok && !types.IsInterface(method.Signature().Recv().Type()) {
			methods = append(methods, method.Origin())
		}
	}
	return methods
}

// alternatives returns the summaries of the methods that a call may run. If one
// is opaque they become one summary, since there may be hundreds. What only one
// implementation of several does with its receiver is no evidence.
func (a *Analysis) alternatives(methods []*types.Func) (list []*Summary) {
	if len(methods) == 1 {
		return []*Summary{a.Summary(methods[0])}
	}
	doubt := func(a Access) Doubt {
		if a.Place.Root.Kind == Variable || a.Place.Root.Input == 1 && a.Place.ownState() {
			return incredible
		}
		return 0
	}
	for _, method := range methods {
		list = append(list, a.Summary(method))
	}
	if !slices.ContainsFunc(list, (*Summary).Opaque) {
		for i, s := range list {
			list[i] = s.doubting(doubt)
		}
		return list
	}
	var accesses []Access
	for _, s := range list {
		if s == nil || len(accesses) >= maxAccesses*maxAccesses {
			continue
		}
		crowded := len(accesses) > maxAccesses
		for _, part := range [][]Access{s.Accesses, s.Details} {
			for i := range part {
				if (!crowded || part[i].Manner != Otherwise) && doubt(part[i]) == 0 {
					accesses = append(accesses, part[i])
				}
			}
		}
	}
	return []*Summary{new(Summary).giveUp(accesses)}
}

func (a *Analysis) implementers(contract types.Type) []types.Type {
	list, known := a.implementations[contract]
	if known {
		return list
	}
	methods := contract.Underlying().(*types.Interface)
	for _, t := range a.concreteTypes() {
		if t.methods[methods.Method(0).Name()] && types.Implements(t.pointer, methods) {
			list = append(list, t.pointer)
		}
	}
	a.implementations[contract] = list
	return list
}

// A concreteType is a declared type that has methods.
type concreteType struct {
	pointer types.Type
	methods map[string]bool
}

func concreteTypes(home *types.Package) (list []concreteType) {
	for _, pkg := range append([]*types.Package{home}, home.Imports()...) {
		for _, name := range pkg.Scope().Names() {
			declared, ok := pkg.Scope().Lookup(name).(*types.TypeName)
			if !ok || declared.IsAlias() || pkg != home && !declared.Exported() {
				continue
			}
			t := concreteType{types.NewPointer(declared.Type()), map[string]bool{}}
			for method := range types.NewMethodSet(t.pointer).Methods() {
				t.methods[method.Obj().Name()] = true
			}
			if len(t.methods) > 0 {
				list = append(list, t)
			}
		}
	}
	return list
}
