package engine_test

import (
	"bytes"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/engine"
)

// failer is a *testing.T, *testing.B or *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func newWorld(t failer, config engine.Config, setup func(*engine.World)) *engine.World {
	t.Helper()
	w, err := tryWorld(config, setup)
	check(t, err)
	return w
}

func tryWorld(config engine.Config, setup func(*engine.World)) (*engine.World, error) {
	return engine.New(config, func(w *engine.World) error {
		setup(w)
		return nil
	})
}

func step(t failer, w *engine.World, ticks int) {
	t.Helper()
	for range ticks {
		check(t, w.Step())
	}
}

func snapshot(t failer, w *engine.World) []byte {
	t.Helper()
	data, err := w.AppendSnapshot(nil)
	check(t, err)
	return data
}

func wantError(t *testing.T, err, kind error, fragments ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got the error %v, want one of kind %v", err, kind)
	}
	for _, fragment := range fragments {
		if !strings.Contains(err.Error(), fragment) {
			t.Errorf("the error %q does not mention %q", err, fragment)
		}
	}
}

func wantHash(t *testing.T, what string, got, want uint64) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %016x, want %016x", what, got, want)
	}
}

func wantList[T comparable](t failer, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func slotsOf(q *engine.Query) (slots []uint32) {
	for chunk := range q.Chunks() {
		for _, e := range chunk.Entities() {
			slots = append(slots, e.Slot())
		}
	}
	return slots
}

func uses(accesses ...engine.Access) []engine.Access { return accesses }

func idle(*engine.World) {}

func inBothProfiles(t *testing.T, test func(*testing.T, engine.Profile)) {
	for _, profile := range []engine.Profile{engine.Strict, engine.Laige} {
		t.Run(profile.String(), func(t *testing.T) { test(t, profile) })
	}
}

// eventLog collects what a world logs.
type eventLog struct{ bytes.Buffer }

func (l *eventLog) logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l *eventLog) count(event string) int { return strings.Count(l.String(), "msg="+event+" ") }
