package engine

import (
	"cmp"
	"context"
	"log/slog"
	"time"
)

// A Loop runs ticks at a fixed rate, whatever the frame rate. When it falls
// behind it catches up a few ticks a frame; it never skips a tick.
//
// Set its fields, then call [Loop.Frame] from a render loop, or [Loop.Run].
type Loop struct {
	// Tick runs one tick. It is often a World's Step.
	Tick func() error
	// TickRateHz is from 20 to 120; 0 means 60.
	TickRateHz uint32
	// MaxCatchUp is the most ticks that one frame runs; 0 means 5.
	MaxCatchUp uint32
	// Logger gets the event "loop/tick_dropped". Nil is silent.
	Logger *slog.Logger

	started bool
	start   time.Time
	stats   LoopStats
}

// LoopStats counts what a [Loop] has done.
type LoopStats struct {
	// Ticks counts those that succeeded.
	Ticks uint64
	// DroppedFrames counts the frames that ended with ticks still owed, and
	// DroppedTicks adds up those ticks. They are only postponed.
	DroppedTicks, DroppedFrames uint64
}

// Stats returns the counts so far.
func (l *Loop) Stats() LoopStats { return l.stats }

// Frame runs the ticks that are due at now. The first frame only starts the
// clock. A tick that fails is not counted, and ends the frame with its error.
func (l *Loop) Frame(now time.Time) error { return l.frame(now, 0) }

// frame is Frame that stops when the count of ticks reaches a target other than 0.
func (l *Loop) frame(now time.Time, target uint64) error {
	if l.Tick == nil {
		return invalid("the loop has no Tick function")
	}
	if err := checkTickRate(uint32(l.rate())); err != nil {
		orSilent(l.Logger).Warn("loop/tick_rate_invalid", "tick_rate_hz", l.TickRateHz)
		return err
	}
	if !l.started {
		l.started, l.start = true, now
	}
	// Splitting off the whole seconds keeps the products small.
	elapsed := max(now.Sub(l.start), 0)
	due := uint64(elapsed/time.Second)*l.rate() + uint64(elapsed%time.Second)*l.rate()/uint64(time.Second)
	if target > 0 {
		due = min(due, target)
	}
	owed := due - min(due, l.stats.Ticks)
	limit := uint64(cmp.Or(l.MaxCatchUp, 5))
	for range min(owed, limit) {
		if err := l.Tick(); err != nil {
			return err
		}
		l.stats.Ticks++
	}
	if owed > limit {
		l.stats.DroppedTicks += owed - limit
		l.stats.DroppedFrames++
		orSilent(l.Logger).Warn("loop/tick_dropped", "dropped", owed-limit, "total_dropped", l.stats.DroppedTicks,
			"max_catch_up", limit, "tick_rate_hz", l.rate())
	}
	return nil
}

// Next returns when the next tick is due. To interpolate, a renderer compares
// the time left until then with the length of a tick.
func (l *Loop) Next() time.Time {
	tick, rate := l.stats.Ticks+1, l.rate()
	fraction := (tick%rate*uint64(time.Second) + rate - 1) / rate
	return l.start.Add(time.Duration(tick/rate)*time.Second + time.Duration(fraction))
}

// Run runs frames in real time, sleeping between them, until exactly the given
// count of ticks is reached (0 means never), a tick fails or ctx ends.
func (l *Loop) Run(ctx context.Context, ticks uint64) error {
	for ctx.Err() == nil {
		//detlint:allow clock the clock decides when ticks run, never what they do
		if err := l.frame(time.Now(), ticks); err != nil {
			return err
		}
		if ticks > 0 && l.stats.Ticks >= ticks {
			return nil
		}
		//detlint:allow clock the clock decides when ticks run, never what they do
		time.Sleep(time.Until(l.Next()))
	}
	return ctx.Err()
}

func (l *Loop) rate() uint64 { return uint64(cmp.Or(l.TickRateHz, defaultTickRateHz)) }
