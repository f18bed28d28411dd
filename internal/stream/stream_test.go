package stream

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/textfile"
)

func TestParse(t *testing.T) {
	written := strings.TrimSuffix(string(Append(nil, 37, 0xbeef)), "\n")
	for line, want := range map[string]Entry{
		written:       {37, "000000000000beef"},
		"0 0xFF":      {0, "0xFF"},
		"5 sha256:0a": {5, "sha256:0a"},
		"3 players":   {},
		"3 ab cd":     {},
		"3 at 10:30":  {},
		"-1 ab":       {},
		"3 ":          {},
	} {
		if got, ok := Parse(line); got != want || ok != (want != Entry{}) {
			t.Errorf("Parse(%q) = %v, %v; want %v", line, got, ok, want)
		}
	}
}

func scanAll(text string) (lines []string, err error) {
	s := NewScanner(strings.NewReader(text))
	for s.Scan() {
		lines = append(lines, s.Text())
	}
	return lines, s.Err()
}

func TestScannerReadsFilesAsPeopleSaveThem(t *testing.T) {
	want := []string{"a", "", "", "b"}
	for _, text := range []string{"a\n\n\nb\n", "a\n\n\nb", "\ufeffa\r\n\r\n\r\nb\r\n\r\n\r\n", "\ufeff\ufeffa\r\r\n\r\r\n\nb\r\r\n\r\r\n"} {
		if got, err := scanAll(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: lines = %q, %v", text, got, err)
		}
	}
}

func TestScannerRefusals(t *testing.T) {
	if _, err := scanAll("\xff\xfe0\x00"); !errors.Is(err, textfile.ErrUTF16) {
		t.Errorf("UTF-16: error = %v", err)
	}
	_, err := scanAll("a\n\n" + strings.Repeat("x", 2*MaxLineBytes))
	if !errors.Is(err, ErrLineTooLong) || !strings.HasPrefix(err.Error(), "line 3:") {
		t.Errorf("endless line: error = %v", err)
	}
}
