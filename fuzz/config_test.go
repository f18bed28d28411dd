package fuzz

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/sametick/sametick/engine"
)

// FuzzConfig checks that a config which is accepted is JSON, makes a world, and
// is read back the same once written out.
func FuzzConfig(f *testing.F) {
	addCorpus(f, "config")
	f.Fuzz(func(t *testing.T, data []byte) {
		var config engine.Config
		var err error
		allocatesAtMost(t, 1<<20+512*len(data), func() { config, err = engine.ParseConfig(data, engine.LaigeDefaults()) })
		if errors.Is(err, engine.ErrMalformedInput) || errors.Is(err, engine.ErrInvalidArgument) {
			return
		}
		if err != nil || !json.Valid(bytes.TrimPrefix(data, []byte("\ufeff"))) {
			t.Fatalf("got %v for %q", err, data)
		}

		written, err := json.Marshal(map[string]any{
			"version": 1, "tick_rate_hz": config.TickRateHz, "entity_budget": config.EntityBudget, "seed": config.Seed,
			"churn_per_frame_budget": config.ChurnBudget, "late_commands": config.LateCommands.String(),
			"determinism": map[string]any{"enabled": !config.Nondeterministic, "math": config.Math.String(), "profile": config.Profile.String()},
		})
		if err != nil {
			t.Fatal(err)
		}
		if again, err := engine.ParseConfig(written, engine.Config{SystemBudget: config.SystemBudget}); err != nil || again != config {
			t.Fatalf("%+v came back as %+v, %v", config, again, err)
		}
		config.EntityBudget %= 1024 // a large world would only slow the search
		if _, err := engine.New(config, nil); err != nil {
			t.Fatal(err)
		}
	})
}
