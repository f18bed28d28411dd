package effect

import "slices"

// A Level says how much speaks for an order's escaping.
type Level int

// The levels.
const (
	Safe Level = iota
	// Cleared is safe too, for a reason that the first release did not see, so
	// an exception is not called stale. Every new proof of safety belongs here.
	Cleared
	Unproven // shown neither to be safe nor to escape
	Evident
)

// An Escape is the way in which an order shows, or may.
type Escape struct {
	Level Level
	How   string
}

// Or returns the escape of the higher level, or else e.
func (e Escape) Or(other Escape) Escape {
	if other.Level > e.Level {
		return other
	}
	return e
}

func suspect(evident bool, how string) Escape {
	if evident {
		return Escape{Evident, how}
	}
	return Escape{Unproven, how}
}

// escape judges a loop that has been walked.
func (w *walker) escape() (escape Escape) {
	accesses := distinct(w.accesses)
	for i, change := range accesses {
		switch {
		case !change.changes() || escape.Level == Unproven:
		case conflicts(change, change) && !w.unseen(change, w.OnlyLogged):
			escape = Escape{Unproven, w.describe(change)}
		case slices.ContainsFunc(accesses, func(a Access) bool { return !a.equal(change) && conflicts(change, a) }) || seesEmpty(change, accesses[:i]):
			escape = Escape{Unproven, interference(change)}
		case conflicts(change, change):
			escape.Level = Cleared
		}
	}
	if escape.Level == Unproven {
		escape = escape.Or(w.evidence())
	}
	return escape.Or(w.earlyExit()).Or(w.partialIterator())
}

func distinct(accesses []Access) (list []Access) {
	for _, a := range accesses {
		if !slices.ContainsFunc(list, func(b Access) bool { return a.equal(b) && a.once == b.once }) {
			list = append(list, a)
		}
	}
	return list
}
