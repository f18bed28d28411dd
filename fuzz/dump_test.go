package fuzz

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sametick/sametick/internal/dump"
)

// FuzzDump checks that an accepted dump is written back to the same checkpoints.
func FuzzDump(f *testing.F) {
	addCorpus(f, "dump")
	f.Fuzz(func(t *testing.T, data []byte) {
		var points []dump.Checkpoint
		var err error
		allocatesAtMost(t, 2<<20+128*len(data), func() { points, err = readDump(data) })
		if err != nil || len(points) == 0 {
			return
		}

		var written bytes.Buffer
		writer := dump.NewWriter(&written)
		for _, point := range points {
			records := slices.Values(point.Records)
			if err := writer.Write(point.Mark, records); err != nil {
				t.Fatal(err)
			}
			if found := dump.Diff(records, records, 1); found.Total != 0 {
				t.Fatalf("a checkpoint differs from itself: %v", found)
			}
		}
		again, err := readDump(written.Bytes())
		if diff := cmp.Diff(points, again); err != nil || diff != "" {
			t.Fatalf("reading it back: %v\n%s", err, diff)
		}
	})
}

func readDump(data []byte) ([]dump.Checkpoint, error) {
	reader, err := dump.NewReader(bytes.NewReader(data))
	var points []dump.Checkpoint
	for err == nil {
		var point dump.Checkpoint
		if point, err = reader.Next(); errors.Is(err, io.EOF) {
			return points, nil
		}
		points = append(points, point)
	}
	return nil, err
}
