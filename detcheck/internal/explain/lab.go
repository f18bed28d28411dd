package explain

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
	"golang.org/x/tools/go/packages"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/memo"
	"github.com/sametick/sametick/detcheck/internal/run"
)

// A lab has the program's source and every build of it that the search has made.
// Trials may run in it concurrently, as long as no sites are being repaired.
type lab struct {
	Input
	program   *program.Program
	overlayer *program.Overlayer
	catalog   rewrite.Catalog
	// edits guards those of the catalog's sites, to which a newly searched package can add.
	edits sync.Mutex
	// checked has the files whose sites are in the catalog.
	checked map[string]bool

	listings memo.Map[string, map[string]*program.Package]
	binaries memo.Map[string, build.Binary]
	matched  memo.Map[string, []match]
	runs     atomic.Uint64
	// slots has one for each of Jobs.
	slots *semaphore.Weighted

	mu sync.Mutex
	// scrap has the folders of the binaries that are the lab's own.
	scrap []string
}

func openLab(ctx context.Context, in Input) (*lab, error) {
	l := &lab{Input: in, program: &program.Program{Test: in.Scenario.Test}, checked: map[string]bool{}}
	l.Jobs = max(1, l.Jobs)
	l.slots = semaphore.NewWeighted(int64(l.Jobs))
	command, err := in.Builder.Command(ctx, in.Scenario, in.Reference.Cell, build.Extra{})
	if err != nil {
		return nil, err
	}
	if _, err := l.packages(ctx, in.Reference.Cell); err != nil {
		return nil, err
	}
	l.overlayer, err = program.NewOverlayer(ctx, l.program, command, filepath.Join(in.Folder, "overlay"))
	return l, err
}

// close also removes the tapes, which hold values from the environment.
func (l *lab) close() {
	for _, folder := range append(l.scrap, l.Folder) {
		_ = os.RemoveAll(folder)
	}
}

// asJob does work that starts a process, once the job limit has room for it.
// The work must not wait for another job.
func asJob[T any](ctx context.Context, l *lab, work func() (T, error)) (result T, _ error) {
	if l.slots.Acquire(ctx, 1) != nil {
		return result, context.Cause(ctx)
	}
	defer l.slots.Release(1)
	return work()
}

func (l *lab) execute(ctx context.Context, r run.Request) (run.Outcome, error) {
	return asJob(ctx, l, func() (run.Outcome, error) { return run.Run(ctx, r) })
}

func (l *lab) newFolder() string { return filepath.Join(l.Folder, fmt.Sprint("run", l.runs.Add(1))) }

func (l *lab) key(c cell.Cell, flags []string) string {
	return build.Key(l.Scenario, c) + strings.Join(flags, "\n")
}

// packages lists what a cell builds with further flags.
func (l *lab) packages(ctx context.Context, c cell.Cell, flags ...string) (map[string]*program.Package, error) {
	return l.listings.Get(ctx, l.key(c, flags), func() (map[string]*program.Package, error) {
		return asJob(ctx, l, func() (map[string]*program.Package, error) {
			command, err := l.Builder.Command(ctx, l.Scenario, c, build.Extra{Flags: flags})
			if err != nil {
				return nil, err
			}
			return l.program.List(ctx, command)
		})
	})
}

func (l *lab) build(ctx context.Context, c cell.Cell, flags []string) (build.Binary, error) {
	return l.binaries.Get(ctx, l.key(c, flags), func() (build.Binary, error) {
		binary, err := asJob(ctx, l, func() (build.Binary, error) {
			return l.Builder.Build(ctx, l.Scenario, c, build.Extra{Flags: flags})
		})
		if err == nil && len(flags) > 0 {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.scrap = append(l.scrap, filepath.Dir(binary.Path))
		}
		return binary, err
	})
}

// findSites adds to the catalog the hazards of those packages of a cell that are wanted.
func (l *lab) findSites(ctx context.Context, c cell.Cell, wanted func(*program.Package) bool) error {
	listed, err := l.packages(ctx, c)
	if err != nil {
		return err
	}
	var paths []string
	fresh := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(listed)) {
		for _, file := range listed[path].Files {
			if wanted(listed[path]) && filepath.Ext(file) == ".go" && !l.checked[file] && !l.overlayer.Taken(file) {
				fresh[file], paths = true, append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	checked, err := asJob(ctx, l, func() ([]*packages.Package, error) {
		command, err := l.Builder.Command(ctx, l.Scenario, c, build.Extra{})
		if err != nil {
			return nil, err
		}
		return l.program.Check(ctx, command, slices.Compact(paths))
	})
	if err != nil {
		return err
	}
	maps.Copy(l.checked, fresh)
	l.edits.Lock()
	defer l.edits.Unlock()
	for _, pkg := range checked {
		if err := l.catalog.Add(pkg, func(file string) bool { return fresh[file] }); err != nil {
			return err
		}
	}
	return nil
}
