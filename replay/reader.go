package replay

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sametick/sametick/engine"
)

// Reader reads a log one frame at a time, in the manner of [bufio.Scanner].
//
// The checksum is at the end, so frames are known to be sound only once Next has
// returned false and Err nil. To refuse a damaged log before acting on it, read it twice.
type Reader struct {
	identity Identity
	at       cursor
	frames   *bufio.Scanner
	ended    bool
	file     *os.File // set by Open
}

// NewReader reads the header of a log.
func NewReader(r io.Reader) (*Reader, error) {
	header := make([]byte, headerBytes)
	n, err := io.ReadFull(r, header)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, ioError(err)
	}
	identity, err := parseHeader(header[:n])
	if err != nil {
		return nil, err
	}
	reader := &Reader{identity: identity, at: afterHeader(header), frames: bufio.NewScanner(r)}
	reader.frames.Buffer(nil, frameHeaderBytes+MaxFrameBytes)
	reader.frames.Split(reader.at.split)
	return reader, nil
}

// Open is NewReader for the file at path, which it refuses if it is larger than
// limitBytes (0 means [DefaultLimitBytes]). The Reader's errors name the path.
func Open(path string, limitBytes int64) (*Reader, error) {
	if err := checkFile(path, limitBytes); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, ioError(err)
	}
	reader, err := NewReader(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%w (in %s)", err, path)
	}
	reader.file = file
	return reader, nil
}

func checkFile(path string, limitBytes int64) error {
	if path == "" {
		return fmt.Errorf("%w: the path of the log is empty", engine.ErrMalformedInput)
	}
	limitBytes = cmp.Or(limitBytes, DefaultLimitBytes)
	switch info, err := os.Stat(path); {
	case err != nil:
		return ioError(err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%w: %s is not a regular file", engine.ErrIO, path)
	case info.Size() > limitBytes:
		return fmt.Errorf("%w: %s has %d bytes, above the limit of %d", engine.ErrMalformedInput, path, info.Size(), limitBytes)
	}
	return nil
}

// Identity returns what the log was recorded under.
func (r *Reader) Identity() Identity { return r.identity }

// Next advances to the next frame. It returns false after the last, or on an error.
func (r *Reader) Next() bool {
	r.ended = r.ended || !r.frames.Scan()
	return !r.ended
}

// Tick returns the tick of the current frame, which is also the count of frames so far.
func (r *Reader) Tick() uint64 { return r.at.frames }

// Input returns the input of the current frame. The next call of Next overwrites it.
func (r *Reader) Input() []byte { return r.frames.Bytes() }

// Err returns the error that made Next return false, if any.
func (r *Reader) Err() error {
	switch err := r.frames.Err(); {
	case err == nil:
		return nil
	case !errors.Is(err, engine.ErrMalformedInput):
		return ioError(err)
	case r.file != nil:
		return fmt.Errorf("%w (in %s)", err, r.file.Name())
	default:
		return err
	}
}

// Close closes the file that Open opened. It does nothing for a Reader from NewReader.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
