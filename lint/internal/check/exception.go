package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/rule"
)

type line struct {
	file   string
	number int
}

// An exception is a well-formed allow comment.
type exception struct {
	comment *ast.Comment
	name    string // the rules as they are written
	rules   []hazard.Rule
	reason  string
	used    map[hazard.Rule]bool
}

func (c *checker) lineOf(pos token.Pos) line {
	position := c.pass.Fset.Position(pos)
	return line{position.Filename, position.Line}
}

func (c *checker) readAllow(file *ast.File, group *ast.CommentGroup, comment *ast.Comment, documented ast.Node, words []string) error {
	if len(words) == 0 {
		return errors.New("//detlint:allow needs a rule and a reason")
	}
	e := &exception{comment: comment, name: words[0], reason: strings.Join(words[1:], " ")}
	for name := range strings.SplitSeq(words[0], ",") {
		if !slices.ContainsFunc(rule.All, func(d rule.Description) bool { return string(d.Rule) == name }) {
			return fmt.Errorf("//detlint:allow names the unknown rule %q; the rules are %s", name, ruleNames())
		}
		e.rules = append(e.rules, hazard.Rule(name))
	}
	if e.reason == "" {
		return fmt.Errorf("//detlint:allow %s needs a reason: say why this cannot change the simulation", words[0])
	}
	switch lines := c.pass.Fset.File(comment.Pos()); {
	case documented != nil:
		c.addException(e, documented.Pos(), documented.End())
	case c.startsLine(file, comment):
		next := lines.LineStart(min(lines.PositionFor(group.End(), false).Line+1, lines.LineCount()))
		c.addException(e, next, next)
	default:
		c.addException(e, comment.Pos(), comment.Pos())
	}
	return nil
}

func (c *checker) addException(e *exception, from, to token.Pos) {
	e.used = map[hazard.Rule]bool{}
	c.exceptions = append(c.exceptions, e)
	for l, last := c.lineOf(from), c.lineOf(to); l.number <= last.number; l.number++ {
		c.byLine[l] = append([]*exception{e}, c.byLine[l]...) // the narrowest comes first
	}
}

// startsLine reports whether no code precedes a comment on its line.
func (c *checker) startsLine(file *ast.File, comment *ast.Comment) bool {
	lines := c.pass.Fset.File(comment.Pos())
	start, alone := lines.LineStart(lines.PositionFor(comment.Pos(), false).Line), true
	ast.Inspect(file, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); n == nil || isComment || n.End() <= start || n.Pos() > comment.Pos() {
			return false
		}
		alone = alone && n.Pos() < start && n.End() > comment.Pos()
		return alone
	})
	return alone
}

func ruleNames() string {
	var names []string
	for _, description := range rule.All {
		names = append(names, string(description.Rule))
	}
	return strings.Join(names, ", ")
}

// excepted returns the exception that covers a rule at one of the nodes, or nil.
func (c *checker) excepted(r hazard.Rule, nodes ...ast.Node) *exception {
	for _, n := range nodes {
		for _, e := range c.byLine[c.lineOf(n.Pos())] {
			if slices.Contains(e.rules, r) {
				return e
			}
		}
	}
	return nil
}
