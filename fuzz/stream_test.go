package fuzz

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/stream"
)

// FuzzBaseline holds the streaming reader to a plain split of the whole file.
func FuzzBaseline(f *testing.F) {
	addCorpus(f, "baseline")
	f.Fuzz(func(t *testing.T, data []byte) {
		var got []string
		var scanner *stream.Scanner
		allocatesAtMost(t, 1<<20+128*len(data), func() {
			for scanner = stream.NewScanner(bytes.NewReader(data)); scanner.Scan(); {
				got = append(got, scanner.Text())
			}
		})
		if scanner.Err() != nil {
			return
		}

		var want []string
		for line := range strings.Lines(strings.TrimLeft(string(data), "\ufeff")) {
			want = append(want, strings.TrimRight(line, "\r\n"))
		}
		for len(want) > 0 && want[len(want)-1] == "" {
			want = want[:len(want)-1]
		}
		if !slices.Equal(got, want) {
			t.Fatalf("lines = %q, want %q", got, want)
		}
		for _, line := range got {
			if entry, ok := stream.Parse(line); ok {
				if again, _ := stream.Parse(entry.String()); again != entry {
					t.Fatalf("%q reads as %v, which reads back as %v", line, entry, again)
				}
			}
		}
	})
}
