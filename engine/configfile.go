package engine

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sametick/sametick/engine/internal/strictjson"
	"github.com/sametick/sametick/internal/textfile"
)

const (
	maxConfigBytes = 1 << 20
	maxConfigDepth = 32
	// maxExactInteger is where binary64, as which a config's numbers are read, starts to skip integers.
	maxExactInteger = 1 << 53
)

// LoadConfig is [ParseConfig] of a file.
func LoadConfig(path string, base Config) (Config, error) {
	data, err := textfile.Read(path, maxConfigBytes)
	if err != nil {
		orSilent(base.Logger).Warn("config/file_read_failed", "path", path, "error", err)
		if errors.Is(err, textfile.ErrTooLarge) || errors.Is(err, textfile.ErrUTF16) {
			return Config{}, malformed("%w", err)
		}
		return Config{}, errorOf(ErrIO, "%w", err)
	}
	return parseConfig(path, data, base)
}

// ParseConfig reads a version 1 config file over base: a key that the file leaves
// out keeps base's value. Pass [LaigeDefaults] to read it as Laige does, or the
// game's own config. Unknown keys are ignored, with a warning to base.Logger.
func ParseConfig(data []byte, base Config) (Config, error) {
	data, err := textfile.ReadAll(bytes.NewReader(data), maxConfigBytes)
	if err != nil {
		return Config{}, malformed("config: %w", err)
	}
	return parseConfig("config", data, base)
}

func parseConfig(name string, data []byte, base Config) (Config, error) {
	root, err := strictjson.Parse(data, maxConfigDepth)
	if err != nil {
		return Config{}, malformed("%s: %w", name, err)
	}
	r := configReader{config: base, log: orSilent(base.Logger)}
	if err := r.readRoot(root); err != nil {
		return Config{}, invalid("%s: %w", name, err)
	}
	return r.config, nil
}

type configReader struct {
	config Config
	log    *slog.Logger
}

func (r *configReader) refuse(event, key, want string) error {
	r.log.Warn("config/"+event, "key", key)
	return fmt.Errorf("%s must be %s", key, want)
}

func (r *configReader) readRoot(root any) error {
	members, ok := root.(strictjson.Object)
	if !ok {
		return r.refuse("not_an_object", "the document", "an object")
	}
	i := slices.IndexFunc(members, func(m strictjson.Member) bool { return m.Key == "version" })
	if i < 0 {
		return r.refuse("version_missing", "version", `given, as in {"version": 1}`)
	}
	if version, ok := strictjson.NumberOf(members[i].Value).Integer(0, maxExactInteger); !ok {
		return r.refuse("version_invalid", "version", "an integer, not "+strictjson.Describe(members[i].Value))
	} else if version != 1 {
		return r.refuse("version_unsupported", "version", fmt.Sprintf("1 for this release, not %d", version))
	}
	return r.readMembers("", slices.Delete(members, i, i+1))
}

func (r *configReader) readMembers(prefix string, members strictjson.Object) error {
	for _, m := range members {
		path := prefix + m.Key
		key, known := configKeys[path]
		if !known || strings.Contains(m.Key, ".") {
			r.log.Warn("config/unknown_key", "key", path)
			continue
		}
		if !key.read(&r.config, m.Value) {
			return r.refuse(key.event+"_invalid", path, key.want+", not "+strictjson.Describe(m.Value))
		}
		if section, ok := m.Value.(strictjson.Object); ok {
			if err := r.readMembers(path+".", section); err != nil {
				return err
			}
		}
	}
	return nil
}

// A configKey is the rule for one key. Read reports whether the value obeys it.
type configKey struct {
	event, want string
	read        func(c *Config, value any) bool
}

// The keys that store nothing belong to a renderer. They are checked as Laige checks them.
var configKeys = map[string]configKey{
	"tick_rate_hz":           integerKey("tick_rate", minTickRateHz, maxTickRateHz, func(c *Config, n uint64) { c.TickRateHz = uint32(n) }),
	"entity_budget":          integerKey("entity_budget", 0, maxEntityBudget, func(c *Config, n uint64) { c.EntityBudget = uint32(n) }),
	"churn_per_frame_budget": integerKey("churn_budget", 0, math.MaxUint32, func(c *Config, n uint64) { c.ChurnBudget = uint32(n) }),
	"seed":                   integerKey("seed", 0, maxExactInteger, func(c *Config, n uint64) { c.Seed = n }),
	"late_commands":          choiceKey("late_commands", lateNames, func(c *Config, i int) { c.LateCommands = LatePolicy(i) }),

	"determinism":         sectionKey("determinism"),
	"determinism.math":    choiceKey("determinism_math", mathNames, func(c *Config, i int) { c.Math = Math(i) }),
	"determinism.profile": choiceKey("determinism_profile", profileNames, func(c *Config, i int) { c.Profile = Profile(i) }),
	"determinism.enabled": {"determinism_enabled", "true or false", func(c *Config, value any) bool {
		enabled, ok := value.(bool)
		c.Nondeterministic = !enabled
		return ok
	}},

	"budgets":                      sectionKey("budgets"),
	"budgets.draw_calls_per_frame": integerKey("draw_calls_budget", 0, math.MaxUint32, func(*Config, uint64) {}),
	"budgets.particles_per_frame":  integerKey("particles_budget", 0, math.MaxUint32, func(*Config, uint64) {}),
	"budgets.system_time_default_ms": {"system_time_budget", "a number above 0", func(c *Config, value any) bool {
		ms := strictjson.NumberOf(value)
		c.SystemBudget = time.Duration(max(ms.Scaled(int64(time.Millisecond)), 1))
		return ms.Above(0)
	}},

	"camera": sectionKey("camera"),
	"camera.fov_degrees": {"camera_fov", "a number above 0 and at most 180", func(_ *Config, value any) bool {
		return strictjson.NumberOf(value).Above(0) && !strictjson.NumberOf(value).Above(180)
	}},
	"camera.zoom": {"camera_zoom", "a number above 0", func(_ *Config, value any) bool {
		return strictjson.NumberOf(value).Above(0)
	}},
	"camera.follow_lerp_per_sec": {"camera_follow_lerp", "a number, 0 or more", func(_ *Config, value any) bool {
		return strictjson.NumberOf(value).AtLeast(0)
	}},

	"asset_roots": {"asset_roots", "an array of strings, none empty", func(_ *Config, value any) bool {
		roots, ok := value.([]any)
		return ok && !slices.ContainsFunc(roots, func(root any) bool {
			text, _ := root.(string)
			return text == ""
		})
	}},
}

func sectionKey(event string) configKey {
	return configKey{event, "an object", func(_ *Config, value any) bool {
		_, ok := value.(strictjson.Object)
		return ok
	}}
}

func integerKey(event string, low, high uint64, set func(*Config, uint64)) configKey {
	return configKey{event, fmt.Sprintf("an integer from %d to %d", low, high), func(c *Config, value any) bool {
		n, ok := strictjson.NumberOf(value).Integer(low, high)
		set(c, n)
		return ok
	}}
}

func choiceKey(event string, names []string, set func(*Config, int)) configKey {
	return configKey{event, fmt.Sprintf("%q or %q", names[0], names[1]), func(c *Config, value any) bool {
		name, _ := value.(string)
		i := slices.Index(names, name)
		set(c, i)
		return i >= 0
	}}
}
