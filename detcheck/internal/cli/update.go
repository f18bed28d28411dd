package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/sametick/sametick/detcheck/internal/console"
	"github.com/sametick/sametick/detcheck/internal/folder"
	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/detcheck/internal/trace"
	"github.com/sametick/sametick/internal/atomicfile"
)

// updateBaselines writes the reference's streams over the baselines, if the whole run passed.
func updateBaselines(printer console.Printer, r *result.Result, results *folder.Folder) error {
	if r.Verdict != result.Same {
		r.Errors = append(r.Errors, "no baseline was updated, because not all cells agree")
		return nil
	}
	var written []string
	for entry, err := range results.Entries() {
		if err != nil {
			return err
		}
		if s := entry.Scenario; s.Baseline != "" {
			if err := writeBaseline(s.Path(s.Baseline), entry.Runs[0].Trace); err != nil {
				return fmt.Errorf("updating %s: %w", s.Baseline, err)
			}
			written = append(written, s.Baseline)
		}
	}
	if written == nil {
		r.Verdict, r.Errors = result.Error, append(r.Errors, "no baseline was updated: none is for these seeds")
	}
	printer.Updated(written)
	return nil
}

func writeBaseline(path string, stream trace.Trace) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // renaming would replace the link itself
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Abort()
	if err := stream.CopyTo(file); err != nil {
		return err
	}
	return file.Commit()
}
