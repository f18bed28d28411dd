package command

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf8"
)

// A frame holds the commands of one tick in run order. With no commands it is
// empty. Otherwise it is a version byte and then, little-endian, for each command:
//
//	u8 n, source[n], u64 seq, u8 n, type[n], u32 n, payload[n]
const frameVersion = 1

const (
	// MaxFrameBytes is the most that a log can hold for one tick.
	MaxFrameBytes = 1 << 20
	// MaxNameBytes bounds a source and a type name.
	MaxNameBytes = 255
	// FrameHeaderBytes is the size of what precedes a frame's first entry.
	FrameHeaderBytes = 1
)

// An Entry is one command of a frame. Its tick is the frame's.
type Entry struct {
	Source  string
	Seq     uint64
	Type    string
	Payload []byte
}

// Compare gives the order of entries within a frame.
func (e Entry) Compare(other Entry) int {
	return Compare(Envelope{Source: e.Source, Seq: e.Seq}, Envelope{Source: other.Source, Seq: other.Seq})
}

// Size returns the bytes that e takes in a frame.
func (e Entry) Size() int {
	return 1 + len(e.Source) + 8 + 1 + len(e.Type) + 4 + len(e.Payload)
}

// CheckName reports why a source or a type name cannot go in a frame.
func CheckName(name string) error {
	if name == "" || len(name) > MaxNameBytes || !utf8.ValidString(name) {
		return fmt.Errorf("%.40q is not 1 to %d bytes of UTF-8", name, MaxNameBytes)
	}
	return nil
}

// AppendFrame appends the frame of entries, which are sorted by [Entry.Compare]
// and have names that pass [CheckName].
func AppendFrame(dst []byte, entries []Entry) []byte {
	if len(entries) == 0 {
		return dst
	}
	dst = append(dst, frameVersion)
	for _, e := range entries {
		dst = append(append(dst, byte(len(e.Source))), e.Source...)
		dst = binary.LittleEndian.AppendUint64(dst, e.Seq)
		dst = append(append(dst, byte(len(e.Type))), e.Type...)
		dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(e.Payload))), e.Payload...)
	}
	return dst
}

// A Parser reads frames. It remembers names, so that parsing a frame from known
// sources allocates nothing. The zero Parser is ready to use.
type Parser struct {
	names map[string]string
}

const maxRememberedNames = 1 << 12

// AppendEntries appends the entries of frame, whose payloads alias it. It accepts
// only what [AppendFrame] writes.
func (p *Parser) AppendEntries(dst []Entry, frame []byte) ([]Entry, error) {
	switch {
	case len(frame) == 0:
		return dst, nil
	case len(frame) > MaxFrameBytes:
		return dst, fmt.Errorf("the frame has %d bytes; the limit is %d", len(frame), MaxFrameBytes)
	case frame[0] != frameVersion:
		return dst, fmt.Errorf("the frame has version %d; this release reads version %d", frame[0], frameVersion)
	case len(frame) == FrameHeaderBytes:
		return dst, errors.New("a frame with no commands must be empty")
	}
	first := len(dst)
	for offset := FrameHeaderBytes; offset < len(frame); {
		e, err := p.entry(frame[offset:])
		if err == nil && len(dst) > first && dst[len(dst)-1].Compare(e) >= 0 {
			err = fmt.Errorf("source %q, seq %d is repeated or out of order", e.Source, e.Seq)
		}
		if err != nil {
			return dst[:first], fmt.Errorf("the command at byte %d of the frame: %w", offset, err)
		}
		dst = append(dst, e)
		offset += e.Size()
	}
	return dst, nil
}

var errShort = errors.New("it is cut short")

func (p *Parser) entry(data []byte) (e Entry, err error) {
	if e.Source, data, err = p.name(data, 8); err != nil {
		return e, err
	}
	e.Seq = binary.LittleEndian.Uint64(data)
	if e.Type, data, err = p.name(data[8:], 4); err != nil {
		return e, err
	}
	size, data := binary.LittleEndian.Uint32(data), data[4:]
	if uint64(size) > uint64(len(data)) {
		return e, errShort
	}
	e.Payload = data[:size:size]
	return e, nil
}

// name reads a name that must be followed by at least the given number of bytes.
func (p *Parser) name(data []byte, following int) (name string, rest []byte, err error) {
	if len(data) == 0 || len(data) < 1+int(data[0])+following {
		return "", nil, errShort
	}
	end := 1 + int(data[0])
	name, known := p.names[string(data[1:end])]
	if !known {
		name = string(data[1:end])
		if err := CheckName(name); err != nil {
			return "", nil, err
		}
		if p.names == nil || len(p.names) == maxRememberedNames {
			p.names = map[string]string{}
		}
		p.names[name] = name
	}
	return name, data[end:], nil
}
