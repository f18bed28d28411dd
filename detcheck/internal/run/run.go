// Package run runs a built program as a cell, within limits of time and output.
package run

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/proc"
	"github.com/sametick/sametick/detcheck/internal/scenario"
	"github.com/sametick/sametick/detcheck/internal/trace"
	"github.com/sametick/sametick/detcheck/internal/wasi"
	"github.com/sametick/sametick/internal/protocol"
)

// DefaultTimeout bounds a run whose scenario sets no limit.
const DefaultTimeout = 5 * time.Minute

// Request is one run.
type Request struct {
	Binary build.Binary
	// Scenario has its seed filled in, and Cell has been prepared.
	Scenario scenario.Scenario
	Cell     cell.Cell
	// Folder receives the run's files. It is made if need be, and no other run may use it.
	// The program can read and write any absolute path under every runner.
	Folder string
	// Env is added last.
	Env []string
	// Dump asks a program that speaks the protocol for its state at these ticks.
	Dump *protocol.Ticks
	// MaxBytes bounds what the program writes to its streams and dumps. Zero means DefaultMaxBytes.
	MaxBytes int64
}

// StateFolder is where the program writes the protocol's files.
func (r Request) StateFolder() string { return filepath.Join(r.Folder, "state") }

// Stdout is the file that holds the program's standard output.
func (r Request) Stdout() string { return filepath.Join(r.Folder, "stdout") }

// Stderr is the file that holds its standard error.
func (r Request) Stderr() string { return filepath.Join(r.Folder, "stderr") }

// Ending is how a run ended.
type Ending string

// The endings. Only a Finished run has a stream that is whole and can be trusted.
const (
	Finished Ending = "finished"
	// Raced is a run with a report from the race detector.
	Raced Ending = "raced"
	// Crashed is a signal or an exit code other than 0.
	Crashed Ending = "crashed"
	// Silent is a clean exit with an empty stream.
	Silent Ending = "silent"
	// Stopped is a run that passed its limit of time or output.
	Stopped Ending = "stopped"
	// Failed is a run whose stream cannot be read, or whose runner or build failed.
	Failed Ending = "failed"
	// Unsupported is a cell that this machine cannot run.
	Unsupported Ending = "unsupported"
	// Dropped is a cell that was not tried, because the plain build had failed or hung.
	Dropped Ending = "dropped"
)

// Valid reports whether e is one of the endings.
func (e Ending) Valid() bool {
	return slices.Contains([]Ending{Finished, Raced, Crashed, Silent, Stopped, Failed, Unsupported, Dropped}, e)
}

// Outcome is what a run left.
type Outcome struct {
	Ending Ending `json:"ending"`
	// Trace is the stream as far as it got. It is zero if none could be read.
	Trace trace.Trace `json:"stream,omitzero"`
	// Probed says that the stream came through the protocol, so the program can dump its state.
	Probed bool `json:"probed,omitempty"`
	// SkippedTests names the first few tests that skipped themselves.
	SkippedTests []string `json:"skipped_tests,omitempty"`
	// Reason is one line on an Ending other than Finished.
	// Detail is then the race report, or the two ends of stderr.
	Reason string `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// Run runs the program. What goes wrong with the program is in the Outcome;
// an error is the harness's own, or the end of ctx.
func Run(ctx context.Context, r Request) (Outcome, error) {
	if err := os.MkdirAll(r.Folder, 0o777); err != nil {
		return Outcome{}, err
	}
	if err := os.Mkdir(r.StateFolder(), 0o777); err != nil {
		return Outcome{}, err
	}
	dir, err := r.Scenario.WorkDir(r.Binary.PackageDir)
	if err != nil {
		return Outcome{Ending: Failed, Reason: r.Scenario.Mistake("dir: " + err.Error())}, nil
	}
	cmd, err := r.command(dir)
	if err != nil {
		return Outcome{}, err
	}
	if r.Scenario.Stdin != "" {
		stdin, err := r.Scenario.Open(r.Scenario.Stdin)
		if err != nil {
			return Outcome{Ending: Failed, Reason: r.Scenario.Mistake("stdin: " + err.Error())}, nil
		}
		defer stdin.Close()
		cmd.Stdin = stdin
	}
	// Files, unlike pipes, lose nothing when a child outlives the program or a runner exits early.
	stdout, err := os.Create(r.Stdout())
	if err != nil {
		return Outcome{}, err
	}
	defer stdout.Close()
	stderr, err := os.Create(r.Stderr())
	if err != nil {
		return Outcome{}, err
	}
	defer stderr.Close()
	cmd.Stdout, cmd.Stderr = stdout, stderr

	running, cancel := context.WithCancel(ctx)
	defer cancel()
	exit := proc.Run(r.limited(running), cmd)
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	if err := checkRoom(stdout); err != nil {
		return Outcome{}, err
	}
	return r.judge(exit), nil
}

func (r Request) command(dir string) (*exec.Cmd, error) {
	runner := r.Cell.Runner
	if r.builtInRunner() {
		var err error
		if runner, err = wasi.Runner(r.startedFile()); err != nil {
			return nil, err
		}
	}
	args := slices.Concat(runner, []string{r.Binary.Path})
	if r.Scenario.Test {
		args = append(args, "-test.paniconexit0", "-test.v", "-test.run="+r.Scenario.Run)
	}
	args = append(args, r.Scenario.Args...)

	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	env, err := r.environment(cmd.Environ(), args)
	cmd.Env = env
	return cmd, err
}

func (r Request) builtInRunner() bool { return r.Cell.OS == "wasip1" && len(r.Cell.Runner) == 0 }

func (r Request) startedFile() string { return filepath.Join(r.Folder, "started") }

// started reports whether the process has got to the program, which the built-in runner must first compile.
func (r Request) started() bool {
	if !r.builtInRunner() {
		return true
	}
	_, err := os.Stat(r.startedFile())
	return err == nil
}
