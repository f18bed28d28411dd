package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/engine"
)

func TestConfigVersion1(t *testing.T) {
	clean, err := os.ReadFile("testdata/v1-config.json")
	check(t, err)
	want := engine.Config{
		Profile: engine.Strict, Seed: 1 << 53, TickRateHz: 30, EntityBudget: 4_000_000, ChurnBudget: 1<<32 - 1,
		Math: engine.PinnedFloat, Nondeterministic: true, LateCommands: engine.RejectLate, SystemBudget: 250 * time.Microsecond,
	}
	for name, saved := range map[string]string{
		"clean":   string(clean),
		"windows": "\ufeff" + strings.ReplaceAll(string(clean), "\n", "\r\n") + "\r\n\r\n",
	} {
		path := filepath.Join(t.TempDir(), "config.json")
		check(t, os.WriteFile(path, []byte(saved), 0o666))
		loaded, err := engine.LoadConfig(path, engine.LaigeDefaults())
		check(t, err)
		parsed, err := engine.ParseConfig([]byte(saved), engine.LaigeDefaults())
		check(t, err)
		if loaded != want || parsed != want {
			t.Errorf("%s: got %+v and %+v", name, loaded, parsed)
		}
	}
}

func TestConfigKeepsBaseAndIgnoresUnknownKeys(t *testing.T) {
	var log eventLog
	base := engine.Config{EntityBudget: 5, Logger: log.logger()}
	got, err := engine.ParseConfig([]byte(`{"x": {"seed": -1}, "camera": {"y": "\\ud800\ud83d\ude00"}, "camera.zoom": 0, "version": 1.0}`), base)
	if err != nil || got != base || log.count("config/unknown_key") != 3 || !strings.Contains(log.String(), "key=camera.y") {
		t.Errorf("got %+v, %v and the log:\n%s", got, err, &log)
	}
}

func TestConfigSchemaErrors(t *testing.T) {
	documents := map[string]string{
		`[]`: "not_an_object", `{"seed": -1}`: "version_missing", `{"version": "1"}`: "version_invalid",
		`{"seed": -1, "version": 2}`: "version_unsupported",
	}
	for members, event := range map[string]string{
		`"tick_rate_hz": 19, "seed": -1`:           "tick_rate",
		`"tick_rate_hz": 60.5`:                     "tick_rate",
		`"tick_rate_hz": 121`:                      "tick_rate",
		`"entity_budget": 16777217`:                "entity_budget",
		`"churn_per_frame_budget": 4294967296`:     "churn_budget",
		`"seed": 9007199254740994`:                 "seed",
		`"seed": null`:                             "seed",
		`"late_commands": "drop"`:                  "late_commands",
		`"determinism": true`:                      "determinism",
		`"determinism": {"enabled": 1}`:            "determinism_enabled",
		`"determinism": {"math": "float"}`:         "determinism_math",
		`"determinism": {"profile": 1}`:            "determinism_profile",
		`"budgets": []`:                            "budgets",
		`"budgets": {"system_time_default_ms": 0}`: "system_time_budget",
		`"budgets": {"draw_calls_per_frame": -1}`:  "draw_calls_budget",
		`"budgets": {"particles_per_frame": 0.5}`:  "particles_budget",
		`"camera": null`:                           "camera",
		`"camera": {"fov_degrees": 180.5}`:         "camera_fov",
		`"camera": {"zoom": 1e999}`:                "camera_zoom",
		`"camera": {"follow_lerp_per_sec": -1}`:    "camera_follow_lerp",
		`"asset_roots": ["a", ""]`:                 "asset_roots",
		`"asset_roots": "a"`:                       "asset_roots",
	} {
		documents[`{"version": 1, `+members+`}`] = event + "_invalid"
	}
	for document, event := range documents {
		var log eventLog
		_, err := engine.ParseConfig([]byte(document), engine.Config{Logger: log.logger()})
		wantError(t, err, engine.ErrInvalidArgument, "must be")
		if log.count("config/"+event) != 1 || strings.Count(log.String(), "\n") != 1 {
			t.Errorf("%s: want only the event %s, got:\n%s", document, event, &log)
		}
	}
}

func TestConfigErrorsShowTheValue(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": "1"}`:                           `version must be an integer, not the text "1"`,
		`{"version": 1, "late_commands": "reject "}`: `late_commands must be "rewrite" or "reject", not the text "reject "`,
		`{"version": 1, "tick_rate_hz": 59.94}`:      "from 20 to 120, not 59.94",
		`{"version": 1, "seed": null}`:               "not null",
	} {
		_, err := engine.ParseConfig([]byte(text), engine.Config{})
		wantError(t, err, engine.ErrInvalidArgument, want)
	}
}

func TestConfigSyntaxErrors(t *testing.T) {
	nested := func(depth int) string {
		return `{"version": 1, "x": ` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	_, err := engine.ParseConfig([]byte(nested(32)), engine.Config{})
	check(t, err)
	for document, want := range map[string]string{
		``:                                     "end of JSON",
		"{\n  \"version\": 1,\n}":              "line 3, column 1",
		`{"version": 1} {}`:                    "column 16",
		`{"version": 1, "\u0076ersion": 1}`:    `"version" is repeated`,
		`{"version": 1, "x": "` + "\xff\"}":    "not UTF-8",
		`{"version": 1, "x": "` + "\t\"}":      "column 22",
		`{"version": 1, "x": "\ud800"}`:        "surrogate",
		`{"version": 1, "x": "\ude00\ud83d"}`:  "surrogate",
		"\xff\xfe{\x00}\x00":                   "UTF-16",
		nested(33):                             "too deeply",
		nested(2) + strings.Repeat(" ", 1<<20): "too large",
	} {
		_, err := engine.ParseConfig([]byte(document), engine.Config{})
		wantError(t, err, engine.ErrMalformedInput, want)
	}
	_, err = engine.LoadConfig("testdata/absent.json", engine.Config{})
	wantError(t, err, engine.ErrIO, "absent.json")
}

func TestNewChecksConfig(t *testing.T) {
	for _, config := range []engine.Config{
		{TickRateHz: 19}, {TickRateHz: 121}, {EntityBudget: 1<<24 + 1}, {Profile: 2}, {Math: 2}, {LateCommands: 2}, {SystemBudget: -1},
	} {
		_, err := engine.New(config, nil)
		wantError(t, err, engine.ErrInvalidArgument)
	}
}
