// Package wasi runs a wasip1 binary with nothing installed.
//
// The module runs in a second copy of this executable, so that it is timed and killed
// like any other program. Making it interruptible in process slows it about sixfold.
package wasi

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/sametick/sametick/detcheck/internal/cache"
)

const marker = "-detcheck-wasi"

var compiledModules = sync.OnceValue(func() string {
	folder := cache.Folder("wasm")
	cache.Trim(folder)
	return folder
})

// Runner returns the command that goes before a module and its arguments. It creates the file
// started once the module is compiled: the time and any failure until then are not the program's.
func Runner(started string) ([]string, error) {
	self, err := os.Executable()
	return []string{self, marker, compiledModules(), started}, err
}

// Taking over here makes every executable that links the harness, a test too, its own runner.
func init() {
	if len(os.Args) < 5 || os.Args[1] != marker {
		return
	}
	err := run(context.Background(), os.Args[2], os.Args[3], os.Args[4:])
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		os.Exit(int(exit.ExitCode()))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "wasip1:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

func run(ctx context.Context, cacheFolder, started string, args []string) error {
	code, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	engine, module, err := compile(ctx, cacheFolder, code)
	if err != nil {
		return err
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return err
	}
	system, err := realSystem(args)
	if err != nil {
		return err
	}
	if err := os.WriteFile(started, nil, 0o666); err != nil {
		return err
	}
	_, err = engine.InstantiateModule(ctx, module, system)
	return err
}

// realSystem gives the module what a native program has. The defaults are a
// fixed clock and fixed randomness, which would hide nondeterminism.
func realSystem(args []string) (wazero.ModuleConfig, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	config := wazero.NewModuleConfig().
		WithArgs(args...).WithStdin(os.Stdin).WithStdout(os.Stdout).WithStderr(os.Stderr).
		WithRandSource(rand.Reader).WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithOsyield(runtime.Gosched)

	// Windows has no one root, so each drive in use is mounted by its name.
	files := wazero.NewFSConfig().WithDirMount(filepath.VolumeName(dir)+string(filepath.Separator), "/")
	for _, setting := range append(os.Environ(), "PWD="+dir) {
		key, value, _ := strings.Cut(setting, "=")
		if drive := filepath.VolumeName(value); len(drive) == len("C:") && filepath.IsAbs(value) {
			files = files.WithDirMount(drive+`\`, "/"+drive)
			value = "/" + filepath.ToSlash(value)
		}
		if key != "" {
			config = config.WithEnv(key, value)
		}
	}
	return config.WithFSConfig(files), nil
}
