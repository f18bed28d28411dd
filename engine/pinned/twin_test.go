package pinned_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the files that are copied from package fixed")

// Generics would do without the copies, but gccgo has none.
func TestSharedCodeIsCurrent(t *testing.T) {
	for _, name := range []string{"shared_scalar", "shared_vector"} {
		source, err := os.ReadFile("../fixed/" + name + ".go")
		if err != nil {
			t.Fatal(err)
		}
		want := "// Code generated from ../fixed/" + name + ".go by go generate. DO NOT EDIT.\n\n" +
			strings.Replace(string(source), "package fixed", "package pinned", 1)
		path := name + "_gen.go"
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s is out of date: run go generate ./engine/pinned", path)
		}
	}
}

func TestAPIMatchesFixed(t *testing.T) {
	fixedAPI, pinnedAPI := exported(t, "../fixed"), exported(t, ".")
	if !slices.Contains(fixedAPI, "Scalar.Mul func(t Scalar) Scalar") {
		t.Fatalf("the listing of package fixed lacks Scalar.Mul: %q", fixedAPI)
	}
	if diff := cmp.Diff(fixedAPI, pinnedAPI); diff != "" {
		t.Errorf("the APIs differ (-fixed +pinned):\n%s", diff)
	}
}

// exported lists the exported declarations of the package in dir.
func exported(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var api []string
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				name := node.Name.Name
				if node.Recv != nil {
					name = types.ExprString(node.Recv.List[0].Type) + "." + name
				}
				api = append(api, name+" "+types.ExprString(node.Type))
				return false
			case *ast.TypeSpec:
				api = append(api, node.Name.Name+" "+types.ExprString(node.Type))
			case *ast.ValueSpec:
				for _, name := range node.Names {
					api = append(api, name.Name)
				}
			}
			return true
		})
	}
	slices.Sort(api)
	return api
}
