package protocol

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sametick/sametick/internal/dump"
	"github.com/sametick/sametick/internal/textfile"
)

const maxFailureBytes = 64 << 10

// ErrSilent reports that the program wrote nothing to the folder: it does not
// use the protocol, or never reached its first tick.
var ErrSilent = errors.New("the program reported no state")

// OpenStream returns the "<tick> <hash>" lines that a program wrote to folder.
// It fails with the program's own reason if it reported one.
func OpenStream(folder string) (io.ReadCloser, error) {
	reason, err := textfile.Read(filepath.Join(folder, failureFile), maxFailureBytes)
	if err == nil {
		return nil, fmt.Errorf("the program could not report its state: %s", reason)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}

	file, err := os.Open(filepath.Join(folder, streamFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrSilent
	} else if err != nil {
		return nil, err
	}
	first := make([]byte, len(streamVersion))
	if n, _ := io.ReadFull(file, first); string(first[:n]) != streamVersion {
		file.Close()
		return nil, fmt.Errorf("the stream starts with %q, want %q; if the program's version is newer, upgrade detcheck", first[:n], streamVersion)
	}
	return file, nil
}

// Divergence is the first checkpoint at which two runs differ.
type Divergence struct {
	dump.Mark
	dump.Differences
}

// CompareDumps walks the dumps in two folders side by side and returns the first
// checkpoint that differs, with at most limit items. It returns nil if all the
// checkpoints that both runs reached agree.
func CompareDumps(folderA, folderB string, limit int) (*Divergence, error) {
	var readers [2]*dump.Reader
	for i, folder := range []string{folderA, folderB} {
		file, err := os.Open(filepath.Join(folder, dumpFile))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() == 0 {
			return nil, nil // the run never reached the ticks asked for
		}
		if readers[i], err = dump.NewReader(file); err != nil {
			return nil, err
		}
	}
	for {
		a, errA := readers[0].Next()
		b, errB := readers[1].Next()
		if errors.Is(errA, io.EOF) || errors.Is(errB, io.EOF) {
			return nil, nil
		} else if err := errors.Join(errA, errB); err != nil {
			return nil, err
		}
		if a.Tick != b.Tick || a.Label != b.Label { // not Index: one run may have started from a snapshot
			return nil, fmt.Errorf("the runs are out of step: one is at tick %d %q, the other at tick %d %q", a.Tick, a.Label, b.Tick, b.Label)
		}
		if found := dump.Diff(slices.Values(a.Records), slices.Values(b.Records), limit); found.Total > 0 {
			return &Divergence{a.Mark, found}, nil
		}
	}
}
