package build

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/scenario"
)

// SameCode reports whether two built cells differ only in -tags and -gcflags that change no package.
// Their binaries cannot tell, because each records its flags. In doubt it reports false.
func (b *Builder) SameCode(ctx context.Context, s scenario.Scenario, c, other cell.Cell) bool {
	if c.Platform != other.Platform || !slices.Equal(c.BuildEnv, other.BuildEnv) ||
		!slices.Equal(parseFlags(c.Flags, "").others, parseFlags(other.Flags, "").others) {
		return false
	}
	code, err := b.code(ctx, s, c)
	otherCode, errOther := b.code(ctx, s, other)
	return err == nil && errOther == nil && slices.Equal(code, otherCode)
}

// The defaults that //go:debug lines set go to the linker, so they are in no package's hash.
const codeFormat = `-f={{if ne .ImportPath "unsafe"}}{{.BuildID}};{{.DefaultGODEBUG}}{{end}}`

// code returns the go command's hash of each compiled package in a cell's binary.
func (b *Builder) code(ctx context.Context, s scenario.Scenario, c cell.Cell) ([]string, error) {
	command, err := b.Command(ctx, s, c, Extra{})
	if err != nil {
		return nil, err
	}
	args := []string{"list", "-deps", "-export", fmt.Sprintf("-test=%t", s.Test), codeFormat}
	listing, _, err := b.run(ctx, command, slices.Concat(args, command.Flags, []string{command.Package}))
	var hashes []string
	for id := range strings.FieldsSeq(string(listing)) {
		_, output, ok := strings.Cut(id, "/") // what comes before is a hash of the inputs, flags and all
		if !ok {
			return nil, fmt.Errorf("go list gives the build ID %q", id)
		}
		hashes = append(hashes, output)
	}
	return hashes, err
}
