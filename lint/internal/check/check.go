// Package check is the analyzer: it finds a package's simulation code, applies
// the rules and the exceptions to it, and tells importers what its functions reach.
package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
	"github.com/sametick/sametick/lint/internal/rule"
)

// Manual is the address of the rules' documentation.
const Manual = "https://github.com/sametick/sametick/blob/main/docs/lint.md"

// A Result is the outcome for one package.
type Result struct {
	Simulation bool // whether the package has any simulation code
	Findings   []Finding
	Exceptions []Exception
}

// A Finding is one report.
type Finding struct {
	Position token.Position
	Rule     hazard.Rule
	Message  string
	Chain    []rule.Step // from Position to the guilty line, if that is elsewhere
	Edits    []Edit
}

// An Edit replaces a range of bytes in the finding's file.
type Edit struct {
	Start, End int
	Text       string
}

// An Exception is an allow comment that is in force.
type Exception struct {
	Position token.Position
	Rule     string // as it is written
	Reason   string
}

// A fact is what importers need to know about an exported function or variable.
type fact struct {
	Reaches []Reach
	Effects *effect.Summary
	Fusion  *rule.Fusion
}

func (*fact) AFact() {}

// New returns an analyzer that follows options, and whose flags set them.
func New(options *Options) *analysis.Analyzer {
	analyzer := &analysis.Analyzer{
		Name: "detlint",
		Doc: `report code that can make a simulation differ between machines or runs

It checks the packages and functions whose doc comment has //detlint:sim.`,
		URL:        Manual,
		FactTypes:  []analysis.Fact{new(fact)},
		ResultType: reflect.TypeFor[*Result](),
		Run:        func(pass *analysis.Pass) (any, error) { return run(pass, *options), nil },
	}
	options.Register(&analyzer.Flags)
	return analyzer
}

type checker struct {
	pass    *analysis.Pass
	options Options
	files   []*ast.File
	markers
	rules  *rule.Checker
	units  []*unit
	unitOf map[types.Object]*unit

	result      Result
	diagnostics []analysis.Diagnostic
}

func run(pass *analysis.Pass, options Options) *Result {
	c := &checker{pass: pass, options: options}
	for _, file := range pass.Files {
		if !strings.HasSuffix(pass.Fset.Position(file.Package).Filename, "_test.go") {
			c.files = append(c.files, file)
		}
	}
	c.readMarkers()
	standard := isStandard(pass)
	if standard && !options.All && c.pkg == nil && len(c.funcs) == 0 {
		return &c.result
	}
	effects := effect.New(code.Index(pass.Fset, c.files, pass.Pkg, pass.TypesInfo),
		func(fn *types.Func) *effect.Summary { return c.imported(fn).Effects })
	c.rules = rule.New(effects, func(fn *types.Func) *rule.Fusion { return c.imported(fn).Fusion })
	c.buildGraph()
	c.markScope()
	c.spread()
	c.reportFindings()
	c.reportExceptions()
	if !standard {
		c.export()
	}
	slices.SortStableFunc(c.diagnostics, func(a, b analysis.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
	for _, d := range c.diagnostics {
		pass.Report(d)
	}
	return &c.result
}

func isStandard(pass *analysis.Pass) bool {
	first, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	inModule := pass.Module != nil && pass.Module.Path != "" && pass.Module.Path != "std"
	return !inModule && !strings.Contains(first, ".")
}

func (c *checker) imported(obj types.Object) (f fact) {
	if obj.Pkg() != nil && obj.Pkg() != c.pass.Pkg {
		c.pass.ImportObjectFact(obj, &f)
	}
	return f
}

func (c *checker) export() {
	for _, u := range c.units {
		for _, obj := range u.objects {
			if !obj.Exported() {
				continue
			}
			f := &fact{Reaches: u.reaches}
			if fn, ok := obj.(*types.Func); ok {
				f.Effects, f.Fusion = c.rules.Effects.Summary(fn), c.rules.Fusion(fn)
			}
			if f.Reaches != nil || f.Effects != nil || f.Fusion != nil {
				c.pass.ExportObjectFact(obj, f)
			}
		}
	}
}

func (c *checker) reportFindings() {
	c.result.Simulation = c.pkg != nil || c.options.All && len(c.files) > 0 || len(c.funcs) > 0
	for _, u := range c.units {
		for _, f := range u.findings {
			e := c.excepted(f.Rule, f.Node, f.Trigger)
			switch {
			case u.policy != nil && !u.policy.reports(f):
			case e != nil:
				e.used = true
			case u.policy != nil:
				c.reportFinding(u, f)
			}
		}
	}
}

func (p Policy) reports(f rule.Finding) bool {
	if f.Rule != hazard.RuleFloat {
		return !f.Banned || p.BanMaps
	}
	// Under the ban a line's floats are reported once, whatever else is wrong with them.
	return f.Banned != p.PortableFloats || f.Chain != nil
}

func (c *checker) reportFinding(u *unit, f rule.Finding) {
	message := f.Why + "; " + f.Advice
	if f.Chain != nil {
		message = describe(f.Chain) + ": " + message
	}
	if u.via != "" {
		message += "; " + u.via + " gets here"
	}
	if f.Rule == hazard.RuleMapOrder && u.policy.BanMaps {
		f.Fix = nil // its result would still iterate over the map
	}
	c.report(Finding{Rule: f.Rule, Message: message, Chain: f.Chain}, f.Node, f.Fix)
}

// describe puts a chain on one line.
func describe(chain []rule.Step) string {
	var names []string
	for _, step := range chain[:len(chain)-1] {
		names = append(names, step.Name)
	}
	guilty := chain[len(chain)-1].Position
	file := filepath.Base(filepath.Dir(guilty.Filename)) + "/" + filepath.Base(guilty.Filename)
	return fmt.Sprintf("%s -> %s:%d", strings.Join(names, " -> "), file, guilty.Line)
}

func (c *checker) report(f Finding, at ast.Node, fix *analysis.SuggestedFix) {
	f.Position = c.pass.Fset.Position(at.Pos())
	if slices.ContainsFunc(c.result.Findings[max(0, len(c.result.Findings)-8):], func(known Finding) bool {
		return known.Position == f.Position && known.Rule == f.Rule
	}) {
		return
	}
	d := analysis.Diagnostic{
		Pos: at.Pos(), Category: string(f.Rule), URL: Manual + "#" + string(f.Rule),
		Message: fmt.Sprintf("%s (%s)", f.Message, f.Rule),
	}
	if _, isStatement := at.(ast.Stmt); !isStatement {
		d.End = at.End()
	}
	// After a line directive, as in cgo's output, offsets are not those of the user's file.
	if fix != nil && f.Position == c.pass.Fset.PositionFor(at.Pos(), false) {
		d.SuggestedFixes = []analysis.SuggestedFix{*fix}
		file := c.pass.Fset.File(at.Pos())
		for _, edit := range fix.TextEdits {
			f.Edits = append(f.Edits, Edit{file.Offset(edit.Pos), file.Offset(edit.End), string(edit.NewText)})
		}
	}
	c.result.Findings, c.diagnostics = append(c.result.Findings, f), append(c.diagnostics, d)
}

func (c *checker) reportExceptions() {
	for _, e := range c.exceptions {
		if !e.used {
			c.report(Finding{Rule: RuleMarker, Message: "this exception suppresses nothing; delete it"}, e.comment, nil)
			continue
		}
		c.result.Exceptions = append(c.result.Exceptions, Exception{c.pass.Fset.Position(e.comment.Pos()), e.name, e.reason})
	}
}
