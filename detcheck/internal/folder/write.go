package folder

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"

	"github.com/sametick/sametick/detcheck/internal/trace"
	"github.com/sametick/sametick/internal/atomicfile"
)

// Writer fills a result folder.
type Writer struct {
	path    string
	records *os.File
	digest  hash.Hash
}

// Create starts a result folder at path, which must be new, empty or an earlier result folder.
func Create(path string) (*Writer, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if entries, _ := os.ReadDir(path); len(entries) > 0 && (!holds(path, recordsFile) || !holds(path, streamsDir)) {
		return nil, fmt.Errorf("%s holds other files; name a new folder or an earlier result folder", path)
	}
	for _, name := range []string{manifestFile, streamsDir, EvidenceDir} {
		if err := os.RemoveAll(filepath.Join(path, name)); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(filepath.Join(path, streamsDir), 0o777); err != nil {
		return nil, err
	}
	records, err := os.Create(filepath.Join(path, recordsFile))
	return &Writer{path: path, records: records, digest: sha256.New()}, err
}

func holds(path, name string) bool {
	_, err := os.Stat(filepath.Join(path, name))
	return err == nil
}

// Store copies a stream into the folder, unless an equal one is there. It is safe for concurrent use.
func (w *Writer) Store(t trace.Trace) error {
	if t.Digest == "" {
		return nil
	}
	stored, err := os.OpenFile(filepath.Join(w.path, streamsDir, t.Digest), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(t.CopyTo(stored), stored.Close())
}

// Append adds the next batch's record. Its streams must have been stored.
func (w *Writer) Append(record Record) error {
	return json.NewEncoder(io.MultiWriter(w.records, w.digest)).Encode(record)
}

// Finish makes the folder whole.
func (w *Writer) Finish(manifest Manifest) error {
	if err := w.records.Close(); err != nil {
		return err
	}
	manifest.Version, manifest.RecordsDigest = version, hex.EncodeToString(w.digest.Sum(nil))
	data, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(w.path, manifestFile), append(data, '\n'))
}

// Close releases a folder, finished or not.
func (w *Writer) Close() { _ = w.records.Close() }
