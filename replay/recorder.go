package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/internal/atomicfile"
)

// Recorder writes a log so that its path always holds the old file whole or the new one whole.
//
// Frames go to PATH.tmp, each handed to the operating system before its tick
// runs, so a process that dies leaves the input that killed it. Finish adds the
// trailer, syncs and renames. After a failure the temporary file is gone, and
// every later call returns that first error.
type Recorder struct {
	path       string
	limitBytes int64
	file       *atomicfile.File
	at         cursor
	input      []byte
	buffer     []byte
	err        error
}

// Create starts a log at path that may grow to limitBytes (0 means [DefaultLimitBytes]).
func Create(path string, identity Identity, limitBytes int64) (*Recorder, error) {
	r := &Recorder{path: path, limitBytes: cmp.Or(limitBytes, DefaultLimitBytes)}
	switch old, err := os.Stat(path); {
	case path == "":
		return nil, fmt.Errorf("%w: the path of the log is empty", engine.ErrInvalidArgument)
	case r.limitBytes < headerBytes+trailerBytes:
		return nil, fmt.Errorf("%w: a limit of %d bytes is below the %d of an empty log", engine.ErrInvalidArgument, limitBytes, headerBytes+trailerBytes)
	case err == nil && !old.Mode().IsRegular():
		return nil, fmt.Errorf("%w: %s is not a regular file", engine.ErrIO, path)
	}
	var err error
	if r.file, err = createTemporary(path); err != nil {
		return nil, ioError(err)
	}
	header := appendHeader(nil, identity)
	r.at = afterHeader(header)
	if err := r.write(header); err != nil {
		return nil, err
	}
	return r, nil
}

// createTemporary takes PATH.tmp, or else PATH.2.tmp and so on: a name in use is
// another recorder's, or a crashed recording that somebody may want.
func createTemporary(path string) (*atomicfile.File, error) {
	for n, name := 2, path+".tmp"; ; n, name = n+1, fmt.Sprintf("%s.%d.tmp", path, n) {
		claim, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			claim.Close()
			return atomicfile.CreateVia(path, name)
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
}

// Step records the commands that are due in w's next tick, and then runs it.
func (r *Recorder) Step(w *engine.World) error {
	if err := w.Err(); err != nil {
		return err // asking again after a failed tick must not cost the recording
	}
	r.input = w.AppendFrame(r.input[:0])
	if err := r.Write(w.Tick()+1, r.input); err != nil {
		return err
	}
	return w.Step()
}

// Write adds the frame of a tick. Ticks count from 1, without gaps.
func (r *Recorder) Write(tick uint64, input []byte) error {
	if r.err != nil {
		return r.err
	}
	if tick != r.at.frames+1 {
		return r.fail(fmt.Errorf("%w: %s: got tick %d, want tick %d", engine.ErrInvalidArgument, r.path, tick, r.at.frames+1))
	}
	var err error
	if r.buffer, err = r.at.appendFrame(r.buffer[:0], input); err != nil {
		return r.fail(err)
	}
	return r.write(r.buffer)
}

// Finish publishes the log. Deferred, it also keeps the log of a game that panics.
func (r *Recorder) Finish() error {
	if r.err != nil {
		return r.err
	}
	if err := r.write(r.at.appendTrailer(r.buffer[:0])); err != nil {
		return err
	}
	if err := r.file.Commit(); err != nil {
		return r.fail(ioError(err))
	}
	r.err = fmt.Errorf("%w: the recording of %s is finished", engine.ErrInvalidArgument, r.path)
	return nil
}

// Discard ends the recording and leaves its path untouched. After Finish it does nothing.
func (r *Recorder) Discard() {
	if r.err == nil {
		_ = r.fail(fmt.Errorf("%w: the recording of %s was discarded", engine.ErrInvalidArgument, r.path))
	}
}

// Size returns the bytes of the log so far.
func (r *Recorder) Size() int64 { return r.at.offset }

// write stores data, which the cursor has already passed.
func (r *Recorder) write(data []byte) error {
	if r.at.offset > r.limitBytes {
		return r.fail(fmt.Errorf("%w: at tick %d, %s would pass its limit of %d bytes", engine.ErrBudgetExhausted, r.at.frames, r.path, r.limitBytes))
	}
	if _, err := r.file.Write(data); err != nil {
		return r.fail(ioError(err))
	}
	return nil
}

func (r *Recorder) fail(err error) error {
	r.file.Abort()
	r.err = err
	return err
}
