package engine

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/sametick/sametick/engine/internal/layout"
)

// SchemaHash returns the schema hash of a log's identity. In the [Strict]
// profile it covers the names and the authoritative field kinds of components,
// resources and command types; in [Laige], the sizes of components.
func (w *World) SchemaHash() uint64 {
	if w.config.Profile == Laige {
		h := newFNV().word(uint64(len(w.components)))
		for i, c := range w.components {
			h = h.words(uint64(i+1), uint64(c.description().Size), uint64(c.description().Align))
		}
		return h.sum()
	}
	var out layout.Writer
	for label, d := range w.declaredTypes() {
		out.String(label)
		out.String(d.Shape)
	}
	return layout.Sum(out.Bytes)
}

// declaredTypes visits everything with authoritative bytes, under labels such as "component Body".
func (w *World) declaredTypes() iter.Seq2[string, *layout.Description] {
	return func(yield func(string, *layout.Description) bool) {
		for _, c := range w.components {
			if !yield(c.info().label(), c.description()) {
				return
			}
		}
		for _, r := range w.resources {
			if !yield(r.info().label(), r.description()) {
				return
			}
		}
		for _, c := range w.commandTypes {
			if !yield("command "+c.typeName(), c.description()) {
				return
			}
		}
	}
}

// A declaration is one line of the schema that a snapshot carries, so that a
// refusal can say what changed.
type declaration struct{ name, kind string }

func (w *World) schema() (lines []declaration) {
	for label, d := range w.declaredTypes() {
		lines = append(lines, declaration{label, d.Shape})
		for _, leaf := range d.Leaves {
			if leaf.Path != "" {
				lines = append(lines, declaration{label + leaf.Path, leaf.Kind})
			}
		}
	}
	for _, s := range w.hashed {
		lines = append(lines, declaration{name: s.label})
	}
	return lines
}

// schemaChange says how the world's schema differs from a snapshot's, if it does.
func schemaChange(saved, current []declaration) error {
	if slices.Equal(saved, current) {
		return nil
	}
	savedKinds, currentKinds := kindsByName(saved), kindsByName(current)
	for _, d := range saved {
		if _, kept := currentKinds[d.name]; !kept {
			return fmt.Errorf("%q is in the snapshot but not in this world", d.name)
		}
	}
	for _, d := range current {
		if _, known := savedKinds[d.name]; !known {
			return fmt.Errorf("%q is in this world but not in the snapshot", d.name)
		}
	}
	for i := range min(len(saved), len(current)) {
		if saved[i].name != current[i].name {
			return fmt.Errorf("the order has changed: the snapshot has %q where this world has %q", saved[i].name, current[i].name)
		}
	}
	// Fields follow their type, whose shape changes with them, and say more.
	for _, d := range slices.Backward(saved) {
		if kind := currentKinds[d.name]; kind != d.kind {
			return fmt.Errorf("%q is %q in the snapshot but %q in this world", d.name, d.kind, kind)
		}
	}
	return errors.New("the snapshot repeats a declaration")
}

func kindsByName(lines []declaration) map[string]string {
	kinds := make(map[string]string, len(lines))
	for _, d := range lines {
		kinds[d.name] = d.kind
	}
	return kinds
}
