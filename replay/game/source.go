package game

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/replay"
)

// settings are the flags that every verb has.
type settings struct {
	config   string
	validate bool
	logLimit number
}

func newFlags(verb string) (*flag.FlagSet, *settings) {
	flags, s := flag.NewFlagSet(verb, flag.ContinueOnError), new(settings)
	pathVar(flags, &s.config, "config", "apply this config `FILE` over the game's own")
	flags.BoolVar(&s.validate, "validate", false, "check invariants and declared access on every tick")
	flags.Var(&s.logLimit, "log-limit", "the most `BYTES` that a log may have (default 128 MiB)")
	return flags, s
}

// args gives the same settings to another process.
func (s *settings) args() []string {
	args := []string{}
	if s.config != "" {
		args = append(args, "--config", s.config)
	}
	if s.validate {
		args = append(args, "--validate")
	}
	if s.logLimit.given {
		args = append(args, "--log-limit", s.logLimit.String())
	}
	return args
}

func (s *settings) logLimitBytes() int64 { return int64(min(s.logLimit.value, math.MaxInt64)) }

func (c *command) loadConfig(s *settings) (engine.Config, error) {
	config := c.game.Config
	config.Validate = config.Validate || s.validate
	if s.config == "" {
		return config, nil
	}
	return engine.LoadConfig(s.config, config)
}

// logFile is a log that has been read through once, so that damage is known before any tick runs.
type logFile struct {
	path     string
	identity replay.Identity
	ticks    uint64
}

// scanLog returns what it got through also with an error.
func scanLog(path string, limitBytes int64) (logFile, error) {
	reader, err := replay.Open(path, limitBytes)
	if err != nil {
		return logFile{}, err
	}
	defer reader.Close()
	for reader.Next() {
	}
	if err = reader.Err(); errors.Is(err, replay.ErrUnfinished) {
		err = fmt.Errorf("%w; if the recording crashed, \"inspect --salvage NEW\" keeps its whole frames", err)
	}
	return logFile{path, reader.Identity(), reader.Tick()}, err
}

func (l logFile) open() (*replay.Reader, error) { return replay.Open(l.path, math.MaxInt64) }

// seeded returns config with the log's seed.
func (l logFile) seeded(config engine.Config) engine.Config {
	config.Seed = l.identity.Seed
	return config
}

// isSnapshot tells the two kinds of file apart. Whatever is neither is left to the log reader to explain.
func isSnapshot(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var magic [4]byte
	_, err = io.ReadFull(file, magic[:])
	return err == nil && string(magic[:]) == "STSN"
}

// start makes a session at tick 0 or, given the path of a snapshot, at that snapshot's tick and seed.
func (c *command) start(config engine.Config, snapshot string) (*session, error) {
	var data []byte
	if snapshot != "" {
		var err error
		if data, err = os.ReadFile(snapshot); err != nil {
			return nil, fmt.Errorf("%w: %w", engine.ErrIO, err)
		}
		saved, err := engine.SnapshotConfig(data, config)
		if err != nil {
			return nil, fmt.Errorf("%w (in %s)", err, snapshot)
		}
		config.Seed = saved.Seed
	}
	w, hooks, err := c.game.newWorld(config)
	if err != nil {
		return nil, err
	}
	if snapshot != "" {
		if err := w.LoadSnapshot(data); err != nil {
			return nil, fmt.Errorf("%w (in %s)", err, snapshot)
		}
	}
	s := &session{world: w, hooks: hooks, last: w.Tick(), events: cmp.Or(config.Logger, silent)}
	s.step = s.stepLive
	return s, nil
}

// startReplay makes a session that follows a log with that log's seed. The caller closes it.
func (c *command) startReplay(config engine.Config, log logFile, snapshot string) (*session, error) {
	s, err := c.start(log.seeded(config), snapshot)
	if err != nil {
		return nil, err
	}
	if err := s.follow(log); err != nil {
		return nil, fmt.Errorf("%w (in %s)", err, log.path)
	}
	return s, nil
}
