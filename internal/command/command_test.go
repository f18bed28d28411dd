package command

import (
	"slices"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestCompareUTF16MatchesCodeUnits(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("a\u007f\u00e9\ud7ff\ue000\uff5e\uffff\U00010000😀\U0010ffff")))
	rapid.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		want := slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
		if got := CompareUTF16(a, b); got != want {
			t.Fatalf("CompareUTF16(%q, %q) = %d, want %d", a, b, got, want)
		}
	})
}

func TestRunOrder(t *testing.T) {
	ascending := []Envelope{
		{Due: 1, Source: "z", Seq: 9},
		{Due: 2, Source: "😀", Seq: 2},
		{Due: 2, Source: "😀", Seq: 10},
		{Due: 2, Source: "\uff5e", Seq: 1},
	}
	for i, a := range ascending[:len(ascending)-1] {
		if b := ascending[i+1]; Compare(a, b) >= 0 || Compare(b, a) <= 0 {
			t.Errorf("%v does not run before %v", a, b)
		}
	}
}
