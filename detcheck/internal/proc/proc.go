// Package proc runs a command so that nothing it starts outlives it.
package proc

import (
	"bytes"
	"context"
	"os/exec"
	"time"
)

// Run runs cmd and then kills whatever it left running. If ctx ends first,
// Run kills them all and returns the context's cause.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	cmd.WaitDelay = 10 * time.Second // for a descendant that keeps an output pipe open
	kill, err := startGroup(cmd)
	if err != nil {
		return err
	}
	defer kill()
	defer context.AfterFunc(ctx, kill)()
	if err = cmd.Wait(); err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Output is Run for a trusted tool whose output fits in memory.
func Output(ctx context.Context, cmd *exec.Cmd) (stdout, stderr []byte, err error) {
	var out, diagnostics bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &diagnostics
	err = Run(ctx, cmd)
	return out.Bytes(), diagnostics.Bytes(), err
}
