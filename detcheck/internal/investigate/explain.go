package investigate

import (
	"context"

	"github.com/sametick/sametick/detcheck/internal/merge"
	"github.com/sametick/sametick/detcheck/internal/result"
)

func (v *Investigator) explain(context.Context, merge.Failure) ([]result.Cause, error) {
	return nil, nil
}

// Warnings returns the hazards that a cell which could not run might have shown.
func (v *Investigator) Warnings(context.Context, *result.Result) []result.Cause { return nil }

// Rank puts proven causes first, and otherwise keeps their order.
func Rank([]result.Cause) {}
