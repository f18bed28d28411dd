package rule

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/order"
)

// A fixer builds the edits of one fix. It gives up when a name that the fix
// needs is taken.
type fixer struct {
	*Checker
	at     ast.Node
	file   *ast.File
	edits  []analysis.TextEdit
	failed bool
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
	for _, decl := range f.file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && decl.Lparen.IsValid() && len(decl.Specs) > 0 {
			f.insert(decl.Lparen+1, "\n\t"+strconv.Quote(path))
			return name
		}
	}
	after := f.Fset.File(f.file.Package)
	f.insert(after.LineStart(after.PositionFor(f.file.Name.Pos(), false).Line+1), "\nimport "+strconv.Quote(path)+"\n")
	return name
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

// sortKeys makes an iteration visit the keys in order.
func (c *Checker) sortKeys(site hazard.Site) *analysis.SuggestedFix {
	f := c.fixAt(site.Node())
	if v := c.FileVersions[f.file]; v != "" && version.Compare(v, "go1.23") < 0 {
		return nil
	}
	if loop, ok := site.Node().(*ast.RangeStmt); ok && c.hasOrderedKeys(loop.X) {
		f.sortLoop(loop)
		return f.done("Range over the sorted keys")
	}
	call, name := c.Call(site.Node())
	if name != "maps.Keys" || !c.hasOrderedKeys(call.Args[0]) {
		return nil
	}
	// An iterator that is kept for later would see later changes to the map; a sorted copy would not.
	parent, role, _ := c.Parent(call)
	if outer, name := c.Call(parent); name == "slices.Collect" {
		if sel, ok := outer.Fun.(*ast.SelectorExpr); ok {
			f.replace(sel.Sel.Pos(), sel.Sel.End(), "Sorted")
			return f.done("Sort the keys")
		}
	}
	if loop, ok := parent.(*ast.RangeStmt); ok && role == edge.RangeStmt_X && loop.Key != nil {
		described := order.MapLoop(c.Effects, loop)
		described.Over = call.Args[0]
		if !c.Effects.Behaviour(described).Mutates {
			f.insert(loop.Key.Pos(), "_, ")
			f.insert(call.Pos(), f.qualifier("slices", "slices")+".Sorted(")
			f.insert(call.End(), ")")
			return f.done("Range over the sorted keys")
		}
	}
	return nil
}

func (c *Checker) hasOrderedKeys(e ast.Expr) bool {
	m, ok := c.TypeOf(e).Underlying().(*types.Map)
	return ok && !isGeneric(m.Key()) && hazard.IsBasic(m.Key(), types.IsInteger|types.IsString)
}

func (f *fixer) sortLoop(loop *ast.RangeStmt) {
	behaviour := f.Effects.Behaviour(order.MapLoop(f.Effects, loop))
	m, key, value := f.source(loop.X), nameOf(loop.Key), nameOf(loop.Value)
	if _, deref := loop.X.(*ast.StarExpr); deref {
		m = "(" + m + ")"
	}
	if key == "_" {
		key = unusedName(loop, "key")
	}
	// The lookup must find the same map, and its variable must not clash with the body's.
	mentioned := names(loop.X)
	if loop.Tok == token.ASSIGN || behaviour.Rebinds || mentioned[key] || f.Scopes[loop.Body].Lookup(value) != nil {
		f.failed = true
	}
	slicesName := f.qualifier("slices", "slices")
	f.replace(loop.For, loop.X.End(), fmt.Sprintf("for _, %s := range %s.Sorted(%s.Keys(%s))",
		key, slicesName, f.qualifier("maps", "maps"), types.ExprString(loop.X)))

	var lookup string
	switch {
	case behaviour.Mutates: // an entry that is deleted before its turn must still be skipped
		present := unusedName(loop, "ok")
		lookup = fmt.Sprintf("\n%s, %s := %s[%s]\nif !%[2]s {\ncontinue\n}", value, present, m, key)
	case value != "_":
		lookup = fmt.Sprintf("\n%s := %s[%s]", value, m, key)
	case nameOf(loop.Key) == "_":
		f.failed = true
	}
	if lookup != "" && len(loop.Body.List) > 0 {
		f.insert(f.firstLine(loop.Body), strings.TrimPrefix(lookup, "\n")+"\n")
	}
}

// firstLine returns where a statement can go before all others in a block,
// leaving a comment on the brace's line in place.
func (f *fixer) firstLine(block *ast.BlockStmt) token.Pos {
	file := f.Fset.File(block.Lbrace)
	line := file.PositionFor(block.Lbrace, false).Line
	if file.PositionFor(block.List[0].Pos(), false).Line == line {
		return block.List[0].Pos()
	}
	start := file.LineStart(line + 1)
	for _, group := range f.file.Comments {
		if group.Pos() < start && start < group.End() {
			return block.List[0].Pos()
		}
	}
	return start
}

func nameOf(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Name
	}
	return "_"
}

func names(n ast.Node) map[string]bool {
	set := map[string]bool{}
	for part := range ast.Preorder(n) {
		if id, ok := part.(*ast.Ident); ok {
			set[id.Name] = true
		}
	}
	return set
}

func unusedName(n ast.Node, stem string) string {
	taken, name := names(n), stem
	for i := 2; taken[name]; i++ {
		name = stem + strconv.Itoa(i)
	}
	return name
}
