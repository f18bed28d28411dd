package replay

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sametick/sametick/engine"
)

// Identity is what a log was recorded under. It replays only in a world with the same one.
type Identity struct {
	Seed        uint64
	TickRateHz  uint32
	SchemaHash  uint64
	MathBackend uint32
	ConfigHash  uint64
}

// IdentityOf returns the identity of the logs that w records and replays.
func IdentityOf(w *engine.World) Identity {
	config := w.Config()
	return Identity{config.Seed, config.TickRateHz, w.SchemaHash(), uint32(config.Math), config.Hash()}
}

// IdentityError reports a log that was recorded under another identity than the
// world's. It wraps [engine.ErrInvalidArgument].
type IdentityError struct{ Log, World Identity }

// Error names the fields that differ.
func (e *IdentityError) Error() string {
	var differing []string
	for _, f := range e.fields() {
		if f.log != f.world {
			differing = append(differing, fmt.Sprintf("%s is %s in the log but %s here", f.name, f.log, f.world))
		}
	}
	return fmt.Sprintf("%v: the log was recorded under a different identity: %s", engine.ErrInvalidArgument, strings.Join(differing, "; "))
}

func (e *IdentityError) Unwrap() error { return engine.ErrInvalidArgument }

// Table returns an indented line for each of the five fields, as Laige prints them.
func (e *IdentityError) Table() string {
	var table strings.Builder
	for _, f := range e.fields() {
		verdict := "match"
		if f.log != f.world {
			verdict = "DIFFERS"
		}
		fmt.Fprintf(&table, "  %-20s %s  log=%s  config=%s\n", f.name, verdict, f.log, f.world)
	}
	return table.String()
}

type identityField struct{ name, log, world string }

func (e *IdentityError) fields() []identityField {
	hex := func(v uint64) string { return fmt.Sprintf("%016x", v) }
	decimal := func(v uint32) string { return strconv.FormatUint(uint64(v), 10) }
	return []identityField{
		{"seed", hex(e.Log.Seed), hex(e.World.Seed)},
		{"tick_rate_hz", decimal(e.Log.TickRateHz), decimal(e.World.TickRateHz)},
		{"component_schema_hash", hex(e.Log.SchemaHash), hex(e.World.SchemaHash)},
		{"math_backend_id", decimal(e.Log.MathBackend), decimal(e.World.MathBackend)},
		{"config_hash", hex(e.Log.ConfigHash), hex(e.World.ConfigHash)},
	}
}

// Check reports why w cannot replay a log of this identity: an [IdentityError],
// or that its config disables determinism.
func (id Identity) Check(w *engine.World) error {
	if own := IdentityOf(w); own != id {
		if log := w.Config().Logger; log != nil {
			log.Warn("replay/identity_mismatch", "seed", id.Seed != own.Seed, "tick_rate", id.TickRateHz != own.TickRateHz,
				"component_schema", id.SchemaHash != own.SchemaHash, "math_backend", id.MathBackend != own.MathBackend,
				"config", id.ConfigHash != own.ConfigHash)
		}
		return &IdentityError{Log: id, World: own}
	}
	if config := w.Config(); config.Nondeterministic {
		if config.Logger != nil {
			config.Logger.Warn("replay/determinism_disabled")
		}
		return fmt.Errorf("%w: the config disables determinism, so no log can be replayed", engine.ErrInvalidArgument)
	}
	return nil
}
