package memo_test

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sametick/sametick/detcheck/internal/memo"
)

func TestEachKeyIsComputedOnce(t *testing.T) {
	const keys = 3
	var m memo.Map[int, int]
	var calls atomic.Int32
	var group sync.WaitGroup
	for i := range 10 * keys {
		group.Go(func() {
			got, err := m.Get(t.Context(), i%keys, func() (int, error) {
				calls.Add(1)
				return i % keys, io.EOF
			})
			if got != i%keys || !errors.Is(err, io.EOF) {
				t.Errorf("Get(%d) = %d, %v", i%keys, got, err)
			}
		})
	}
	if group.Wait(); calls.Load() != keys {
		t.Errorf("%d calls for %d keys", calls.Load(), keys)
	}
}

func TestCancelledAttemptIsForgotten(t *testing.T) {
	var m memo.Map[string, int]
	ctx, cancel := context.WithCancel(t.Context())
	_, err := m.Get(ctx, "key", func() (int, error) {
		cancel()
		return 0, ctx.Err()
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("the first attempt gave %v", err)
	}
	if got, err := m.Get(t.Context(), "key", func() (int, error) { return 7, nil }); got != 7 || err != nil {
		t.Errorf("the second attempt gave %d, %v", got, err)
	}
}
