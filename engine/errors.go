package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
)

// Every error of the engine wraps one of these. Their texts are Laige's error names.
var (
	// ErrInvalidArgument reports misuse, or a value outside its range.
	ErrInvalidArgument = errors.New("invalid_argument")
	// ErrMalformedInput reports bytes that are not a config, frame or snapshot.
	ErrMalformedInput = errors.New("malformed_input")
	// ErrBudgetExhausted reports a limit that was reached.
	ErrBudgetExhausted = errors.New("budget_exhausted")
	// ErrIO reports a file that could not be read or written.
	ErrIO = errors.New("io_error")
)

// The refusals that a game expects from a network. Both wrap [ErrInvalidArgument].
var (
	// ErrDuplicateCommand reports a sequence number no higher than one already accepted from its source.
	ErrDuplicateCommand = invalid("duplicate command")
	// ErrLateCommand reports a command for a tick that has run, under [RejectLate].
	ErrLateCommand = invalid("late command")
)

func errorOf(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %w", kind, fmt.Errorf(format, args...))
}

func invalid(format string, args ...any) error {
	return errorOf(ErrInvalidArgument, format, args...)
}

func malformed(format string, args ...any) error {
	return errorOf(ErrMalformedInput, format, args...)
}

// Err returns the world's first error.
//
// Calls that register, read or change state return no error. When one is
// misused it changes nothing and records an error that names the entity,
// component or system. [New] or [World.Step] then returns that error, and the
// world runs no more ticks until [World.Restore] or [World.LoadSnapshot].
func (w *World) Err() error { return w.err }

// fail records an error, with the tick and system that caused it, and logs it as event.
func (w *World) fail(kind error, event, format string, args ...any) {
	if w.err != nil {
		return
	}
	cause := fmt.Errorf(format, args...)
	if w.actor != nil {
		cause = fmt.Errorf("%s: %w", w.actor.label, cause)
	}
	if w.stage == ticking {
		cause = fmt.Errorf("tick %d: %w", w.tick, cause)
	}
	w.err = fmt.Errorf("%w: %w", kind, cause)
	w.log.Warn(event, "error", cause)
}

func (w *World) misuse(event, format string, args ...any) {
	w.fail(ErrInvalidArgument, event, format, args...)
}

// logs lets the tick skip the work of an event that nobody would read.
func (w *World) logs(level slog.Level) bool { return w.log.Enabled(context.Background(), level) }

func orSilent(log *slog.Logger) *slog.Logger {
	if log == nil {
		return slog.New(slog.DiscardHandler)
	}
	return log
}
