package protocol

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"sync"

	"github.com/sametick/sametick/internal/dump"
	"github.com/sametick/sametick/internal/stream"
)

// Emitter is the program's side. A nil Emitter does nothing.
//
// Its methods return no errors: the harness is the one who must hear of a
// failure, so it goes to the failure file. Nothing is buffered between calls,
// so the ticks before a crash are kept and a program need not close it.
type Emitter struct {
	folder string
	wanted Ticks

	mu       sync.Mutex
	stream   *os.File
	dumpFile *os.File
	dump     *dump.Writer // nil unless a dump was asked for
	index    uint64
	line     []byte
	failed   bool
}

// Active returns the process's one Emitter, or nil outside the harness.
//
//detlint:allow environment the variables choose where state is reported, never what it is
var Active = sync.OnceValue(func() *Emitter {
	folder := os.Getenv(OutVariable)
	if folder == "" {
		return nil
	}
	return NewEmitter(folder, os.Getenv(DumpVariable))
})

// NewEmitter starts the files in folder. The ticks are a value of SAMETICK_DUMP, or empty.
func NewEmitter(folder, ticks string) *Emitter {
	e := &Emitter{folder: folder}
	e.fail(e.open(ticks))
	return e
}

func (e *Emitter) open(ticks string) (err error) {
	e.stream, err = os.OpenFile(filepath.Join(e.folder, streamFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("a second process reported its state; unset %s for all but one", OutVariable)
	} else if err != nil {
		return err
	}
	if _, err = e.stream.WriteString(streamVersion); err != nil || ticks == "" {
		return err
	}
	if e.wanted, err = parseTicks(ticks); err != nil {
		return err
	}
	if e.dumpFile, err = os.Create(filepath.Join(e.folder, dumpFile)); err != nil {
		return err
	}
	e.dump = dump.NewWriter(e.dumpFile)
	return nil
}

// Dumps reports whether the harness asked for the state at this tick.
func (e *Emitter) Dumps(tick uint64) bool {
	return e != nil && e.dump != nil && e.wanted.First <= tick && tick <= e.wanted.Last
}

// Checkpoint dumps the state part-way through a tick, after the system named
// by label, if the harness asked for that tick. Call it before the tick's Tick.
func (e *Emitter) Checkpoint(tick uint64, label string, state iter.Seq[dump.Record]) {
	if !e.Dumps(tick) {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.checkpoint(tick, label, state)
}

func (e *Emitter) checkpoint(tick uint64, label string, state iter.Seq[dump.Record]) {
	e.fail(e.dump.Write(dump.Mark{Index: e.index, Tick: tick, Label: label}, state))
}

// Tick reports a tick's hash. The state is read only if the harness asked for that tick.
func (e *Emitter) Tick(tick, hash uint64, state iter.Seq[dump.Record]) {
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.failed {
		return
	}
	if e.Dumps(tick) {
		e.checkpoint(tick, "", state)
	}
	e.index++
	e.line = stream.Append(e.line[:0], tick, hash)
	_, err := e.stream.Write(e.line)
	e.fail(err)
}

// Fail tells the harness that the stream cannot be trusted. The first reason is kept.
func (e *Emitter) Fail(reason error) {
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.fail(reason)
}

func (e *Emitter) fail(reason error) {
	if reason == nil || e.failed {
		return
	}
	e.failed = true
	if err := os.WriteFile(filepath.Join(e.folder, failureFile), []byte(reason.Error()), 0o666); err != nil {
		// Carrying on would leave a short stream that could pass for a whole one.
		panic(fmt.Sprintf("sametick: cannot report to %s: %v: %v", OutVariable, reason, err))
	}
}

// Close releases the files, for a process that outlives its run.
func (e *Emitter) Close() {
	for _, file := range []*os.File{e.stream, e.dumpFile} {
		if file != nil {
			e.Fail(file.Close())
		}
	}
}
