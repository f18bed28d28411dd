package check

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/rule"
)

// RuleMarker is the rule under which mistakes in markers are reported.
const RuleMarker hazard.Rule = "marker"

const laigeMarker = "LAIGE-DETERM-EXCEPTION"

// MayHaveMarker is true of every source file that has a marker, however mistyped.
func MayHaveMarker(source []byte) bool {
	return bytes.Contains(source, []byte("detlint")) || bytes.Contains(source, []byte(laigeMarker))
}

var (
	attempt = regexp.MustCompile(`^(//|/\*)\s*detlint(\s*:\s*(sim|allow)\b|:[a-z])`)
	laige   = regexp.MustCompile(`// ` + laigeMarker + `: G-R8\s+\S.*`)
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
	used    bool
}

// markers is what the comments of a package say.
type markers struct {
	pkg        *Policy // nil if the package is not marked
	funcs      map[ast.Node]Policy
	exceptions []*exception
	byLine     map[line][]*exception
}

func (c *checker) lineOf(pos token.Pos) line {
	position := c.pass.Fset.Position(pos)
	return line{position.Filename, position.Line}
}

func (c *checker) readMarkers() {
	c.markers = markers{funcs: map[ast.Node]Policy{}, byLine: map[line][]*exception{}}
	for _, file := range c.files {
		c.readPackageMarker(file)
	}
	for _, file := range c.files {
		docs := map[*ast.CommentGroup]ast.Node{}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				docs[decl.Doc] = decl
			case *ast.GenDecl:
				docs[decl.Doc] = decl
			}
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if err := c.readMarker(file, group, comment, docs[group]); err != nil {
					c.report(Finding{Rule: RuleMarker, Message: err.Error()}, comment, nil)
				}
			}
		}
	}
}

func directive(comment *ast.Comment) (verb string, words []string) {
	if rest, ok := strings.CutPrefix(comment.Text, "//detlint:"); ok && strings.TrimLeft(rest, " \t") == rest && rest != "" {
		rest, _, _ = strings.Cut(rest, " // ")
		words = strings.Fields(rest)
		return words[0], words[1:]
	}
	return "", nil
}

func (c *checker) readPackageMarker(file *ast.File) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			verb, settings := directive(comment)
			if verb != "sim" || comment.Pos() > file.Package {
				continue
			}
			policy, err := c.options.with(settings)
			if err == nil && c.pkg != nil && *c.pkg != policy {
				err = errors.New("another file of this package has a //detlint:sim with other settings; keep one")
			}
			if err != nil {
				c.report(Finding{Rule: RuleMarker, Message: err.Error()}, comment, nil)
			}
			if c.pkg == nil {
				c.pkg = &policy
			}
		}
	}
}

func (p Policy) with(settings []string) (Policy, error) {
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if err := p.Set(name, value); err != nil {
			return p, fmt.Errorf("//detlint:sim: %w", err)
		}
	}
	return p, nil
}

func (c *checker) readMarker(file *ast.File, group *ast.CommentGroup, comment *ast.Comment, documented ast.Node) error {
	_, onFunction := documented.(*ast.FuncDecl)
	switch verb, words := directive(comment); {
	case verb == "sim" && comment.Pos() < file.Package:
	case verb == "sim" && onFunction:
		base := c.options.Policy
		if c.pkg != nil {
			base = *c.pkg
		}
		policy, err := base.with(words)
		c.funcs[documented] = policy
		return err
	case verb == "sim":
		return errors.New("//detlint:sim marks nothing here; put it in the doc comment of the package or of a function")
	case verb == "allow":
		return c.readAllow(file, group, comment, documented, words)
	case verb != "":
		return fmt.Errorf("unknown marker //detlint:%s; there are //detlint:sim and //detlint:allow", verb)
	case attempt.MatchString(comment.Text) && !strings.HasPrefix(comment.Text, "//\t"):
		return errors.New("this marker has no effect; write //detlint:sim or //detlint:allow, with no spaces before or in it")
	case laige.MatchString(comment.Text):
		_, reason, _ := strings.Cut(laige.FindString(comment.Text), "G-R8")
		e := &exception{comment: comment, name: "G-R8", reason: strings.TrimSpace(reason)}
		for _, description := range rule.All {
			e.rules = append(e.rules, description.Rule)
		}
		c.addException(e, comment.Pos(), comment.Pos())
	case strings.Contains(comment.Text, laigeMarker):
		return errors.New("this exception has no effect; write // " + laigeMarker + ": G-R8 and then the reason")
	}
	return nil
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
