package replay

import (
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/sametick/sametick/engine"
)

// Log is a whole log in memory, where it takes the room that its file does. The
// zero Log has no frames. [Reader] reads a log of any length in constant memory.
type Log struct {
	Identity Identity
	ticks    uint64
	frames   []byte // as in the file
}

// Parse decodes a log, which shares data's memory. An error wraps
// [engine.ErrMalformedInput], and gives the offset and the rule that is broken there.
func Parse(data []byte) (*Log, error) {
	identity, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	at := afterHeader(data)
	for size := -1; size != 0; {
		if size, _, err = at.split(data[at.offset:], true); err != nil {
			return nil, err
		}
	}
	return &Log{identity, at.frames, slices.Clip(data[headerBytes:at.offset])}, nil
}

// ReadFile parses the log at path, unless it is larger than limitBytes (0 means [DefaultLimitBytes]).
func ReadFile(path string, limitBytes int64) (*Log, error) {
	if err := checkFile(path, limitBytes); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, ioError(err)
	}
	log, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%w (in %s)", err, path)
	}
	return log, nil
}

// Ticks returns the number of frames.
func (l *Log) Ticks() uint64 { return l.ticks }

// Frames visits each tick, from 1, with its input, which is for reading only.
func (l *Log) Frames() iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		for rest := l.frames; len(rest) > 0; {
			end := frameHeaderBytes + le.Uint32(rest[8:])
			if !yield(le.Uint64(rest), rest[frameHeaderBytes:end:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// Append adds a copy of input as the next tick's. It fails only above [MaxFrameBytes].
func (l *Log) Append(input []byte) (err error) {
	at := cursor{frames: l.ticks}
	l.frames, err = at.appendFrame(l.frames, input)
	l.ticks = at.frames
	return err
}

// Encode returns the bytes of the log's file.
func (l *Log) Encode() []byte {
	data := make([]byte, 0, headerBytes+len(l.frames)+trailerBytes)
	data = append(appendHeader(data, l.Identity), l.frames...)
	at := cursor{frames: l.ticks, checksum: fnv(fnvOffset, data)}
	return at.appendTrailer(data)
}

func ioError(err error) error { return fmt.Errorf("%w: %w", engine.ErrIO, err) }
