package rule

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/order"
)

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
