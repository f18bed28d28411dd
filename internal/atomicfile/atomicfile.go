// Package atomicfile replaces a file so that a crash or a full disk at any
// moment leaves the old content whole or the new content whole.
package atomicfile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// File is a temporary file that takes its final name on Commit.
type File struct {
	*os.File
	path string
	done bool
}

// Create starts a replacement for path under a name that no other writer shares.
func Create(path string) (*File, error) {
	return CreateVia(path, fmt.Sprintf("%s.%010x.tmp", path, rand.Uint64()>>24))
}

// CreateVia is Create with a chosen temporary name, for content that is worth
// finding after a crash. The name must be in the same folder as path.
func CreateVia(path, temporary string) (*File, error) {
	file, err := os.Create(temporary)
	if err != nil {
		return nil, err
	}
	return &File{File: file, path: path}, nil
}

// Commit syncs the content and renames it into place. On failure the old file
// is untouched and the temporary one is gone.
func (f *File) Commit() error {
	defer f.Abort()
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), f.path); err != nil {
		return err
	}
	f.done = true

	// Not every system can sync a folder, and either name holds a whole file.
	if folder, err := os.Open(filepath.Dir(f.path)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

// Abort deletes the temporary file. After Commit it does nothing, so it can be deferred.
func (f *File) Abort() {
	if !f.done {
		f.done = true
		_ = f.Close()
		_ = os.Remove(f.Name())
	}
}

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Abort()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Commit()
}
