package lockstep

import (
	"fmt"
	"runtime/debug"

	"github.com/sametick/sametick/engine"
)

// Failure is a tick that the game itself broke, by a panic or by misusing the engine.
type Failure struct {
	Tick  uint64
	Cause error
	// Stack is empty unless it was a panic.
	Stack string
}

func (f *Failure) Error() string { return f.Cause.Error() }
func (f *Failure) Unwrap() error { return f.Cause }

// Guard calls step, which advances w, and returns the game's own faults as a *Failure.
func Guard(w *engine.World, step func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			cause := fmt.Errorf("after tick %d: panic: %v", w.Tick(), value)
			if w.Err() != nil { // it names the tick and the system
				cause = fmt.Errorf("%w: %v", w.Err(), value)
			}
			err = &Failure{w.Tick() + 1, cause, string(debug.Stack())}
		}
	}()
	if err = step(); err != nil && w.Err() != nil {
		return &Failure{Tick: w.Tick() + 1, Cause: err}
	}
	return err
}
