package rewrite

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
)

// A Function is a function's declaration, with a site that reports its first call.
type Function struct {
	*Site
	LastLine int
	Text     string
}

// Functions lists the functions of a Go file, which need not be part of any cell's build.
// Their sites have no hazard.
func (c *Catalog) Functions(path string) ([]Function, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	if err := c.read(fset, syntax); err != nil {
		return nil, err
	}
	f := c.files[path]
	var functions []Function
	for _, declaration := range syntax.Decls {
		fn, ok := declaration.(*ast.FuncDecl)
		if !ok || fn.Body == nil {
			continue
		}
		start, body, end := fset.PositionFor(fn.Pos(), false), fset.Position(fn.Body.Lbrace).Offset+1, fset.PositionFor(fn.End(), false)
		if c.entries[start] == nil {
			site := &Site{ID: len(c.Sites), Name: fn.Name.Name, Position: start, Watched: true}
			site.edits = map[*file][]edit{f: {{start: body, end: end.Offset, before: fmt.Sprintf("%s.Mark(%d);", alias, site.ID)}}}
			c.entries[start], c.Sites = site, append(c.Sites, site)
		}
		functions = append(functions, Function{c.entries[start], end.Line, string(f.source[start.Offset:end.Offset])})
	}
	return functions, nil
}

func isGoFile(path string) bool { return filepath.Ext(path) == ".go" }
