package effect

import "slices"

// sameVariable reports whether two paths that can meet lead to one variable, and not to a whole and its part.
func (p Place) sameVariable(q Place) bool {
	return p.Root == q.Root && len(p.Steps) == len(q.Steps) && p.last().Name == q.last().Name ||
		p.pointee() != nil && len(p.pointee()) == len(q.pointee())
}

// leadsTo reports whether q is p, or continues it.
func (p Place) leadsTo(q Place) bool {
	return len(p.Steps) <= len(q.Steps) && p.equal(Place{q.Root, q.Steps[:len(p.Steps)]})
}

func (p Place) last() Step {
	if len(p.Steps) == 0 {
		return Step{Kind: Deref} // a variable, as if through a pointer to it
	}
	return p.Steps[len(p.Steps)-1]
}

// picksSlot reports whether a step leads to one element of several.
func (s Step) picksSlot() bool { return s.Kind == Element && !s.Whole }

func (p Place) indexed() bool { return slices.ContainsFunc(p.Steps, Step.picksSlot) }

func (p Place) throughEntry() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Key.Input != 0 })
}

// common reports whether a path evidently leads to the same memory for several entries.
func (p Place) common() bool {
	common := p.Root.Kind == Variable
	for i, step := range p.Steps {
		switch {
		case step.picksSlot(), step.Key.Input != 0:
			common = false
		case step.Kind == Deref && i > 0:
			common = common || p.Steps[i-1].Borrows || p.pointsBack(i)
		}
	}
	return common
}

// pointsBack reports whether step i follows a field to the type at which the path starts, as u.world does in w.units[id].world.
// If the entry is of that type too, the path is more likely one down a tree.
func (p Place) pointsBack(i int) bool {
	return i > 0 && p.Steps[i-1].Kind == Field && p.Steps[i].Kind == Deref && p.Steps[i].Name != "" && p.Steps[i] == p.Steps[0] &&
		!slices.Contains(p.Steps[1:i], p.Steps[i])
}

// staysWithEntry reports whether a path goes through the entry, and not back to what holds it.
func (p Place) staysWithEntry() bool {
	for i := range p.Steps {
		if p.pointsBack(i) {
			return false
		}
	}
	return p.throughEntry()
}

// tallied reports whether a path picks a slot of a common container by something other than the key.
func (p Place) tallied() bool {
	i := slices.IndexFunc(p.Steps, Step.picksSlot)
	return i >= 0 && !p.throughEntry() && Place{p.Root, p.Steps[:i]}.common()
}

// ownState reports whether a path from a method's receiver stays within what the receiver alone holds.
func (p Place) ownState() bool {
	return !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Borrows })
}

// container returns the name of the field that holds the element at which a path ends.
func (p Place) container() string { return Place{Steps: p.Steps[:len(p.Steps)-1]}.last().Name }
