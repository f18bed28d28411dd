package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/console"
	"github.com/sametick/sametick/detcheck/internal/folder"
	"github.com/sametick/sametick/detcheck/internal/job"
	"github.com/sametick/sametick/detcheck/internal/plan"
	"github.com/sametick/sametick/detcheck/internal/run"
)

// limits is the flags that bound the work on this machine.
type limits struct {
	jobs         int
	buildTimeout time.Duration
	outputMiB    uint32
}

func (l *limits) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.DurationVar(&l.buildTimeout, "build-timeout", build.DefaultTimeout, "time limit for each build")
	flags.Uint32Var(&l.outputMiB, "max-output", run.DefaultMaxBytes>>20, "limit on each run's output, in `MiB`")
	flags.IntVarP(&l.jobs, "jobs", "j", runtime.GOMAXPROCS(0), "how many builds and runs go at once")
}

func (l *limits) check() error {
	if l.jobs < 1 || l.buildTimeout <= 0 || l.outputMiB == 0 {
		return errors.New("--jobs, --build-timeout and --max-output must be positive")
	}
	return nil
}

// workspace is this machine, with a scratch folder that no other run shares.
type workspace struct {
	*job.Pool
	progress *console.Progress
}

func (l *limits) open(ctx context.Context, p *plan.Plan) (*workspace, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	dir, _ := p.Scenarios[0].Locate()
	host, err := cell.DetectHost(ctx, dir)
	if err != nil {
		return nil, err
	}
	scratch, err := newScratch()
	if err != nil {
		return nil, err
	}
	progress := console.NewProgress(os.Stderr)
	pool := job.NewPool(&build.Builder{Host: host, Folder: scratch, Timeout: l.buildTimeout}, l.jobs, progress.Set)
	pool.MaxBytes = int64(l.outputMiB) << 20
	return &workspace{pool, progress}, nil
}

func newScratch() (string, error) {
	scratch, err := os.MkdirTemp("", "detcheck")
	if err != nil {
		return "", err
	}
	return filepath.Abs(scratch)
}

func (w *workspace) close() {
	w.progress.Clear()
	_ = os.RemoveAll(w.Builder.Folder)
}

// runJob leaves the job's results in out or, if that is empty, in scratch space.
func (w *workspace) runJob(ctx context.Context, p *plan.Plan, share plan.Job, out string) (*folder.Folder, error) {
	defer w.progress.Clear()
	manifest := folder.Manifest{Job: share.Name, Host: w.Builder.Host.Platform, Plan: p}
	kept := out != ""
	if !kept {
		out = w.NewFolder()
	}
	writer, err := folder.Create(out)
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	if kept {
		if manifest.Source, err = plan.ReadSource(ctx, p.Scenarios[0].Root); err != nil {
			return nil, err
		}
		if p.Source == (plan.Source{}) { // the plan was made here
			p.Source = manifest.Source
		}
	}
	if err := job.Run(ctx, w.Pool, p, share, writer); err != nil {
		return nil, err
	}
	if kept {
		manifest.Tools = w.Tools(ctx)
	}
	if err := writer.Finish(manifest); err != nil {
		return nil, err
	}
	return folder.Open(out)
}
