package build

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"

	"github.com/sametick/sametick/detcheck/internal/cache"
)

var binaryCache = sync.OnceValue(func() string {
	folder := cache.Folder("bin")
	cache.Trim(folder)
	return folder
})

// reuse puts the last binary built under key at path, and returns a function that keeps the new one.
// The go command checks the build ID of the file it finds there, and links again unless it is current,
// so a stale or missing one costs only time.
func reuse(key, path string) (keep func()) {
	if binaryCache() == "" {
		return func() {}
	}
	kept := filepath.Join(binaryCache(), key)
	_ = os.Link(kept, path)
	return func() {
		temporary := kept + rand.Text()
		if os.Link(path, temporary) == nil {
			_ = os.Rename(temporary, kept)
			_ = os.Remove(temporary) // renaming does nothing if both names are one file
		}
	}
}
