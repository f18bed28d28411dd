package replay

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/sametick/sametick/engine"
)

// A log is packed and little-endian:
//
//	header   "LGRP", u16 version, u16 zero, u64 seed, u32 tick rate, u64 schema hash, u32 backend, u64 config hash
//	frames   u64 tick (1, 2, 3, ...), u32 n, n bytes of input
//	trailer  u64 frame count, u64 FNV-1a of everything before the trailer
const (
	magic            = "LGRP"
	version          = 1
	headerBytes      = 40
	frameHeaderBytes = 12
	trailerBytes     = 16
)

const (
	// MaxFrameBytes is the most input that one tick can have.
	MaxFrameBytes = 1 << 20
	// DefaultLimitBytes is the size limit of a log wherever a limit of 0 is given.
	DefaultLimitBytes = 128 << 20
)

// ErrUnfinished marks a log that ends before its trailer, as a crashed recording
// does. A [Reader] yields the whole frames of such a log before it reports this.
var ErrUnfinished = errors.New("the log is unfinished")

var le = binary.LittleEndian

func appendHeader(dst []byte, id Identity) []byte {
	dst = le.AppendUint32(append(dst, magic...), version)
	dst = le.AppendUint64(dst, id.Seed)
	dst = le.AppendUint32(dst, id.TickRateHz)
	dst = le.AppendUint64(dst, id.SchemaHash)
	dst = le.AppendUint32(dst, id.MathBackend)
	return le.AppendUint64(dst, id.ConfigHash)
}

// cursor is a position in a log. It holds every rule of the format, so that all
// readers accept the same logs, and all writers produce only those.
type cursor struct {
	offset   int64
	frames   uint64
	checksum uint64
}

func afterHeader(data []byte) cursor {
	return cursor{offset: headerBytes, checksum: fnv(fnvOffset, data[:headerBytes])}
}

func parseHeader(data []byte) (Identity, error) {
	switch start := data[:min(len(data), len(magic))]; {
	case string(start) != magic[:len(start)]:
		return Identity{}, malformed(0, "wrong magic: a log starts with %q, not %q", magic, start)
	case len(data) < headerBytes:
		return Identity{}, malformed(int64(len(data)), "too short: a log has at least %d bytes", headerBytes+trailerBytes)
	case le.Uint16(data[4:]) != version:
		return Identity{}, malformed(4, "unsupported version %d; this release reads version %d", le.Uint16(data[4:]), version)
	case le.Uint16(data[6:]) != 0:
		return Identity{}, malformed(6, "the reserved field is %d, not 0", le.Uint16(data[6:]))
	}
	return Identity{
		Seed:        le.Uint64(data[8:]),
		TickRateHz:  le.Uint32(data[16:]),
		SchemaHash:  le.Uint64(data[20:]),
		MathBackend: le.Uint32(data[28:]),
		ConfigHash:  le.Uint64(data[32:]),
	}, nil
}

// split is a bufio.SplitFunc for what follows the header. Its tokens are the frames' input.
func (c *cursor) split(data []byte, atEOF bool) (advance int, input []byte, err error) {
	if len(data) <= trailerBytes && !atEOF {
		return 0, nil, nil // a trailer is known only once the end is
	}
	if len(data) < frameHeaderBytes || le.Uint64(data) != c.frames+1 || c.isChecksum(data) {
		return 0, nil, c.passTrailer(data)
	}
	size := le.Uint32(data[8:])
	if size > MaxFrameBytes {
		return 0, nil, malformed(c.offset+8, "frame %d has %d bytes of input, above the limit of %d", c.frames+1, size, MaxFrameBytes)
	}
	end := frameHeaderBytes + int(size)
	if len(data) < end {
		if atEOF {
			err = malformed(c.offset+8, "%w: the %d bytes of frame %d run past its end", ErrUnfinished, size, c.frames+1)
		}
		return 0, nil, err
	}
	input = data[frameHeaderBytes:end:end]
	c.passFrame(input)
	return end, input, nil
}

// isChecksum tells a trailer whose count is one too high from the start of a frame.
func (c *cursor) isChecksum(rest []byte) bool {
	return len(rest) == trailerBytes && le.Uint64(rest[8:]) == c.checksum
}

func (c *cursor) passFrame(input []byte) {
	c.frames++
	c.offset += frameHeaderBytes + int64(len(input))
	header := fnvInteger(fnvInteger(c.checksum, c.frames, 8), uint64(len(input)), 4)
	c.checksum = fnv(header, input)
}

// passTrailer accepts rest, which does not start with the next frame, only if it is the trailer.
func (c *cursor) passTrailer(rest []byte) error {
	if len(rest) < trailerBytes {
		return malformed(c.offset, "%w: it has no trailer after frame %d", ErrUnfinished, c.frames)
	}
	count, checksum := le.Uint64(rest), le.Uint64(rest[8:])
	switch last := len(rest) == trailerBytes; {
	case last && count != c.frames:
		return malformed(c.offset, "wrong frame count: the trailer says %d, the log has %d", count, c.frames)
	case last && checksum != c.checksum:
		return malformed(c.offset+8, "wrong file hash: the trailer says %016x, the bytes give %016x", checksum, c.checksum)
	case last:
		return nil
	case count == c.frames && checksum == c.checksum:
		return malformed(c.offset+trailerBytes, "bytes after the trailer")
	}
	return malformed(c.offset, "tick out of sequence: got %d, want %d", count, c.frames+1)
}

func (c *cursor) appendFrame(dst, input []byte) ([]byte, error) {
	if len(input) > MaxFrameBytes {
		return dst, fmt.Errorf("%w: tick %d has %d bytes of input, above the limit of %d", engine.ErrInvalidArgument, c.frames+1, len(input), MaxFrameBytes)
	}
	c.passFrame(input)
	return append(le.AppendUint32(le.AppendUint64(dst, c.frames), uint32(len(input))), input...), nil
}

func (c *cursor) appendTrailer(dst []byte) []byte {
	c.offset += trailerBytes
	return le.AppendUint64(le.AppendUint64(dst, c.frames), c.checksum)
}

func malformed(offset int64, format string, args ...any) error {
	return fmt.Errorf("%w: offset %d: %w", engine.ErrMalformedInput, offset, fmt.Errorf(format, args...))
}

const (
	fnvOffset = 0xcbf29ce484222325
	fnvPrime  = 0x100000001b3
)

// fnvPowers[n] hashes a byte and the n-1 zeros after it in one multiplication.
var fnvPowers = func() (powers [9]uint64) {
	powers[0] = 1
	for n := 1; n < len(powers); n++ {
		powers[n] = powers[n-1] * fnvPrime
	}
	return powers
}()

func fnv(hash uint64, data []byte) uint64 {
	for _, b := range data {
		hash = (hash ^ uint64(b)) * fnvPrime
	}
	return hash
}

// fnvInteger hashes a little-endian integer of size bytes. Most bytes of a frame header are zero.
func fnvInteger(hash, value uint64, size int) uint64 {
	for ; value > 0xff; value >>= 8 {
		hash = (hash ^ value&0xff) * fnvPrime
		size--
	}
	return (hash ^ value) * fnvPowers[size]
}
