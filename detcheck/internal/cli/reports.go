package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sametick/sametick/detcheck/internal/result"
)

// A format is a kind of report, written to the file that its flag names.
type format struct {
	flag, usage string
	write       func(io.Writer, *result.Result) error
}

var formats = []format{
	{"json", "write the result as JSON to `file`", result.WriteJSON},
}

// reports is the files that were asked for, by flag.
type reports struct{ paths map[string]*string }

func (rs *reports) register(cmd *cobra.Command) {
	rs.paths = map[string]*string{}
	for _, f := range formats {
		rs.paths[f.flag] = cmd.Flags().String(f.flag, "", f.usage)
	}
}

func (rs *reports) write(r *result.Result) error {
	var failures []error
	for _, f := range formats {
		if path := *rs.paths[f.flag]; path != "" {
			if err := f.writeFile(path, r); err != nil {
				failures = append(failures, fmt.Errorf("--%s: %w", f.flag, err))
			}
		}
	}
	return errors.Join(failures...)
}

func (f format) writeFile(path string, r *result.Result) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(f.write(file, r), file.Close())
}
