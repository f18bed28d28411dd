package engine

import "github.com/sametick/sametick/engine/internal/layout"

// Hash returns the hash of the authoritative state, in the world's [Profile].
// It is the same on every machine and in every release.
func (w *World) Hash() uint64 { return w.hash(true) }

// ComponentHash is [World.Hash] without the systems' generators, so worlds with
// different seeds agree until a draw makes a difference.
func (w *World) ComponentHash() uint64 { return w.hash(false) }

func (w *World) hash(generators bool) uint64 {
	if w.config.Profile == Laige {
		return w.laigeHash(generators)
	}
	out := w.startDigest()
	w.writeState(out)
	if generators {
		w.writeGenerators(out)
	}
	return layout.Sum(out.Bytes)
}

// writeState is the one walk that the strict hash digests and a snapshot
// measures and stores, so what is saved cannot differ from what is hashed.
func (w *World) writeState(out *layout.Writer) {
	out.Uint64(w.tick)
	out.Uint32(w.untouched)
	out.Length(len(w.free))
	w.ownerType.codec.Write(out, w.free)

	occupied := 0
	for _, a := range w.archetypes {
		if a.len() > 0 {
			occupied++
		}
	}
	out.Length(occupied)
	for _, a := range w.sortedArchetypes() {
		if a.len() == 0 {
			continue
		}
		w.merge(a)
		writeSignature(out, a)
		out.Length(a.len())
		a.owners.write(out)
		for _, c := range a.columns {
			c.write(out)
		}
	}
	for _, r := range w.resources {
		r.write(out)
	}
}

func writeSignature(out *layout.Writer, a *archetype) {
	out.Length(len(a.ids))
	for _, id := range a.ids {
		out.Uint32(uint32(id) + 1)
	}
}

func (w *World) writeGenerators(out *layout.Writer) {
	for i := range w.generators {
		seed, s0, s1 := w.generators[i].State()
		out.Uint64(seed)
		out.Uint64(s0)
		out.Uint64(s1)
	}
}
