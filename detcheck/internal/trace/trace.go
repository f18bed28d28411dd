// Package trace reduces a program's output to the part that is compared, and compares two of them.
// Both work on files, in constant memory.
package trace

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/sametick/sametick/internal/stream"
)

// Trace is a file of lines in canonical form. Two traces agree exactly when their digests do.
type Trace struct {
	Path string `json:"-"`
	// Digest is the file's SHA-256.
	Digest string `json:"sha256"`
	Length uint64 `json:"length"`
	// ByLine says that the output had no hashes, so the trace is all its lines.
	ByLine bool `json:"by_line,omitempty"`
	// Ignored counts the lines of output that are not in the trace, and FirstIgnored numbers the first.
	Ignored      uint64 `json:"ignored,omitempty"`
	FirstIgnored uint64 `json:"-"`
}

// FromOutput writes to path the "<tick> <hash>" lines of output or, if it has none, all its lines.
func FromOutput(output io.ReadSeeker, path string) (Trace, error) {
	hashed := false
	for lines := stream.NewScanner(output); !hashed && lines.Scan(); {
		entry, ok := parse(lines.Text())
		hashed = ok && looksLikeHash(entry.Hash)
	}
	if _, err := output.Seek(0, io.SeekStart); err != nil {
		return Trace{}, err
	}
	return write(output, Trace{Path: path, ByLine: !hashed})
}

// FromHashes writes to path the "<tick> <hash>" lines of a stream.
func FromHashes(hashes io.Reader, path string) (Trace, error) {
	return write(hashes, Trace{Path: path})
}

// looksLikeHash keeps a stray line such as "3 5" from hiding all of a program's other output.
func looksLikeHash(hash string) bool {
	return len(hash) >= 16 || len(hash) >= 8 && (hash[0] == '0' || strings.ContainsAny(hash, "abcdef"))
}

// parse also takes padding and a signed hash. Otherwise only some lines
// of such a stream would count, and the rest would be ignored.
func parse(line string) (stream.Entry, bool) {
	line = strings.ToLower(line)
	if entry, ok := stream.Parse(line); ok {
		return entry, true
	}
	fields := strings.Fields(line)
	if len(fields) != 2 {
		return stream.Entry{}, false
	}
	entry, ok := stream.Parse(fields[0] + " " + strings.TrimPrefix(fields[1], "-"))
	entry.Hash = fields[1]
	return entry, ok
}

func write(from io.Reader, t Trace) (Trace, error) {
	file, err := os.Create(t.Path)
	if err != nil {
		return Trace{}, err
	}
	digest := sha256.New()
	out := bufio.NewWriter(io.MultiWriter(file, digest))
	lines := stream.NewScanner(from)
	for lines.Scan() {
		line := strings.TrimRight(lines.Text(), "\r")
		if !t.ByLine {
			entry, ok := parse(line)
			if !ok {
				if strings.TrimSpace(line) != "" {
					if t.Ignored++; t.Ignored == 1 {
						t.FirstIgnored = lines.Line()
					}
				}
				continue
			}
			line = entry.String()
		}
		t.Length++
		_, _ = out.WriteString(line) // Flush reports the error
		_ = out.WriteByte('\n')
	}
	if err := errors.Join(lines.Err(), out.Flush(), file.Close()); err != nil {
		return Trace{}, err
	}
	t.Digest = hex.EncodeToString(digest.Sum(nil))
	return t, nil
}
