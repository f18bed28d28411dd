// Package textfile reads files that people save by hand or by a shell redirect.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

var (
	// ErrUTF16 reports text in the encoding that Windows PowerShell redirects to.
	ErrUTF16 = errors.New("the text is UTF-16, as a PowerShell redirect writes it; save it as UTF-8")
	// ErrTooLarge reports a file past the caller's limit.
	ErrTooLarge = errors.New("file is too large")
)

// NewReader returns r without the UTF-8 byte-order marks at its start, or ErrUTF16.
// A tool that takes the mark for text adds another when it saves.
func NewReader(r io.Reader) (io.Reader, error) {
	text := bufio.NewReader(r)
	for {
		head, err := text.Peek(3)
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
			return nil, ErrUTF16
		case string(head) != "\ufeff":
			return text, nil
		}
		_, _ = text.Discard(len(head)) // Peek has buffered them
	}
}

// Read returns the text of a file of at most limit bytes, as NewReader gives it.
// Every error names the path.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	data, err := ReadAll(file, limit)
	if errors.Is(err, ErrUTF16) || errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, err
}

// ReadAll is Read for a file that is already open.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	text, err := NewReader(r)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(text, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%w (the limit is %d bytes)", ErrTooLarge, limit)
	}
	return data, nil
}
