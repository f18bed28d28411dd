package rewrite

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

//go:embed pin/*.go
var runtimeSource embed.FS

// Runtime returns the files of package pin by name.
func Runtime() map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(runtimeSource, "pin/*.go") // the pattern is valid and the files are in memory
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			files[path.Base(name)], _ = runtimeSource.ReadFile(name)
		}
	}
	return files
}

// Files returns, by the path of its original, each file that the sites change.
// They import package pin under runtimePath, and need at least the language of Go 1.21.
func Files(sites []*Site, runtimePath string) map[string][]byte {
	edits := map[*file][]edit{}
	for _, site := range slices.SortedFunc(slices.Values(sites), func(a, b *Site) int { return a.ID - b.ID }) {
		for f, list := range site.edits {
			edits[f] = append(edits[f], list...)
		}
	}
	files := map[string][]byte{}
	for f, list := range edits {
		if len(list) > 0 {
			imports := edit{start: f.header, end: f.header, before: fmt.Sprintf("; import %s %q", alias, runtimePath)}
			files[f.path] = apply(f.source, append(list, imports))
		}
	}
	return files
}

var constraint = regexp.MustCompile(`(?m)^//(go:build| \+build) `)

// Unconstrained returns a Go file that builds on every platform.
func Unconstrained(source []byte) []byte {
	return constraint.ReplaceAll(bytes.TrimPrefix(source, []byte("\ufeff")), []byte("// "))
}

var compileError = regexp.MustCompile(`(?m)^(.+\.go):(\d+)(?::\d+)?: `)

// Repair takes the compiler's complaints about rewritten files, and withdraws the edits most
// likely to be at fault: those on the line, or else the nearest before it. A site without
// its edits is only watched, or is gone. Repair reports whether it changed anything.
func Repair(sites []*Site, output string) bool {
	faulty := map[*Site][]*file{}
	for _, match := range compileError.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2])
		nearest, closest := map[*Site]*file{}, 0
		for _, site := range sites {
			for f, edits := range site.edits {
				if filepath.Base(f.path) != filepath.Base(match[1]) {
					continue
				}
				for _, e := range edits {
					start := f.lines.PositionFor(f.lines.Pos(e.start), false).Line
					if start > closest && start <= line {
						closest = start
						clear(nearest)
					}
					if start == closest {
						nearest[site] = f
					}
				}
			}
		}
		for site := range maps.Keys(nearest) {
			faulty[site] = append(faulty[site], nearest[site])
		}
	}
	for site, files := range faulty {
		for _, f := range files {
			site.edits[f] = site.fallback[f]
		}
		site.Watched = site.Watched || len(site.fallback[files[0]]) > 0
		site.fallback = nil
	}
	return len(faulty) > 0
}
