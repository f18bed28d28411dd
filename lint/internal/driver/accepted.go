package driver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/internal/textfile"
)

const maxAcceptedBytes = 64 << 20

// An acceptedFile lists the findings that a codebase has chosen to live with.
type acceptedFile struct {
	Version  int           `json:"version"`
	Findings []fingerprint `json:"findings"`
}

// A fingerprint identifies a finding without its line number or wording, which both change.
type fingerprint struct {
	File string      `json:"file"` // relative to the accepted file
	Rule hazard.Rule `json:"rule"`
	Code string      `json:"code"` // the line, with its spacing made uniform
}

func readAccepted(path string) ([]fingerprint, error) {
	data, err := textfile.Read(path, maxAcceptedBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; create it with -update", err)
	}
	if err != nil {
		return nil, err
	}
	var file acceptedFile
	if err := json.Unmarshal(data, &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			path = fmt.Sprint(path, ":", 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if file.Version != 1 {
		return nil, fmt.Errorf("%s: version is %d, and this detlint reads accepted findings of version 1", path, file.Version)
	}
	for i, f := range file.Findings {
		if f.File == "" || f.Rule == "" || f.Code == "" {
			return nil, fmt.Errorf("%s: finding %d needs a file, a rule and code", path, i+1)
		}
	}
	return file.Findings, nil
}

func writeAccepted(path string, findings []finding) error {
	prints, err := fingerprints(path, findings)
	if err != nil {
		return err
	}
	return writeFile(path, func(w io.Writer) error { return writeJSON(w, acceptedFile{1, prints}) })
}

func fingerprints(acceptedPath string, findings []finding) ([]fingerprint, error) {
	dir, err := filepath.Abs(filepath.Dir(acceptedPath))
	if err != nil {
		return nil, err
	}
	prints := []fingerprint{}
	var lines []string
	for i, f := range findings {
		if i == 0 || f.File != findings[i-1].File {
			source, _ := os.ReadFile(f.File) // a line directive may name a file that is gone
			lines = strings.Split(string(source), "\n")
		}
		file, _ := filepath.Abs(f.File)
		if file, err = filepath.Rel(dir, file); err != nil {
			return nil, err
		}
		code := fmt.Sprint("line ", f.Line)
		if f.Line <= len(lines) && strings.TrimSpace(lines[f.Line-1]) != "" {
			code = strings.Join(strings.Fields(lines[f.Line-1]), " ")
		}
		prints = append(prints, fingerprint{filepath.ToSlash(file), f.Rule, code})
	}
	return prints, nil
}

// accept moves the findings that the file lists out of the way. Each entry
// covers one finding. It returns how many entries covered none.
func (r *report) accept(path string) (unused int, err error) {
	listed, err := readAccepted(path)
	if err != nil {
		return 0, err
	}
	prints, err := fingerprints(path, r.Findings)
	if err != nil {
		return 0, err
	}
	remaining := map[fingerprint]int{}
	for _, f := range listed {
		remaining[f]++
	}
	all := slices.Clone(r.Findings)
	r.Findings = r.Findings[:0]
	for i, f := range all {
		if remaining[prints[i]] > 0 {
			remaining[prints[i]]--
			r.Accepted = append(r.Accepted, f)
		} else {
			r.Findings = append(r.Findings, f)
		}
	}
	return len(listed) - len(r.Accepted), nil
}
