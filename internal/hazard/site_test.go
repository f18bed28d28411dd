package hazard

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each line ends with the kinds of the sites that start on it.
const source = `package p

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	dice "math/rand/v2"
	. "time"
	"unsafe"
)

//go:linkname start runtime.mapiterinit
func start()

type node struct{ next *node }

func f[M ~map[int]int](m M, x float64, n int64, s []int, p *int, r *dice.Rand, d Duration) {
	for range m {} // map-order
	_ = maps.Keys[M](m) // map-order
	start() // map-order
	_ = x*x + math.Exp(x) // fma mathlib
	x /= math.Floor(2.5 * 2) // nan
	_ = int32(x) // float-to-int
	_ = int(n) << 40 // int-width int-width
	_, _ = Now, Unix(n, 0) // clock timezone
	_ = dice.N(3) + r.IntN(3) // int-width random
	_, _ = dice.New(nil), d.Round(Second)
	_ = *(*uint64)(unsafe.Pointer(p)) // endianness
	_ = binary.NativeEndian // endianness
	_ = unsafe.Sizeof(p) // layout
	_ = fmt.Sprintf("%*d %p", 1, 2, s) // address
	_ = fmt.Sprint(&node{}) // address
	_ = fmt.Sprintf("%[2]T %[1]v %%p", &s, p)
	s = append(s, cap(s)) // other
	go f(m, x, n, append(s, 1), p, r, d) // scheduling other
}
`

func TestSites(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	files := []*ast.File{file}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	if _, err := (&types.Config{Importer: importer.Default()}).Check("p", fset, files, info); err != nil {
		t.Fatal(err)
	}
	got, want := map[int][]string{}, map[int][]string{}
	for _, site := range Sites(files, info) {
		line := fset.Position(site.Node().Pos()).Line
		got[line] = append(got[line], string(site.Kind))
	}
	for i, line := range strings.Split(source, "\n") {
		if _, kinds, ok := strings.Cut(line, " // "); ok {
			want[i+1] = strings.Fields(kinds)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("kinds by line (-want +got):\n%s", diff)
	}
}
