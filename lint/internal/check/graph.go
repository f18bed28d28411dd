package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
	"github.com/sametick/sametick/lint/internal/order"
	"github.com/sametick/sametick/lint/internal/rule"
)

// A unit is a top-level declaration: a function, or the spec of variables, constants or a type.
type unit struct {
	node     ast.Node
	objects  []types.Object
	findings []rule.Finding
	links    []link
	reaches  []Reach
	policy   *Policy // nil outside simulation code
	via      string  // the marked function that makes it simulation code, if it is not marked itself
}

// A link is a use of a function or of a package-level variable or constant.
type link struct {
	at     ast.Node
	target types.Object
}

// A Reach is a hazard that using a function or variable can run into.
type Reach struct {
	Rule        hazard.Rule
	Why, Advice string
	Chain       []rule.Step   // from inside the function to the guilty line
	Returned    *effect.Items // as in rule.Finding
}

func (c *checker) buildGraph() {
	c.unitOf = map[types.Object]*unit{}
	for _, file := range c.files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				c.addUnit(decl, decl.Name)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if values, ok := spec.(*ast.ValueSpec); ok {
						c.addUnit(spec, values.Names...)
					} else {
						c.addUnit(spec)
					}
				}
			}
		}
	}
	slices.SortFunc(c.units, func(a, b *unit) int { return int(a.node.Pos() - b.node.Pos()) })
	for _, f := range c.rules.Findings() {
		i, exact := slices.BinarySearchFunc(c.units, f.Trigger.Pos(), func(u *unit, pos token.Pos) int { return int(u.node.Pos() - pos) })
		if !exact {
			i--
		}
		c.units[i].findings = append(c.units[i].findings, f)
	}
}

func (c *checker) addUnit(node ast.Node, names ...*ast.Ident) {
	u, p := &unit{node: node}, c.rules.Package
	for _, name := range names {
		if obj := p.Defs[name]; obj != nil {
			u.objects, c.unitOf[obj] = append(u.objects, obj), u
		}
	}
	for at := range p.At(node).Preorder() {
		e, ok := at.Node().(ast.Expr)
		if !ok {
			continue
		}
		if id, ok := e.(*ast.Ident); ok && p.Uses[id] != nil {
			if obj := p.Object(id); hazard.Name(obj) != "" && !hazard.Listed(obj) {
				u.links = append(u.links, link{hazard.Use(at, obj).Node(), obj})
			}
		}
		u.links = append(u.links, methodsExposed(p, e)...)
	}
	c.units = append(c.units, u)
}

// methodsExposed links to the methods that putting e in an interface makes
// callable. That stands in for following calls through interfaces, which would
// blame the real clock for every use of an injected one.
func methodsExposed(p *code.Package, e ast.Expr) (links []link) {
	found := p.Types[e]
	if !found.IsValue() || types.IsInterface(found.Type) {
		return nil
	}
	if named, ok := types.Unalias(code.Pointee(found.Type)).(*types.Named); !ok || named.NumMethods() == 0 && !hazard.Is[*types.Struct](named) {
		return nil
	}
	wanted := wantedType(p, e)
	if wanted == nil || !types.IsInterface(wanted) {
		return nil
	}
	for method := range wanted.Underlying().(*types.Interface).Methods() {
		if obj, _, _ := types.LookupFieldOrMethod(found.Type, true, method.Pkg(), method.Name()); obj != nil {
			if fn, ok := obj.(*types.Func); ok {
				links = append(links, link{e, fn.Origin()})
			}
		}
	}
	return links
}

// wantedType returns the type to which e is converted where it stands, or nil.
func wantedType(p *code.Package, e ast.Expr) types.Type {
	if target := p.Destination(e); target != nil {
		if id, ok := target.(*ast.Ident); ok && id.Name == "_" {
			return nil
		}
		return p.TypeOf(target)
	}
	parent, role, i := p.Parent(e)
	if role == edge.KeyValueExpr_Value {
		parent, role, i = p.Parent(parent)
	}
	switch role {
	case edge.ReturnStmt_Results:
		return p.Enclosing(e).Signature.Results().At(i).Type()
	case edge.CompositeLit_Elts:
		lit := parent.(*ast.CompositeLit)
		if field, _ := p.Field(lit, i); field != nil {
			return field.Type()
		}
		if container, ok := p.TypeOf(lit).Underlying().(interface{ Elem() types.Type }); ok {
			return container.Elem()
		}
	case edge.CallExpr_Args:
		fun := p.Types[parent.(*ast.CallExpr).Fun]
		if signature, ok := fun.Type.(*types.Signature); ok && !fun.IsType() && i < signature.Params().Len() {
			return signature.Params().At(i).Type()
		}
		return fun.Type
	}
	return nil
}

// spread gives each unit the shortest chain to a hazard of each rule.
func (c *checker) spread() {
	type arrival struct {
		unit  *unit
		reach Reach
	}
	type user struct {
		unit *unit
		link link
	}
	var queue []arrival
	add := func(u *unit, r Reach) {
		if !slices.ContainsFunc(u.reaches, func(known Reach) bool {
			return known.Rule == r.Rule && (known.Returned == nil || r.Returned != nil)
		}) {
			u.reaches, queue = append(u.reaches, r), append(queue, arrival{u, r})
		}
	}
	users := map[*unit][]user{}
	for _, u := range c.units {
		for _, l := range u.links {
			if target := c.unitOf[l.target]; target != nil {
				users[target] = append(users[target], user{u, l})
			} else {
				u.findings = append(u.findings, c.foreignFindings(l)...)
			}
		}
		for _, f := range u.findings {
			if !f.Banned && !c.tunedPerPlatform(f) && c.excepted(f.Rule, f.Node, f.Trigger) == nil {
				add(u, Reach{f.Rule, f.Why, f.Advice, c.chainOf(f), f.Returned})
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, user := range users[queue[i].unit] {
			r, matters := c.through(user.link, queue[i].reach)
			if e := c.excepted(r.Rule, user.link.at); matters && e != nil {
				e.used = e.used || user.unit.policy == nil // in simulation code the guilty line is reported itself
			} else if matters {
				add(user.unit, r)
			}
		}
	}
}

// tunedPerPlatform reports whether a finding is about the platform, in a
// released dependency that has files for several. Fast hashes and codecs are
// full of casts that their build constraints make right.
func (c *checker) tunedPerPlatform(f rule.Finding) bool {
	released := c.pass.Module != nil && c.pass.Module.Version != ""
	platform := f.Rule == hazard.RulePlatform || strings.HasPrefix(f.Why, "cpu.")
	return platform && released && len(c.pass.OtherFiles)+len(c.pass.IgnoredFiles) > 0
}

func (c *checker) chainOf(f rule.Finding) []rule.Step {
	if f.Chain != nil {
		return f.Chain
	}
	return []rule.Step{{Position: c.pass.Fset.Position(f.Node.Pos())}}
}

// through extends a reach by the link that leads to it, and reports whether it still matters.
func (c *checker) through(l link, r Reach) (Reach, bool) {
	call, isCall := l.at.(*ast.CallExpr)
	if r.Returned != nil && isCall && c.rules.Callee(call) == l.target {
		verdict := order.Result(c.rules.Effects, call, *r.Returned)
		if r.Returned = verdict.Returned; verdict.Escape == "" {
			return r, false
		}
	} else {
		r.Returned = nil
	}
	r.Chain = append([]rule.Step{{Name: hazard.ShortName(l.target), Position: c.pass.Fset.Position(l.at.Pos())}}, r.Chain...)
	return r, true
}

// foreignFindings turns what another package's function reaches into findings at its use.
func (c *checker) foreignFindings(l link) (findings []rule.Finding) {
	for _, r := range c.imported(l.target).Reaches {
		r, matters := c.through(l, r)
		if matters && !slices.ContainsFunc(findings, func(f rule.Finding) bool { return f.Rule == r.Rule && f.Returned == nil }) {
			findings = append(findings, rule.Finding{
				Rule: r.Rule, Node: l.at, Trigger: l.at, Why: r.Why, Advice: r.Advice, Returned: r.Returned, Chain: r.Chain,
			})
		}
	}
	return findings
}

// markScope decides which units are simulation code: all of a marked package,
// or else the marked functions and whatever of the package they use.
func (c *checker) markScope() {
	whole := c.pkg
	if whole == nil && c.options.All {
		whole = &c.options.Policy
	}
	var queue []*unit
	for _, u := range c.units {
		u.policy = whole
		if policy, marked := c.funcs[u.node]; marked {
			u.policy, queue = &policy, append(queue, u)
		}
	}
	for i := 0; i < len(queue) && whole == nil; i++ {
		u := queue[i]
		for _, l := range u.links {
			target := c.unitOf[l.target]
			if target == nil || target.policy != nil && target.via == "" {
				continue
			}
			policy := *u.policy
			if target.policy != nil {
				policy = Policy{policy.PortableFloats && target.policy.PortableFloats, policy.BanMaps || target.policy.BanMaps}
			}
			if target.policy == nil || *target.policy != policy {
				target.policy, target.via, queue = &policy, u.via, append(queue, target)
				if target.via == "" {
					target.via = u.node.(*ast.FuncDecl).Name.Name
				}
			}
		}
	}
}
