package layout_test

import (
	"encoding/hex"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/engine/internal/layout"
	"github.com/zeebo/xxh3"
)

// roundTrip checks a value's bytes, alone and in a column long enough to span blocks.
func roundTrip[T any](t *testing.T, value T, shape, image string) {
	t.Helper()
	codec, err := layout.Variable[T]("T")
	if err != nil {
		t.Fatal(err)
	}
	if codec.Shape != shape {
		t.Errorf("%T has the shape %s, want %s", value, codec.Shape, shape)
	}
	one, _ := hex.DecodeString(strings.ReplaceAll(image, " ", ""))
	for _, count := range []int{1, 3, 5000} {
		values, want := slices.Repeat([]T{value}, count), slices.Repeat(one, count)
		dirty := slices.Repeat([]byte{0xff}, len(want))
		if got := codec.Append(dirty[:0], values); !slices.Equal(got, want) {
			t.Fatalf("%d of %T start %x, want %x", count, value, got[:min(len(got), len(one))], one)
		}
		if got := codec.Read(layout.NewReader(want), "T", count); !reflect.DeepEqual(got, values) {
			t.Errorf("%d of %T do not decode to themselves", count, value)
		}
		var measured, digested, expected layout.Writer
		measured.Reset(layout.Measure, nil)
		digested.Reset(layout.Digest, nil)
		codec.Write(&measured, values)
		codec.Write(&digested, values)
		expected.Uint64(xxh3.Hash(want))
		if measured.Size() != len(want) || !slices.Equal(digested.Bytes, expected.Bytes) {
			t.Errorf("%d of %T measure %d and digest to %x, want %d and %x", count, value, measured.Size(), digested.Bytes, len(want), expected.Bytes)
		}
	}
	for size := range len(one) {
		if _, err := codec.Check(one[:size], 1); err == nil {
			t.Errorf("%T cut to %d bytes is accepted", value, size)
		}
	}
}

type padded struct {
	A uint8
	B int64
	C bool
}

type scalar struct {
	raw int32 `canon:"q16.16"`
}

func TestImages(t *testing.T) {
	const paddedImage = "01 00000000000000 feffffffffffffff 01 00000000000000"
	roundTrip(t, int16(-2), "int16", "feff")
	roundTrip(t, struct{}{}, "{}", "00")
	roundTrip(t, [2]scalar{{1}, {2}}, "[2]q16.16", "01000000 02000000")
	roundTrip(t, padded{1, -2, true}, "{uint8,int64,bool}", paddedImage)
	roundTrip(t, [2]padded{{1, -2, true}, {1, -2, true}}, "[2]{uint8,int64,bool}", paddedImage+paddedImage)
	roundTrip(t, struct {
		A, B [3]uint32
		C    [3]uint8
	}{[3]uint32{1, 2, 3}, [3]uint32{4, 5, 6}, [3]uint8{7, 8, 9}}, "{[3]uint32,[3]uint32,[3]uint8}", "010000000200000003000000 040000000500000006000000 070809 00")
	roundTrip(t, struct {
		A [70]byte
		B uint32
	}{[70]byte{69: 1}, 2}, "{[70]uint8,uint32}", strings.Repeat("00", 69)+"01 0000 02000000")
	roundTrip(t, struct {
		_ [0]func()
		A uint8
		_ [2]byte
		B uint8
	}{A: 1, B: 2}, "{uint8,_[2]uint8,uint8}", "01 0000 02")
	roundTrip(t, struct {
		Name  string
		Rows  [][]uint16
		Flag  bool
		Pairs [2]string
	}{"é", [][]uint16{{1}, nil}, true, [2]string{"", "a"}}, "{string,[][]uint16,bool,[2]string}",
		"02000000c3a9 02000000 010000000100 00000000 01 00000000 0100000061")
}

func TestTaggedFieldsTakeNoRoom(t *testing.T) {
	type view struct {
		Label string `det:"-"`
	}
	roundTrip(t, struct {
		Trace []float64 `det:"observation"`
		A     uint8
		Cache int64 `det:"derived"`
		View  view
		B     uint8
	}{A: 1, B: 2}, "{uint8,uint8}", "0102")
}

func TestCheckRefusesWhatAppendNeverWrites(t *testing.T) {
	codec, _ := layout.Variable[[][1]padded]("T")
	good := codec.Append(nil, [][][1]padded{{{}, {}}})
	for offset, want := range map[int]string{3: "cut short", 4 + 24 + 1: "padding", 4 + 24 + 16: "bool", 4 + 47: "padding"} {
		bad := slices.Clone(good)
		bad[offset] = 0x80
		if _, err := codec.Check(bad, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("byte %d: got %v, want an error about %q", offset, err, want)
		}
	}
}

func TestReloadSparesTheCallersSlices(t *testing.T) {
	codec, _ := layout.Variable[[][]int32]("T")
	want := [][][]int32{{{1, 2}, {3}}}
	image := codec.Append(nil, want)
	constant := []int32{7, 7, 7}
	value := [][][]int32{{constant, constant}}
	for range 5 {
		codec.Reload(value, image)
		if !reflect.DeepEqual(value, want) || !slices.Equal(constant, []int32{7, 7, 7}) {
			t.Fatalf("got %v and %v", value, constant)
		}
		if value[0][0] = append(value[0][0], 9); value[0][1][0] != 3 {
			t.Fatal("appending to one slice overwrote the next")
		}
	}
	if n := testing.AllocsPerRun(10, func() { codec.Reload(value, image) }); n > 0 {
		t.Errorf("Reload allocates %v times", n)
	}
}
