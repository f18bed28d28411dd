package driver

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sametick/sametick/internal/atomicfile"
	"github.com/sametick/sametick/lint/internal/check"
)

// fix applies the findings' edits and returns how many findings it repaired.
// A fix that overlaps another is left for the next round.
func fix(findings []finding) (repaired int, err error) {
	byFile := map[string][]check.Edit{}
	for _, f := range findings {
		chosen := byFile[f.File]
		clashes := func(e check.Edit) bool {
			return slices.ContainsFunc(chosen, func(other check.Edit) bool {
				return e != other && e.Start < other.End && other.Start < e.End || e == other && !isImport(e)
			})
		}
		if f.Fixable && !slices.ContainsFunc(f.edits, clashes) {
			byFile[f.File] = append(chosen, slices.DeleteFunc(slices.Clone(f.edits), func(e check.Edit) bool { return slices.Contains(chosen, e) })...)
			repaired++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		if err := rewrite(name, byFile[name]); err != nil {
			return 0, fmt.Errorf("fixing %s: %w", name, err)
		}
	}
	return repaired, nil
}

// isImport tells the edits that several fixes can share: only they start a new line.
func isImport(e check.Edit) bool { return e.Start == e.End && e.Text[0] == '\n' }

func rewrite(name string, edits []check.Edit) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	if info, err := os.Stat(name); err == nil && info.Mode()&0o200 == 0 {
		return os.ErrPermission // as in the module cache
	}
	source, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	slices.SortStableFunc(edits, func(a, b check.Edit) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	var edited []byte
	done := 0
	for _, e := range edits {
		edited, done = append(append(edited, source[done:e.Start]...), e.Text...), e.End
	}
	edited, err = format.Source(append(edited, source[done:]...))
	if err != nil {
		return err
	}
	if bytes.Contains(source, []byte("\r\n")) {
		edited = bytes.ReplaceAll(edited, []byte("\n"), []byte("\r\n"))
	}
	return atomicfile.Write(name, edited)
}
