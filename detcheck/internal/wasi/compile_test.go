package wasi

import (
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

func TestRunsOfANewModuleWaitForTheFirst(t *testing.T) {
	path := filepath.Join(t.TempDir(), "module.lock")
	firstDone := takeTurn(path)
	var compiled atomic.Bool
	var started, others sync.WaitGroup
	for range 4 {
		started.Add(1)
		others.Go(func() {
			started.Done()
			defer takeTurn(path)()
			if !compiled.Load() {
				t.Error("a run went ahead while the first was compiling")
			}
		})
	}
	started.Wait()
	compiled.Store(true)
	firstDone()
	others.Wait()

	// From now on turns overlap. If they did not, this would never end.
	defer takeTurn(path)()
	takeTurn(path)()
}
