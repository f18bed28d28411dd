package driver

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// typeCheck gives the packages syntax and types. Of the standard library it
// checks only the declarations, and then takes it out of the import graph:
// the rules know it from a table.
func typeCheck(roots []*packages.Package) error {
	fset := token.NewFileSet()
	all := slices.Collect(packages.Postorder(roots))
	isLibrary := func(pkg *packages.Package) bool {
		first, _, _ := strings.Cut(pkg.PkgPath, "/")
		return pkg.Module == nil && !strings.Contains(first, ".") && !slices.Contains(roots, pkg)
	}
	done := map[*packages.Package]chan struct{}{}
	for _, pkg := range all {
		done[pkg] = make(chan struct{})
	}
	problems := make([][]error, len(all))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for i, pkg := range all {
		group.Go(func() {
			defer close(done[pkg])
			for _, imported := range pkg.Imports {
				<-done[imported]
			}
			slots <- struct{}{}
			problems[i] = checkPackage(fset, pkg, isLibrary(pkg))
			<-slots
		})
	}
	group.Wait()
	for _, pkg := range all {
		maps.DeleteFunc(pkg.Imports, func(_ string, imported *packages.Package) bool { return isLibrary(imported) })
	}
	return firstFew(slices.Concat(problems...))
}

func checkPackage(fset *token.FileSet, pkg *packages.Package, declarationsOnly bool) (problems []error) {
	pkg.Fset = fset
	if pkg.PkgPath == "unsafe" {
		pkg.Types, pkg.TypesInfo = types.Unsafe, new(types.Info)
		return nil
	}
	mode := parser.SkipObjectResolution | parser.ParseComments
	if declarationsOnly {
		mode = parser.SkipObjectResolution
	}
	var files []*ast.File
	for _, name := range pkg.CompiledGoFiles {
		if file, err := parser.ParseFile(fset, name, nil, mode); err != nil {
			problems = append(problems, err)
		} else {
			files = append(files, file)
		}
	}
	parsed := problems == nil
	config := types.Config{Importer: importsOf(pkg.Imports), Sizes: pkg.TypesSizes, IgnoreFuncBodies: declarationsOnly}
	config.Error = func(err error) {
		if parsed {
			problems = append(problems, err)
		}
	}
	if pkg.Module != nil && pkg.Module.GoVersion != "" {
		config.GoVersion = "go" + pkg.Module.GoVersion
	}
	if !declarationsOnly {
		pkg.Syntax, pkg.TypesInfo = files, &types.Info{
			Types:        map[ast.Expr]types.TypeAndValue{},
			Defs:         map[*ast.Ident]types.Object{},
			Uses:         map[*ast.Ident]types.Object{},
			Implicits:    map[ast.Node]types.Object{},
			Selections:   map[*ast.SelectorExpr]*types.Selection{},
			Scopes:       map[ast.Node]*types.Scope{},
			FileVersions: map[*ast.File]string{},
		}
	}
	pkg.Types, _ = config.Check(pkg.PkgPath, fset, files, pkg.TypesInfo) // config.Error has seen every error
	return problems
}

type importsOf map[string]*packages.Package

func (imports importsOf) Import(path string) (*types.Package, error) {
	if pkg := imports[path]; pkg != nil {
		return pkg.Types, nil
	}
	return nil, errors.New("the go command did not list it")
}
