package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "saved.txt")
	for _, test := range []struct {
		saved, want string
		err         error
	}{
		{saved: "", want: ""},
		{saved: "abcd", want: "abcd"},
		{saved: "\ufeffabcd", want: "abcd"},
		{saved: "\ufeff\ufeffabcd", want: "abcd"},
		{saved: "abcde", err: ErrTooLarge},
		{saved: "\xff\xfea\x00", err: ErrUTF16},
		{saved: "\xfe\xff\x00a", err: ErrUTF16},
	} {
		if err := os.WriteFile(path, []byte(test.saved), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := Read(path, 4)
		if string(got) != test.want || !errors.Is(err, test.err) || err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("%q: Read = %q, %v; want %q, %v", test.saved, got, err, test.want, test.err)
		}
	}
}
