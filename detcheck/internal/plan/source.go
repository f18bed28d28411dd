package plan

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/proc"
	"github.com/sametick/sametick/detcheck/internal/scenario"
)

// Source identifies the code that a plan or a result is for.
type Source struct {
	// Commit is empty outside a git checkout.
	Commit string `json:"commit,omitempty"`
	// Digest covers the source files, so that it also tells apart two edits of one commit.
	Digest string `json:"sha256,omitempty"`
}

// Matches reports whether two sources are the same code. A copy of a checkout may lack its commit.
func (s Source) Matches(other Source) bool {
	return s.Digest == other.Digest && (s.Commit == other.Commit || s.Commit == "" || other.Commit == "")
}

func (s Source) String() string {
	if s.Commit == "" {
		return fmt.Sprintf("sources %.12s", s.Digest)
	}
	return fmt.Sprintf("commit %.12s with sources %.12s", s.Commit, s.Digest)
}

// compiled holds the extensions of the files that the go command builds from.
var compiled = []string{".go", ".s", ".c", ".h", ".cc", ".cpp", ".pgo"}

// ReadSource identifies the code of the module that holds root or, outside one, the code under root.
func ReadSource(ctx context.Context, root string) (Source, error) {
	var source Source
	root = cmp.Or(scenario.ModuleRoot(root), root)
	if commit, _, err := proc.Output(ctx, exec.Command("git", "-C", root, "rev-parse", "HEAD")); err == nil {
		source.Commit = string(bytes.TrimSpace(commit))
	}
	digest := sha256.New()
	files := os.DirFS(root)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (base[0] == '.' || base[0] == '_' || strings.Contains(base, "@")):
			return fs.SkipDir // what the go command ignores, and a module cache
		case !entry.Type().IsRegular() || !slices.Contains(compiled, path.Ext(base)) && base != "go.mod":
			return nil
		}
		data, err := fs.ReadFile(files, name)
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // a checkout on Windows
		fmt.Fprintf(digest, "%q %x\n", name, sha256.Sum256(data))
		return err
	})
	source.Digest = fmt.Sprintf("%x", digest.Sum(nil))
	return source, err
}
