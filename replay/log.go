package replay

import (
	"fmt"
	"slices"

	"github.com/sametick/sametick/engine"
)

// Log is a whole log in memory. [Reader] reads one of any length in constant memory.
type Log struct {
	Identity Identity
	// Frames[i] is the input of tick i+1.
	Frames [][]byte
}

// Parse decodes a log. The frames share data's memory. An error wraps
// [engine.ErrMalformedInput], and gives the offset and the rule that is broken there.
func Parse(data []byte) (*Log, error) {
	identity, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	at := afterHeader(data)
	claimed := le.Uint64(data[len(data)-trailerBytes:])
	frames := make([][]byte, 0, min(claimed, uint64(len(data)/frameHeaderBytes)))
	for rest := data[headerBytes:]; ; {
		size, input, err := at.split(rest, true)
		if err != nil {
			return nil, err
		}
		if size == 0 {
			return &Log{identity, frames}, nil
		}
		// Most frames are empty, and storing a pointer for each would keep the collector busy.
		if frames, rest = slices.Grow(frames, 1)[:len(frames)+1], rest[size:]; len(input) > 0 {
			frames[len(frames)-1] = input
		}
	}
}

// ReadFile parses the log at path, unless it is larger than limitBytes (0 means [DefaultLimitBytes]).
func ReadFile(path string, limitBytes int64) (*Log, error) {
	reader, err := Open(path, limitBytes)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	log := &Log{Identity: reader.Identity()}
	for reader.Next() {
		log.Frames = append(log.Frames, slices.Clone(reader.Input()))
	}
	if err := reader.Err(); err != nil {
		return nil, err
	}
	return log, nil
}

// Encode returns the bytes of the log. It fails only on a frame above [MaxFrameBytes].
func (l *Log) Encode() ([]byte, error) {
	data := appendHeader(nil, l.Identity)
	at := afterHeader(data)
	for _, input := range l.Frames {
		var err error
		if data, err = at.appendFrame(data, input); err != nil {
			return nil, err
		}
	}
	return at.appendTrailer(data), nil
}

func ioError(err error) error { return fmt.Errorf("%w: %w", engine.ErrIO, err) }
