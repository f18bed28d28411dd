package engine

import (
	"slices"

	"github.com/sametick/sametick/engine/internal/layout"
)

// A column is the values of one component in one archetype.
type column interface {
	// appendRow appends a row of another column of the same component.
	appendRow(from column, row int)
	// dropRow puts the last row in the place of row.
	dropRow(row int)
	merge(plan *mergePlan)
	// reserve moves the rows to storage for exactly capacity rows.
	reserve(capacity int)
	// copyFrom makes the column equal to another, or empty for nil.
	copyFrom(other column)
	length() int

	write(w *layout.Writer)
	appendImages(dst []byte, from, to int) []byte
	// pointerTo returns a *T, for dumps and scrambling.
	pointerTo(row int) any
}

type columnOf[T any] struct {
	rows []T
	*columnType[T]
}

// columnType is what the columns of one component share.
type columnType[T any] struct {
	codec *layout.Codec[T]
	// arrivals holds new rows while a merge moves the old ones.
	arrivals []T
}

func (c *columnOf[T]) appendRow(from column, row int) {
	c.rows = append(c.rows, from.(*columnOf[T]).rows[row])
}

func (c *columnOf[T]) dropRow(row int) {
	last := len(c.rows) - 1
	c.rows[row] = c.rows[last]
	c.truncate(last)
}

// truncate clears what it cuts, because fields that are not authoritative may hold pointers.
func (c *columnOf[T]) truncate(length int) {
	if len(c.codec.Unhashed) > 0 {
		clear(c.rows[length:])
	}
	c.rows = c.rows[:length]
}

func (c *columnOf[T]) merge(plan *mergePlan) {
	c.arrivals = slices.Grow(c.arrivals[:0], len(plan.arrivals))
	for _, a := range plan.arrivals {
		c.arrivals = append(c.arrivals, c.rows[a.from])
	}
	for _, s := range plan.shifts {
		copy(c.rows[s.to:], c.rows[s.from:s.from+s.count])
	}
	for i, a := range plan.arrivals {
		c.rows[a.to] = c.arrivals[i]
	}
	clear(c.arrivals)
	if plan.huge {
		c.arrivals = nil
	}
	c.truncate(plan.length)
}

func (c *columnOf[T]) reserve(capacity int) {
	c.rows = append(make([]T, 0, capacity), c.rows...)
}

func (c *columnOf[T]) copyFrom(other column) {
	var rows []T
	if other != nil {
		rows = other.(*columnOf[T]).rows
	}
	c.truncate(min(len(c.rows), len(rows)))
	c.rows = append(c.rows[:0], rows...)
}

func (c *columnOf[T]) length() int { return len(c.rows) }

func (c *columnOf[T]) write(w *layout.Writer) { c.codec.Write(w, c.rows) }

func (c *columnOf[T]) appendImages(dst []byte, from, to int) []byte {
	return c.codec.Append(dst, c.rows[from:to])
}

func (c *columnOf[T]) pointerTo(row int) any { return &c.rows[row] }
