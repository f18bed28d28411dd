package fuzz

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// addCorpus seeds a target with every file in AREA/corpus.
func addCorpus(f *testing.F, area string) {
	f.Helper()
	paths, err := filepath.Glob(filepath.Join(area, "corpus", "*"))
	if err != nil || len(paths) == 0 {
		f.Fatalf("no seeds in %s/corpus", area)
	}
	for _, path := range paths {
		seed, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
}

// allocatesAtMost fails the test if read allocates more than limit bytes.
func allocatesAtMost(t *testing.T, limit int, read func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	read()
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(limit) {
		t.Fatalf("allocated %d bytes, want at most %d", used, limit)
	}
}
