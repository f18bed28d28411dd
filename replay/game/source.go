package game

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/replay"
)

func (c *command) loadConfig(s *settings) (engine.Config, error) {
	config := c.game.Config
	config.Validate = config.Validate || s.validate
	if s.config == "" {
		return config, nil
	}
	return c.readConfig(config, func(base engine.Config) (engine.Config, error) { return engine.LoadConfig(s.config, base) })
}

// readConfig shows a file's warnings, such as a misspelt key, also in the verbs that keep a world's events quiet.
func (c *command) readConfig(base engine.Config, read func(base engine.Config) (engine.Config, error)) (engine.Config, error) {
	own := base.Logger
	base.Logger = cmp.Or(own, c.stderrLogger(slog.LevelWarn))
	config, err := read(base)
	config.Logger = own
	return config, err
}

// readOwnLog reads a whole log, and makes a world that can replay it.
func (c *command) readOwnLog(path string, flags *settings) (*engine.World, *replay.Log, error) {
	config, err := c.loadConfig(flags)
	if err != nil {
		return nil, nil, err
	}
	log, err := replay.ReadFile(path, flags.logLimitBytes())
	if err != nil {
		return nil, nil, suggestSalvage(err)
	}
	config.Seed = log.Identity.Seed
	w, _, err := c.game.newWorld(config)
	if err != nil {
		return nil, nil, err
	}
	if err := log.Identity.Check(w); err != nil {
		return nil, nil, fmt.Errorf("%w (in %s)", err, path)
	}
	return w, log, nil
}

func suggestSalvage(err error) error {
	if errors.Is(err, replay.ErrUnfinished) {
		return fmt.Errorf("%w; if the recording crashed, the game's \"inspect LOG --salvage NEW\" keeps its whole frames", err)
	}
	return err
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
	return logFile{path, reader.Identity(), reader.Tick()}, suggestSalvage(reader.Err())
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
