package build

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sametick/sametick/detcheck/internal/cache"
	"github.com/sametick/sametick/internal/atomicfile"
)

var binaryCache = sync.OnceValue(func() string {
	folder := cache.Folder("bin")
	cache.Trim(folder)
	return folder
})

// reuse puts the last binary built under key at path, and returns a function that keeps the new one.
// The go command checks the build ID of the file it finds there, and links again unless it is current,
// so a stale or missing one costs only time. It checks nothing else, so no partial file may get there.
func reuse(key, path string) (keep func(content []byte)) {
	if binaryCache() == "" {
		return func([]byte) {}
	}
	kept := filepath.Join(binaryCache(), key)
	last, err := os.ReadFile(kept)
	if err == nil && os.WriteFile(path, last, 0o777) != nil {
		_ = os.Remove(path)
	}
	return func(content []byte) {
		if bytes.Equal(content, last) {
			_ = os.Chtimes(kept, time.Time{}, time.Now())
		} else {
			_ = atomicfile.Write(kept, content)
		}
	}
}
