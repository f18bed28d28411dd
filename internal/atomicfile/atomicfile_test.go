package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyACommitReplacesTheFile(t *testing.T) {
	for name, test := range map[string]struct {
		finish func(*File) error
		want   string
	}{
		"commit": {(*File).Commit, "new"},
		"abort":  {func(f *File) error { f.Abort(); return os.ErrClosed }, "old"},
		"failed sync": {func(f *File) error {
			f.Close()
			return f.Commit()
		}, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			path := filepath.Join(folder, "baseline")
			if err := Write(path, []byte("old")); err != nil {
				t.Fatal(err)
			}
			file, err := Create(path)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := file.WriteString("new"); err != nil {
				t.Fatal(err)
			}
			wantContent(t, path, "old")

			if err := test.finish(file); (err == nil) != (test.want == "new") {
				t.Errorf("error = %v", err)
			}
			wantContent(t, path, test.want)
			if entries, _ := os.ReadDir(folder); len(entries) != 1 {
				t.Errorf("the folder holds %v", entries)
			}
		})
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("content = %q, %v; want %q", got, err, want)
	}
}
