package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/sametick/sametick/internal/textfile"
)

// MaxLineBytes bounds one line, so that a stream is read in constant memory.
const MaxLineBytes = 1 << 20

// ErrLineTooLong reports a line past MaxLineBytes.
var ErrLineTooLong = fmt.Errorf("line is longer than %d bytes", MaxLineBytes)

// Scanner reads the lines of a stream or baseline as people save them: a
// byte-order mark, CRLF, a missing final newline and blank last lines make no difference.
type Scanner struct {
	lines  *bufio.Scanner
	text   string
	number uint64
	ahead  uint64 // lines read but not returned: blank ones, then the one that lines holds
	err    error
}

// NewScanner returns a Scanner of r.
func NewScanner(r io.Reader) *Scanner {
	text, err := textfile.NewReader(r)
	if err != nil {
		return &Scanner{err: err}
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, MaxLineBytes+len("\r\n"))
	return &Scanner{lines: lines}
}

// Scan advances to the next line. It returns false at the end, or on an error.
func (s *Scanner) Scan() bool {
	if s.err != nil || s.ahead == 0 && !s.readAhead() {
		return false
	}
	s.number++
	s.ahead--
	s.text = ""
	if s.ahead == 0 {
		s.text = string(s.held())
	}
	return true
}

// held drops every CR at the end of the line: converting CRLF text to CRLF again doubles them.
func (s *Scanner) held() []byte { return bytes.TrimRight(s.lines.Bytes(), "\r") }

// readAhead finds the next line that is not blank, since blank ones count only if one follows.
func (s *Scanner) readAhead() bool {
	for s.lines.Scan() {
		s.ahead++
		if len(s.held()) > 0 {
			return true
		}
	}
	if s.err = s.lines.Err(); errors.Is(s.err, bufio.ErrTooLong) {
		s.err = fmt.Errorf("line %d: %w", s.number+s.ahead+1, ErrLineTooLong)
	}
	s.ahead = 0
	return false
}

// Text returns the current line without its line end.
func (s *Scanner) Text() string { return s.text }

// Line returns the number of the current line, counting from 1.
func (s *Scanner) Line() uint64 { return s.number }

// Err returns the error that ended the scan, if any.
func (s *Scanner) Err() error { return s.err }
