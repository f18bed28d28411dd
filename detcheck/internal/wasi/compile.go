package wasi

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/zeebo/xxh3"
)

// compile turns a module into machine code, which takes about a CPU second per megabyte unless it is cached.
func compile(ctx context.Context, cacheFolder string, code []byte) (wazero.Runtime, wazero.CompiledModule, error) {
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	if cacheFolder != "" {
		if compiled, err := wazero.NewCompilationCacheWithDir(cacheFolder); err == nil {
			config = config.WithCompilationCache(compiled)
			defer takeTurn(filepath.Join(cacheFolder, fmt.Sprintf("%016x.lock", xxh3.Hash(code))))()
		}
	}
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // compiling makes much garbage
	engine := wazero.NewRuntimeWithConfig(ctx, config)
	// Several workers spend more in all, so they leave half the processors to the other cells.
	module, err := engine.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)/2), code)
	return engine, module, err
}

// takeTurn makes the runs of a new module wait for the first of them to fill the cache, and not all compile it.
// Once one has, the lock file is not empty, and no run waits. A failure here costs only time.
func takeTurn(path string) (done func()) {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return func() {}
	}
	lock, err := lockedfile.Edit(path)
	if err != nil {
		return func() {}
	}
	return func() {
		_, _ = lock.WriteString("compiled\n")
		_ = lock.Close()
	}
}
