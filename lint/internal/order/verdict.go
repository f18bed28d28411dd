package order

import "github.com/sametick/sametick/lint/internal/effect"

// A Verdict says whether and how an order escapes.
type Verdict struct {
	effect.Escape
	// Returned is set if the function hands the items to its callers, who decide.
	// The level is then at least Besides, whatever they do.
	Returned *effect.Items
	Besides  effect.Level
}

func unproven(how string) Verdict {
	return Verdict{Escape: effect.Escape{Level: effect.Unproven, How: how}}
}

func evident(how string) Verdict {
	return Verdict{Escape: effect.Escape{Level: effect.Evident, How: how}}
}

var cleared = Verdict{Escape: effect.Escape{Level: effect.Cleared}}

func (v Verdict) harmless() bool { return v.Level < effect.Unproven }

// atMost caps the level of a verdict that rests on something uncertain.
func (v Verdict) atMost(level effect.Level) Verdict {
	if v.Level > level {
		return Verdict{Escape: effect.Escape{Level: level, How: v.How}}
	}
	return v
}

// floor is the level that no caller can lower.
func (v Verdict) floor() effect.Level {
	if v.Returned != nil {
		return v.Besides
	}
	return v.Level
}

// Covers reports whether other can come to no more than v, whatever callers do.
func (v Verdict) Covers(other Verdict) bool {
	if other.Returned == nil {
		return v.floor() >= other.Level
	}
	return v.floor() == effect.Evident || v.Returned != nil && v.Level >= other.Level && v.Besides >= other.Besides
}

// and combines two ways in which one order may escape.
func (v Verdict) and(other Verdict) Verdict {
	floor := max(v.floor(), other.floor())
	if other.Level > v.Level || other.Level == v.Level && other.precedence() > v.precedence() {
		v = other
	}
	v.Besides = floor
	return v
}

// precedence ranks the verdicts of one level. Callers can only raise that of
// a visitor, and can lower that of a result.
func (v Verdict) precedence() int {
	switch {
	case v.Returned == nil:
		return 0
	case v.Returned.VisitedBy > 0:
		return 1
	}
	return -1
}
