package effect

import "slices"

// own returns the index of the step at which the loop's key picks memory that
// belongs to this iteration alone, or -1. An element's own pointer still leads
// to such memory; a pointer stored in the element may be shared, unless its field owns it.
func (p Place) own() int {
	for i, step := range slices.Backward(p.Steps) {
		if step.Key.Input != 0 {
			return i
		}
		if step.Kind == Deref && (i == 0 || p.Steps[i-1].Key.Input == 0) && !p.owned(i) {
			break
		}
	}
	return -1
}

// owned reports whether step i follows a pointer that its field owns. One to a
// type that is already on the path, as in a tree, may lead to another entry.
func (p Place) owned(i int) bool {
	return i > 0 && p.Steps[i-1].Owns && !slices.Contains(p.Steps[:i], p.Steps[i])
}

// pointee returns the path from the last pointer on, if other paths may lead there too.
func (p Place) pointee() []Step {
	for i, step := range slices.Backward(p.Steps) {
		if step.Kind == Deref && (i > 0 || !p.Root.Private) {
			return p.Steps[i:]
		}
	}
	return nil
}

// touches reports whether the access a, on path, sees a change to changed.
func (a Access) touches(path, changed []Step) bool {
	shared := min(len(path), len(changed))
	for i := range shared {
		if path[i].Kind != changed[i].Kind || path[i].Name != changed[i].Name {
			return false
		}
	}
	return a.Op == Survey || a.changes() && a.Op != Init || !indirect(changed[shared:])
}

// conflicts reports whether it matters which comes first: the change w in one
// iteration, or a in another.
func conflicts(w, a Access) bool {
	if w.once != nil && w.once == a.once {
		return false
	}
	if w.Op == Init && (a.Op == Read || a.Op == Init || a.Op == Append || a.Op == Fold && a.Text != deletion) ||
		w.Op == Init && a.changes() && len(a.Place.Steps) > len(w.Place.Steps) {
		return false
	}
	if a.Op == Init && w.Op != Init {
		return conflicts(a, w)
	}
	byPath := w.Place.Root == a.Place.Root && a.touches(a.Place.Steps, w.Place.Steps)
	// A path through an iteration's own entry gets to another's only by a pointer.
	if i := w.Place.own(); byPath && i >= 0 && i < len(a.Place.Steps) && a.Place.Steps[i].Key == w.Place.Steps[i].Key {
		byPath = false
	}
	from, to := a.Place.pointee(), w.Place.pointee()
	if !byPath && (from == nil || to == nil || !a.touches(from, to)) {
		return false
	}
	// In g[k][id] the key picks the row, even if that is the row being iterated.
	if i, j := w.Place.own(), a.Place.own(); i >= 0 && j >= 0 {
		if !byPath || i < j && a.node == nil || i == j && w.Place.Steps[i].Key == a.Place.Steps[j].Key {
			return false
		}
	}
	commutes := w.Op == Fold || w.Op == Append || w.Op == Set && w.Uses|a.Uses == 0
	return !commutes || w.Op != a.Op || w.Text != a.Text
}

// seesEmpty reports whether an iteration reads a slot before it fills it, and so can tell if it is the first.
func seesEmpty(fill Access, earlier []Access) bool {
	return fill.Op == Init && slices.ContainsFunc(earlier, func(a Access) bool {
		return a.Op == Read && len(a.Place.Steps) == len(fill.Place.Steps) && conflicts(Access{Op: Write, Place: fill.Place}, a)
	})
}
