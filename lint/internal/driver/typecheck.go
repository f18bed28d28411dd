package driver

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"

	"github.com/zeebo/xxh3"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/gcexportdata"
)

// typeCheck returns a pass that has a package's syntax and types.
func (g *graph) typeCheck(u *unit, sources [][]byte) *analysis.Pass {
	pass := &analysis.Pass{Fset: token.NewFileSet(), TypesSizes: u.TypesSizes}
	// Facts tell local variables apart by position, so each package's positions start somewhere else.
	pass.Fset.AddFile("", 1+int(xxh3.HashString(u.PkgPath)%(1<<29)), 0)

	mode := parser.SkipObjectResolution
	if !u.declarationsOnly {
		mode |= parser.ParseComments
		pass.TypesInfo = &types.Info{
			Types:        map[ast.Expr]types.TypeAndValue{},
			Defs:         map[*ast.Ident]types.Object{},
			Uses:         map[*ast.Ident]types.Object{},
			Implicits:    map[ast.Node]types.Object{},
			Selections:   map[*ast.SelectorExpr]*types.Selection{},
			Scopes:       map[ast.Node]*types.Scope{},
			FileVersions: map[*ast.File]string{},
		}
	}
	for i, name := range u.CompiledGoFiles {
		if sources[i] == nil {
			continue // it could not be read
		}
		// A round start keeps an edit of one file out of the facts about the next ones.
		pass.Fset.AddFile("", pass.Fset.Base()|(1<<16-1), 0)
		if file, err := parser.ParseFile(pass.Fset, name, sources[i], mode); err != nil {
			u.fail(err)
		} else {
			pass.Files = append(pass.Files, file)
		}
	}
	config := types.Config{
		Importer: &importer{g, u, pass.Fset, map[string]*types.Package{}},
		Sizes:    u.TypesSizes, IgnoreFuncBodies: u.declarationsOnly, Error: u.fail,
	}
	if u.problems != nil {
		config.Error = func(error) {} // they would be about the missing files
	}
	if m := u.Module; m != nil {
		pass.Module = &analysis.Module{Path: m.Path, Version: m.Version, GoVersion: m.GoVersion}
		if m.GoVersion != "" {
			config.GoVersion = "go" + m.GoVersion
		}
	}
	pass.Pkg, _ = config.Check(u.PkgPath, pass.Fset, pass.Files, pass.TypesInfo) // config.Error has seen every error
	return pass
}

// exportTypes leaves out positions, which no rule asks of an import and any edit would change.
func exportTypes(pkg *types.Package) ([]byte, error) {
	var data bytes.Buffer
	err := gcexportdata.Write(&data, token.NewFileSet(), pkg)
	return data.Bytes(), err
}

// An importer gives one package its own copy of its imports' types.
type importer struct {
	graph *graph
	unit  *unit
	fset  *token.FileSet
	known map[string]*types.Package
}

func (im *importer) Import(path string) (*types.Package, error) {
	listed := im.unit.Imports[path]
	if listed == nil {
		return nil, errors.New("the go command did not list it")
	}
	if listed.PkgPath == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := im.known[listed.PkgPath]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	return gcexportdata.Read(bytes.NewReader(im.graph.units[listed.PkgPath].Exports), im.fset, im.known, listed.PkgPath)
}
