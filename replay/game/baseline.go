package game

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/internal/stream"
)

// baseline holds a run against a stored hash stream, line by line, in constant memory.
type baseline struct {
	file  *os.File
	lines *stream.Scanner
	line  string
	// start is the run's first tick, and first the baseline's, which may be earlier.
	start, first uint64
	count        uint64

	malformed error
	// The two lines at the first hash that differs.
	want, got string
}

func openBaseline(path string, start uint64) (*baseline, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", engine.ErrIO, err)
	}
	return &baseline{file: file, lines: stream.NewScanner(file), start: start, first: start}, nil
}

// next reads a line that is not blank, and returns false at the end.
func (b *baseline) next() bool {
	for b.line = ""; b.line == ""; b.line = strings.TrimRight(b.lines.Text(), " \t") {
		if !b.lines.Scan() {
			return false
		}
	}
	number, hash, _ := strings.Cut(b.line, " ")
	if tick, err := strconv.ParseUint(number, 10, 64); b.count == 0 && err == nil {
		b.first = min(tick, b.start)
	}
	wellFormed := number == strconv.FormatUint(b.first+b.count, 10) && len(hash) == 16 && strings.Trim(hash, "0123456789abcdef") == ""
	if !wellFormed && b.malformed == nil {
		b.malformed = malformedLine(b.count, b.line)
	}
	b.count++
	return true
}

func malformedLine(index uint64, line string) error {
	quoted := strconv.Quote(line[:min(len(line), 64)])
	return fmt.Errorf("malformed baseline line %d: '%s' (the contract is '<tick> <hash>': the line index, one space, 16 lowercase hex digits)",
		index, quoted[1:len(quoted)-1])
}

// compare takes the run's next line, with its newline.
func (b *baseline) compare(tick uint64, line []byte) {
	for b.first+b.count <= tick {
		if !b.next() {
			return
		}
	}
	if line = line[:len(line)-1]; b.want == "" && b.malformed == nil && b.line != string(line) {
		b.want, b.got = b.line, string(line)
	}
}

// drain reads the rest of the file, and reports what kept it from that.
func (b *baseline) drain() error {
	for b.next() {
	}
	err := b.lines.Err()
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return fmt.Errorf("%w: %w", engine.ErrIO, err)
	} else if err != nil {
		return fmt.Errorf("%w: %w (in %s)", engine.ErrMalformedInput, err, b.file.Name())
	}
	return nil
}

// finish reads the rest of the file, and reports what is wrong with it.
func (b *baseline) finish() error {
	err := b.drain()
	if err == nil && b.count == 0 {
		return malformedLine(0, "")
	}
	return cmp.Or(err, b.malformed)
}

// validate reads the whole file before any tick, and goes back to its start. A pipe cannot go back, so it waits for finish.
func (b *baseline) validate() error {
	if info, err := b.file.Stat(); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil
	}
	if err := b.finish(); err != nil {
		return err
	}
	_, err := b.file.Seek(0, io.SeekStart)
	b.lines, b.count = stream.NewScanner(b.file), 0
	return err
}

// hashMismatch describes the first hash that differs, if one does. The subject is "run" or "replay".
func (b *baseline) hashMismatch(subject string) string {
	if b.want == "" {
		return ""
	}
	tick, _, _ := strings.Cut(b.got, " ")
	return fmt.Sprintf("hash mismatch at tick %s (first divergence)\n  baseline: %s\n  %-9s %s", tick, b.want, subject+":", b.got)
}

// lengthMismatch describes a drained baseline that does not end at the run's last tick.
func (b *baseline) lengthMismatch(subject string, last uint64) string {
	produced := last + 1 - b.first
	if b.count == produced {
		return ""
	}
	return fmt.Sprintf("baseline stream length mismatch: the baseline has %d lines, the %s produces %d (first missing/extra at tick %d)",
		b.count, subject, produced, b.first+min(b.count, produced))
}
