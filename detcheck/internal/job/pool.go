package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/memo"
	"github.com/sametick/sametick/detcheck/internal/run"
	"github.com/sametick/sametick/detcheck/internal/scenario"
)

// Pool builds and runs cells, at most Size at a time. It is safe for concurrent use.
type Pool struct {
	Builder *build.Builder
	Size    int
	// MaxBytes bounds each run's output. Zero means run.DefaultMaxBytes.
	MaxBytes int64

	progress func(string)
	slots    *semaphore.Weighted
	runs     atomic.Uint64

	prepared   memo.Map[[2]string, cell.Cell]
	binaries   memo.Map[string, build.Binary]
	toolchains memo.Map[string, *sync.Mutex]

	mu          sync.Mutex
	ready       []cell.Cell
	active      map[string]int
	done, total int
}

// NewPool returns a Pool that tells progress, in one line, what it is doing.
func NewPool(builder *build.Builder, size int, progress func(string)) *Pool {
	return &Pool{
		Builder: builder, Size: size, progress: progress,
		slots:  semaphore.NewWeighted(int64(size)),
		active: map[string]int{},
	}
}

// Request prepares and builds a cell. It returns the request that runs it, or else
// the outcome that says why there is none. The caller may delete the request's folder.
func (p *Pool) Request(ctx context.Context, s scenario.Scenario, c cell.Cell) (run.Request, *run.Outcome, error) {
	c, err := p.prepared.Get(ctx, [2]string{c.Name, c.Variant}, func() (cell.Cell, error) {
		c, err := p.Builder.Host.Prepare(ctx, c)
		if err == nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.ready = append(p.ready, c)
		}
		return c, err
	})
	if err != nil {
		return run.Request{}, &run.Outcome{Ending: run.Unsupported, Reason: err.Error()}, ctx.Err()
	}
	binary, err := p.Build(ctx, s, c)
	if failure, ok := errors.AsType[*build.Error](err); ok {
		outcome := &run.Outcome{Ending: run.Failed, Reason: failure.Reason, Detail: run.Shorten(failure.Output)}
		if failure.NeedsCgo {
			outcome.Ending = run.Unsupported
		} else if _, err := p.Builder.Inspect(ctx, s); err != nil { // its package or flags are at fault
			outcome.Reason = s.Mistake(outcome.Reason)
		}
		return run.Request{}, outcome, nil
	}
	return run.Request{Binary: binary, Scenario: s, Cell: c, Folder: p.NewFolder(), MaxBytes: p.MaxBytes}, nil, err
}

// NewFolder returns a scratch path that nothing else uses.
func (p *Pool) NewFolder() string {
	return filepath.Join(p.Builder.Folder, fmt.Sprint("run", p.runs.Add(1)))
}

// Build builds a prepared cell, once.
func (p *Pool) Build(ctx context.Context, s scenario.Scenario, c cell.Cell) (build.Binary, error) {
	return p.binaries.Get(ctx, build.Key(s, c), func() (binary build.Binary, err error) {
		// Two go commands at once would both compile the cell's standard library.
		toolchain, _ := p.toolchains.Get(ctx, build.Key(scenario.Scenario{}, c), func() (*sync.Mutex, error) { return new(sync.Mutex), nil })
		toolchain.Lock()
		defer toolchain.Unlock()
		err = p.do(ctx, "building "+s.Name+" for "+c.Name, func() (err error) {
			binary, err = p.Builder.Build(ctx, s, c, build.Extra{})
			return err
		})
		return binary, err
	})
}

// Run runs a request when there is room.
func (p *Pool) Run(ctx context.Context, request run.Request) (outcome run.Outcome, err error) {
	err = p.do(ctx, "running "+request.Scenario.Name+" on "+request.Cell.Name, func() (err error) {
		outcome, err = run.Run(ctx, request)
		return err
	})
	return outcome, err
}

// Tools returns the versions of the compilers and runners used so far.
func (p *Pool) Tools(ctx context.Context) []string {
	p.mu.Lock()
	ready := slices.Clone(p.ready)
	p.mu.Unlock()
	return p.Builder.Host.Tools(ctx, ready)
}

func (p *Pool) do(ctx context.Context, what string, work func() error) error {
	if err := p.slots.Acquire(ctx, 1); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer p.slots.Release(1)
	p.update(func() { p.active[what]++ })
	defer p.update(func() {
		if p.active[what]--; p.active[what] == 0 {
			delete(p.active, what)
		}
	})
	return work()
}

func (p *Pool) expect(cells int) { p.update(func() { p.total += cells }) }
func (p *Pool) finish(cells int) { p.update(func() { p.done += cells }) }

// update reports the progress of a job. Work that follows a job reports its own.
func (p *Pool) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if len(p.active) > 0 && p.done < p.total {
		p.progress(fmt.Sprintf("[%d/%d] %s", p.done, p.total, strings.Join(slices.Sorted(maps.Keys(p.active)), ", ")))
	}
}
