package replay_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/replay"
)

// smoke is the identity of Laige's smoke config on its built-in world.
var smoke = replay.Identity{Seed: 42, TickRateHz: 60, SchemaHash: 0xdddd09da84419311, ConfigHash: 0x35d132b01f3208d2}

func encode(t testing.TB, frames ...[]byte) []byte {
	t.Helper()
	log := replay.Log{Identity: smoke}
	for _, input := range frames {
		check(t, log.Append(input))
	}
	return log.Encode()
}

func framesOf(log *replay.Log) (frames [][]byte) {
	for _, input := range log.Frames() {
		frames = append(frames, input)
	}
	return frames
}

// stream is Parse by way of a Reader. It also returns the frames before an error.
func stream(r io.Reader) ([][]byte, error) {
	reader, err := replay.NewReader(r)
	if err != nil {
		return nil, err
	}
	var frames [][]byte
	for reader.Next() {
		frames = append(frames, slices.Clone(reader.Input()))
	}
	return frames, reader.Err()
}

// refusal checks that Parse and Reader refuse data in the same words, and returns them.
func refusal(t *testing.T, data []byte) string {
	t.Helper()
	_, whole := replay.Parse(data)
	_, streamed := stream(iotest.OneByteReader(bytes.NewReader(data)))
	if !errors.Is(whole, engine.ErrMalformedInput) || fmt.Sprint(streamed) != whole.Error() {
		t.Fatalf("%x:\nParse:  %v\nReader: %v", data, whole, streamed)
	}
	return whole.Error()
}

func TestKnownLogs(t *testing.T) {
	const oneTick = "4c475250010000002a000000000000003c00000011934184da09dddd00000000d208321fb032d135" +
		"010000000000000000000000" + "0100000000000000d78ae4143b73cb73"
	if got := hex.EncodeToString(encode(t, nil)); got != oneTick {
		t.Errorf("one tick is\n%s, want\n%s", got, oneTick)
	}
	for _, known := range []struct {
		frames [][]byte
		size   int
		hash   uint64
	}{
		{make([][]byte, 32), 440, 0x58434d7a16ab6966},
		{[][]byte{{1, 2, 3}, {}}, 83, 0x3f03c5e64511efee},
	} {
		data := encode(t, known.frames...)
		if hash := binary.LittleEndian.Uint64(data[len(data)-8:]); len(data) != known.size || hash != known.hash {
			t.Errorf("got %d bytes with hash %x, want %d with %x", len(data), hash, known.size, known.hash)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	for _, frames := range [][][]byte{
		nil,
		{{1, 2, 3, 4}}, // as long as a trailer
		{nil, bytes.Repeat([]byte{7}, replay.MaxFrameBytes), {9}},
		make([][]byte, 70_000),
	} {
		data := encode(t, frames...)
		plain := fnv.New64a()
		plain.Write(data[:len(data)-16])
		if binary.LittleEndian.Uint64(data[len(data)-8:]) != plain.Sum64() {
			t.Errorf("%d frames: the checksum is not FNV-1a", len(frames))
		}
		log, err := replay.Parse(data)
		if err != nil || log.Identity != smoke || log.Ticks() != uint64(len(frames)) || !slices.EqualFunc(framesOf(log), frames, bytes.Equal) {
			t.Errorf("%d frames: Parse gave another log (%v)", len(frames), err)
		}
		if got, err := stream(bytes.NewReader(data)); err != nil || !slices.EqualFunc(got, frames, bytes.Equal) {
			t.Errorf("%d frames: Reader gave another log (%v)", len(frames), err)
		}
	}
}

func TestAppendLeavesParsedBytesAlone(t *testing.T) {
	data := encode(t, []byte("a"))
	log, err := replay.Parse(data)
	check(t, err)
	if err := log.Append(make([]byte, replay.MaxFrameBytes+1)); !errors.Is(err, engine.ErrInvalidArgument) {
		t.Errorf("a frame above the limit: %v", err)
	}
	check(t, log.Append([]byte("b")))
	if !bytes.Equal(data, encode(t, []byte("a"))) || !bytes.Equal(log.Encode(), encode(t, []byte("a"), []byte("b"))) {
		t.Errorf("parsed %x, and encoded %x", data, log.Encode())
	}
}

func TestMalformed(t *testing.T) {
	good := encode(t, []byte{1, 2, 3}, nil) // frames at 40 and 55, trailer at 67
	with := func(offset int, b byte) []byte {
		data := slices.Clone(good)
		data[offset] = b
		return data
	}
	for want, data := range map[string][]byte{
		"offset 0: too short":                                   nil,
		"offset 39: too short":                                  good[:39],
		"offset 0: wrong magic":                                 with(3, 'Q'),
		"offset 4: unsupported version 2":                       with(4, 2),
		"offset 6: the reserved field is 256":                   with(7, 1),
		"offset 55: tick out of sequence: got 3, want 2":        with(55, 3),
		"offset 48: frame 1 has 1048579 bytes":                  with(50, 0x10),
		"offset 48: the log is unfinished: the 99 bytes":        with(48, 99),
		"offset 40: the log is unfinished: it has no trailer":   good[:45],
		"offset 67: the log is unfinished: it has no trailer":   good[:len(good)-1],
		"offset 67: wrong frame count: the trailer says 3, the": with(67, 3),
		"offset 67: wrong frame count: the trailer says 1, the": with(67, 1),
		"offset 75: wrong file hash":                            with(53, 9),
		"offset 83: bytes after the trailer":                    append(slices.Clone(good), '\n'),
	} {
		if got := refusal(t, data); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryTruncationAndBitFlipIsRefused(t *testing.T) {
	for _, good := range [][]byte{encode(t), encode(t, nil, []byte("four"), nil, []byte("some longer input"), []byte("four"))} {
		for size := range good {
			refusal(t, good[:size])
		}
		for bit := range 8 * len(good) {
			data := slices.Clone(good)
			data[bit/8] ^= 1 << (bit % 8)
			refusal(t, data)
		}
	}
}

func TestUnfinishedLogYieldsItsWholeFrames(t *testing.T) {
	frames := [][]byte{nil, []byte("four"), []byte("the fatal input")}
	data := encode(t, frames...)
	ends := []int{52, 68, 95}
	for size := 40; size < len(data); size++ {
		whole, _ := slices.BinarySearch(ends, size+1)
		got, err := stream(bytes.NewReader(data[:size]))
		if !errors.Is(err, replay.ErrUnfinished) || !slices.EqualFunc(got, frames[:whole], bytes.Equal) {
			t.Errorf("%d bytes: got %q and %v, want %q", size, got, err, frames[:whole])
		}
	}
}

func TestReadErrorIsNotCalledMalformed(t *testing.T) {
	data := encode(t, nil, nil)
	for _, size := range []int{10, 60, len(data)} {
		_, err := stream(io.MultiReader(bytes.NewReader(data[:size]), iotest.ErrReader(io.ErrClosedPipe)))
		if !errors.Is(err, engine.ErrIO) || !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("after %d bytes: %v", size, err)
		}
	}
}

func TestReadFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.lgrp")
	if err := os.WriteFile(path, encode(t, nil), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		path  string
		limit int64
		want  error
	}{
		{path, 0, nil},
		{path, 68, nil},
		{path, 67, engine.ErrMalformedInput},
		{"", 0, engine.ErrMalformedInput},
		{path + ".missing", 0, engine.ErrIO},
		{folder, 0, engine.ErrIO},
	} {
		if _, err := replay.ReadFile(test.path, test.limit); !errors.Is(err, test.want) {
			t.Errorf("ReadFile(%q, %d): got %v, want %v", test.path, test.limit, err, test.want)
		}
	}
}

func TestReaderMemoryIsFlat(t *testing.T) {
	allocations := func(ticks int) float64 {
		data := encode(t, make([][]byte, ticks)...)
		return testing.AllocsPerRun(1, func() {
			reader, _ := replay.NewReader(bytes.NewReader(data))
			for reader.Next() {
			}
		})
	}
	if short, long := allocations(1000), allocations(100_000); long > short {
		t.Errorf("%v allocations for a short log, %v for a long one", short, long)
	}
}

// Ten minutes at 60 Hz, with a command in every fourth tick.
func BenchmarkTargetParseLog(b *testing.B) {
	frames := make([][]byte, 36_000)
	for i := 0; i < len(frames); i += 4 {
		frames[i] = bytes.Repeat([]byte{byte(i)}, 40)
	}
	data := encode(b, frames...)
	b.Run("baseline", func(b *testing.B) {
		for b.Loop() {
			hash := fnv.New64a()
			hash.Write(data)
			hash.Sum64()
		}
	})
	b.Run("sametick", func(b *testing.B) {
		for b.Loop() {
			if _, err := replay.Parse(data); err != nil {
				b.Fatal(err)
			}
		}
	})
}
