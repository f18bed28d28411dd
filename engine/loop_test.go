package engine_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/engine"
)

func succeed() error { return nil }

// The counts are published by Laige.
func TestLoopCatchUp(t *testing.T) {
	var log eventLog
	loop := engine.Loop{Tick: succeed, MaxCatchUp: 2, Logger: log.logger()}
	for frame := range int64(4) {
		check(t, loop.Frame(time.Unix(0, frame*166666670)))
	}
	check(t, loop.Frame(time.Unix(-5, 0))) // a clock that steps back owes nothing
	if got := loop.Stats(); got != (engine.LoopStats{Ticks: 6, DroppedTicks: 48, DroppedFrames: 3}) || log.count("loop/tick_dropped") != 3 {
		t.Errorf("got %+v and the log:\n%s", got, &log)
	}
}

func TestLoopNextIsExact(t *testing.T) {
	loop := engine.Loop{Tick: succeed, TickRateHz: 77}
	check(t, loop.Frame(time.Unix(0, 0)))
	for tick := range uint64(200) {
		next := loop.Next()
		check(t, loop.Frame(next.Add(-1)))
		early := loop.Stats().Ticks
		check(t, loop.Frame(next))
		wantList(t, "the ticks just before and at Next", []uint64{early, loop.Stats().Ticks}, tick, tick+1)
	}
}

func TestLoopRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		loop := engine.Loop{Tick: succeed}
		check(t, loop.Run(t.Context(), 120))
		if took := time.Since(start); took != 2*time.Second || loop.Stats() != (engine.LoopStats{Ticks: 120}) {
			t.Errorf("%+v took %v", loop.Stats(), took)
		}

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		wantError(t, loop.Run(ctx, 0), context.DeadlineExceeded)

		broken, ticks := errors.New("broken"), loop.Stats().Ticks
		loop.Tick = func() error { return broken }
		wantError(t, loop.Run(t.Context(), 0), broken)
		wantList(t, "the ticks", []uint64{loop.Stats().Ticks}, ticks)

		wantError(t, (&engine.Loop{Tick: succeed, TickRateHz: 1}).Run(t.Context(), 1), engine.ErrInvalidArgument, "1 Hz")
	})
}
