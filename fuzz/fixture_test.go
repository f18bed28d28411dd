package fuzz

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sametick/sametick/replay/molen"
)

// FuzzParseFixture checks that an accepted fixture is written and read back as
// the same value, and that one without a scene passes what it records.
func FuzzParseFixture(f *testing.F) {
	addCorpus(f, "fixture")
	f.Fuzz(func(t *testing.T, data []byte) {
		var fixture *molen.Fixture
		var err error
		// The constant covers compiling the schema; the factor, an error for every two bytes.
		allocatesAtMost(t, 8<<20+4096*len(data), func() { fixture, err = molen.ParseFixture(data) })
		if err != nil {
			return
		}
		written, err := fixture.Encode()
		if err != nil {
			t.Fatal(err)
		}
		again, err := molen.ParseFixture(written)
		if err != nil {
			t.Fatal(err)
		}
		if k := fixture.InitialKeyframe; k != nil && k.Queue != nil {
			// Pending commands are written in run order, which the hashes compare.
			before, errBefore := k.Hash()
			after, errAfter := again.InitialKeyframe.Hash()
			if before != after || errBefore != nil || errAfter != nil {
				t.Fatalf("the keyframe's hash went from %s (%v) to %s (%v)", before, errBefore, after, errAfter)
			}
			k.Queue.Pending = again.InitialKeyframe.Queue.Pending
		}
		if diff := cmp.Diff(fixture, again, cmpopts.EquateComparable(molen.Seed{})); diff != "" {
			t.Fatalf("changed by writing and reading:\n%s", diff)
		}
		if rewritten, _ := again.Encode(); !bytes.Equal(written, rewritten) {
			t.Fatalf("written first as\n%s\nand then as\n%s", written, rewritten)
		}

		fixture.Ticks, fixture.Scene = min(fixture.Ticks, 3), ""
		if _, err := molen.Record(fixture, molen.Rules{}.Boot); err != nil {
			return
		}
		if verdict, err := molen.Verify(fixture, molen.Rules{}.Boot); err != nil || verdict.Outcome != molen.Pass {
			t.Fatalf("after recording: %v, %v", verdict, err)
		}
	})
}
