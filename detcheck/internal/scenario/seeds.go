package scenario

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxSeeds bounds a sweep.
const MaxSeeds = 100_000_000

// Seeds is a range that includes both ends. Its text form is "7" or "1..1000".
type Seeds struct{ First, Last uint64 }

// ParseSeeds reads the text form.
func ParseSeeds(text string) (Seeds, error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.ParseUint(strings.TrimSpace(from), 10, 64)
	last, errLast := strconv.ParseUint(strings.TrimSpace(to), 10, 64)
	switch {
	case errFirst != nil || errLast != nil || first > last:
		return Seeds{}, fmt.Errorf("seeds %q: want a number or a rising range such as 1..1000", text)
	case last-first >= MaxSeeds:
		return Seeds{}, fmt.Errorf("seeds %q: a sweep has at most %d seeds", text, MaxSeeds)
	}
	return Seeds{first, last}, nil
}

// Count returns the number of seeds.
func (s Seeds) Count() uint64 { return s.Last - s.First + 1 }

func (s Seeds) String() string {
	if s.First == s.Last {
		return strconv.FormatUint(s.First, 10)
	}
	return fmt.Sprintf("%d..%d", s.First, s.Last)
}

// MarshalText implements encoding.TextMarshaler.
func (s Seeds) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Seeds) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSeeds(string(text))
	return err
}
