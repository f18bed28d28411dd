package engine

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/engine/internal/layout"
	"github.com/sametick/sametick/internal/command"
)

// docs/engine.md gives the format.
const (
	snapshotMagic   = "STSN"
	snapshotVersion = 1
	checksumBytes   = 8
)

// AppendSnapshot appends the world's authoritative state and queued commands,
// between ticks. The bytes are versioned, checksummed and the same on every
// machine. For rollback, [World.Save] is faster.
func (w *World) AppendSnapshot(dst []byte) ([]byte, error) {
	if err := w.checkSound("take a snapshot"); err != nil {
		return dst, err
	}
	var out layout.Writer
	out.Reset(layout.Measure, nil)
	w.writeSnapshot(&out)
	out.Reset(layout.Store, slices.Grow(dst, out.Size()+checksumBytes))
	w.writeSnapshot(&out)
	out.Uint64(layout.Sum(out.Bytes[len(dst):]))
	return out.Bytes, nil
}

func (w *World) writeSnapshot(out *layout.Writer) {
	out.Bytes = append(out.Bytes, snapshotMagic...)
	out.Uint32(snapshotVersion)
	writeIdentity(out, w.config)
	schema := w.schema()
	out.Length(len(schema))
	for _, d := range schema {
		out.String(d.name)
		out.String(d.kind)
	}
	w.writeState(out)
	w.writeGenerators(out)
	if w.config.Profile == Laige {
		out.Length(len(w.firstMet) - 1)
		for _, a := range w.firstMet[1:] { // the bare archetype is always first
			writeSignature(out, a)
		}
	}
	out.Length(len(w.inbox.cursors))
	for _, c := range w.inbox.cursors {
		out.String(c.source)
		out.Uint64(c.seq)
	}
	out.Length(len(w.inbox.pending()))
	for _, b := range w.inbox.pending() {
		out.Uint64(b.tick)
		out.Length(command.FrameHeaderBytes + b.entryBytes)
		out.Bytes = command.AppendFrame(out.Bytes, b.sorted())
	}
}

func writeIdentity(out *layout.Writer, c Config) {
	var nondeterministic byte
	if c.Nondeterministic {
		nondeterministic = 1
	}
	out.Uint64(c.Seed)
	out.Uint32(c.TickRateHz)
	out.Uint32(c.EntityBudget)
	out.Uint32(c.ChurnBudget)
	out.Bytes = append(out.Bytes, byte(c.Profile), byte(c.Math), nondeterministic, 0)
}

// SnapshotConfig returns base with the identity fields of the world that a
// snapshot was taken from, such as its seed: the config of a world that can load it.
func SnapshotConfig(snapshot []byte, base Config) (Config, error) {
	_, config, err := openSnapshot(snapshot, base)
	return config, err
}

// openSnapshot checks the envelope and reads as far as the schema.
func openSnapshot(snapshot []byte, c Config) (*layout.Reader, Config, error) {
	end := len(snapshot) - checksumBytes
	r := layout.NewReader(snapshot[:max(end, 0)])
	magic, version := r.Next(len(snapshotMagic)), r.Uint32()
	switch {
	case r.Err() != nil:
		return nil, Config{}, malformed("snapshot: %d bytes are too few to be one", len(snapshot))
	case string(magic) != snapshotMagic:
		return nil, Config{}, malformed("snapshot: it does not start with %q, so it is not one", snapshotMagic)
	case version != snapshotVersion:
		return nil, Config{}, malformed("snapshot: it has version %d; this release reads version %d", version, snapshotVersion)
	case binary.LittleEndian.Uint64(snapshot[end:]) != layout.Sum(snapshot[:end]):
		return nil, Config{}, malformed("snapshot: the checksum is wrong, so it is damaged or cut short")
	}
	c.Seed, c.TickRateHz, c.EntityBudget, c.ChurnBudget = r.Uint64(), r.Uint32(), r.Uint32(), r.Uint32()
	flags := r.Uint32()
	c.Profile, c.Math, c.Nondeterministic = Profile(flags), Math(flags>>8), flags>>16 == 1
	if flags>>16 > 1 {
		r.Failf("the config has unknown flags")
	} else if err := c.check(); err != nil {
		r.Failf("the config is not valid (%s)", err.Error())
	}
	if r.Err() != nil {
		return nil, Config{}, malformed("snapshot: %w", r.Err())
	}
	return r, c, nil
}

// identityChange lists the identity fields in which two configs differ.
func identityChange(saved, current Config) string {
	var changes []string
	compare := func(name string, was, is any) {
		if was != is {
			changes = append(changes, fmt.Sprintf("%s is %v in the snapshot but %v in this world", name, was, is))
		}
	}
	compare("Profile", saved.Profile, current.Profile)
	compare("Seed", saved.Seed, current.Seed)
	compare("TickRateHz", saved.TickRateHz, current.TickRateHz)
	compare("EntityBudget", saved.EntityBudget, current.EntityBudget)
	compare("ChurnBudget", saved.ChurnBudget, current.ChurnBudget)
	compare("Math", saved.Math, current.Math)
	compare("Nondeterministic", saved.Nondeterministic, current.Nondeterministic)
	return strings.Join(changes, "; ")
}
