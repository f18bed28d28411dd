package rule

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/sametick/sametick/lint/internal/code"
)

// A fixer builds the edits of one fix. It gives up when a name that the fix
// needs is taken.
type fixer struct {
	*Checker
	at      ast.Node
	file    *ast.File
	edits   []analysis.TextEdit
	imports []string // to add, quoted
	failed  bool
}

func (c *Checker) fixAt(n ast.Node) *fixer {
	f := &fixer{Checker: c, at: n}
	for ancestor := range c.Ancestors(n) {
		f.file, _ = ancestor.(*ast.File)
	}
	f.failed = ast.IsGenerated(f.file)
	return f
}

func (f *fixer) replace(from, to token.Pos, text string) {
	f.edits = append(f.edits, analysis.TextEdit{Pos: from, End: to, NewText: []byte(text)})
}

func (f *fixer) insert(at token.Pos, text string) { f.replace(at, at, text) }

func (f *fixer) done(message string) *analysis.SuggestedFix {
	if f.imports != nil {
		f.addImports()
	}
	if f.failed {
		return nil
	}
	return &analysis.SuggestedFix{Message: message, TextEdits: f.edits}
}

func (f *fixer) lookup(name string) types.Object {
	_, obj := f.Scopes[f.file].Innermost(f.at.Pos()).LookupParent(name, f.at.Pos())
	return obj
}

// qualifier returns the name of a package, which it imports if need be.
func (f *fixer) qualifier(path, name string) string {
	for _, spec := range f.file.Imports {
		if imported := f.PkgNameOf(spec); imported != nil && imported.Imported().Path() == path && f.lookup(imported.Name()) == imported {
			return imported.Name()
		}
	}
	f.failed = f.failed || f.lookup(name) != nil
	f.imports = append(f.imports, strconv.Quote(path))
	return name
}

func (f *fixer) addImports() {
	slices.Sort(f.imports)
	lines := "\n\t" + strings.Join(f.imports, "\n\t")
	for _, decl := range f.file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && decl.Lparen.IsValid() && len(decl.Specs) > 0 {
			f.insert(decl.Lparen+1, lines)
			return
		}
	}
	file := f.Fset.File(f.file.Package)
	if next := file.PositionFor(f.file.Name.Pos(), false).Line + 1; next <= file.LineCount() {
		f.insert(file.LineStart(next), "\nimport ("+lines+"\n)\n")
	} else {
		f.failed = true
	}
}

// source returns the text of a short expression that may be evaluated again.
func (f *fixer) source(e ast.Expr) string {
	f.failed = f.failed || !f.Repeatable(e)
	return types.ExprString(e)
}

// round wraps a product in a conversion to its own type.
func (c *Checker) round(product ast.Node) *analysis.SuggestedFix {
	f := c.fixAt(product)
	x, op, y := code.Arithmetic(product)
	t := c.TypeOf(x)
	if e, ok := product.(ast.Expr); ok {
		t = c.TypeOf(e)
	}
	name := f.conversionTo(t)
	parent, _, _ := c.Parent(product)
	switch _, isSum := y.(*ast.BinaryExpr); product := product.(type) {
	case *ast.AssignStmt:
		open, closing := "", ")"
		if isSum {
			open, closing = "(", "))"
		}
		f.replace(product.TokPos, y.Pos(), fmt.Sprintf("= %s(%s %s %s", name, f.source(x), op, open))
		f.insert(y.End(), closing)
	default:
		if paren, ok := c.At(product).Parent().Node().(*ast.ParenExpr); ok && paren != parent {
			f.insert(paren.Pos(), name)
		} else {
			f.insert(product.Pos(), name+"(")
			f.insert(product.End(), ")")
		}
	}
	return f.done("Round the product")
}

func (f *fixer) conversionTo(t types.Type) string {
	var obj types.Object
	switch t := t.(type) {
	case *types.Basic:
		obj = types.Universe.Lookup(t.Name())
	case interface{ Obj() *types.TypeName }:
		obj = t.Obj()
	}
	switch named, _ := t.(*types.Named); {
	case obj == nil || named != nil && named.TypeArgs().Len() > 0:
	case f.lookup(obj.Name()) == obj:
		return obj.Name()
	case obj.Pkg() != f.Pkg && obj.Exported() && slices.Contains(f.Pkg.Imports(), obj.Pkg()):
		return f.qualifier(obj.Pkg().Path(), obj.Pkg().Name()) + "." + obj.Name()
	}
	f.failed = true
	return ""
}
