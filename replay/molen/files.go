package molen

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/textfile"
)

// A confinedDir is a folder on disk that neither ".." nor a link can leave.
type confinedDir string

func (d confinedDir) Open(name string) (fs.File, error) {
	return os.OpenInRoot(string(d), filepath.FromSlash(name))
}

func parseFile[T any](name string, parse func([]byte) (*T, error)) (*T, error) {
	data, err := textfile.Read(name, maxFileBytes)
	if err != nil {
		return nil, err
	}
	parsed, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return parsed, nil
}

func readText(folder fs.FS, name string) ([]byte, error) {
	file, err := folder.Open(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	var text []byte
	if err == nil {
		defer file.Close()
		text, err = cleanText(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

// cleanText reads a bounded amount of UTF-8, without its byte-order mark.
func cleanText(r io.Reader) ([]byte, error) {
	text, err := textfile.ReadAll(r, maxFileBytes)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) {
		// Decoding would replace the bytes, and so silently change the hashes.
		line := 1
		for piece := range bytes.Lines(text) {
			if !utf8.Valid(piece) {
				break
			}
			line++
		}
		return nil, fmt.Errorf("line %d: the text is not UTF-8; save it as UTF-8", line)
	}
	return text, nil
}
