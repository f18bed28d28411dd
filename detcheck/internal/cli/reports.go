package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sametick/sametick/detcheck/internal/report"
	"github.com/sametick/sametick/detcheck/internal/result"
)

// A format is a kind of report, written to the file that its flag names.
type format struct {
	flag, usage string
	write       func(io.Writer, *result.Result) error
}

var formats = []format{
	{"json", "write the result as JSON to `file`", result.WriteJSON},
	{"junit", "write the result as JUnit XML to `file`", report.JUnit},
	{"sarif", "write the causes as SARIF to `file`", report.SARIF},
	{"html", "write the result as a self-contained page to `file`", report.HTML},
}

// reports is the files that were asked for, by flag.
type reports struct {
	paths  map[string]*string
	github bool
}

func (rs *reports) register(cmd *cobra.Command) {
	rs.paths = map[string]*string{}
	for _, f := range formats {
		rs.paths[f.flag] = cmd.Flags().String(f.flag, "", f.usage)
	}
	cmd.Flags().BoolVar(&rs.github, "github", false, "print GitHub Actions annotations, and add to the step summary")
}

func (rs *reports) wantFiles() bool {
	return slices.ContainsFunc(formats, func(f format) bool { return *rs.paths[f.flag] != "" })
}

// spare drops each report that would replace an input, and returns an error that says so.
func (rs *reports) spare(in inputs) error {
	var refusals []error
	for _, f := range formats {
		if path := rs.paths[f.flag]; *path != "" {
			if role := in.roleOf(*path); role != "" {
				refusals = append(refusals, fmt.Errorf("--%s %s would overwrite %s; give the report another name", f.flag, *path, role))
				*path = ""
			}
		}
	}
	return errors.Join(refusals...)
}

// spareOtherText drops each report whose file holds something that does not begin as r would.
func (rs *reports) spareOtherText(r *result.Result) {
	for _, f := range formats {
		path := rs.paths[f.flag]
		if info, err := os.Stat(*path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !f.begins(*path, r) {
			*path = ""
		}
	}
}

func (f format) begins(path string, r *result.Result) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var head [28]byte // every report of a format has this much in common
	var text bytes.Buffer
	_, err = io.ReadFull(file, head[:])
	return err == nil && f.write(&text, r) == nil && bytes.HasPrefix(text.Bytes(), head[:])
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
	if rs.github {
		if err := errors.Join(report.Annotations(os.Stdout, r), addToStepSummary(r)); err != nil {
			failures = append(failures, fmt.Errorf("--github: %w", err))
		}
	}
	return errors.Join(failures...)
}

// addToStepSummary does nothing outside GitHub Actions, so that a step's command also works on a laptop.
func addToStepSummary(r *result.Result) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(report.StepSummary(file, r), file.Close())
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
