// Package command holds what the engine and Molen fixtures must agree on: a
// command's envelope and the order in which commands run.
package command

import (
	"cmp"
	"unicode/utf8"
)

// An Envelope says who sent a command and when it runs.
type Envelope struct {
	Source string // the sender
	Seq    uint64 // the sender's counter
	Due    uint64 // the tick at which the command runs
}

// Compare gives run order: by due tick, then source, then sequence number.
func Compare(a, b Envelope) int {
	if a.Due != b.Due {
		return cmp.Compare(a.Due, b.Due)
	}
	return cmp.Or(CompareUTF16(a.Source, b.Source), cmp.Compare(a.Seq, b.Seq))
}

// CompareUTF16 orders UTF-8 strings as JavaScript does, by UTF-16 code unit.
// It returns 0 only for equal strings, valid or not.
func CompareUTF16(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(rank(a[i]), rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// rank moves the lead bytes of U+E000..U+FFFF after those of the characters
// above U+FFFF, whose surrogates precede them. Otherwise the orders agree.
func rank(b byte) rune {
	if b == 0xEE || b == 0xEF {
		return utf8.MaxRune + rune(b)
	}
	return rune(b)
}
