package rule

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
)

// method returns the call of which e is the receiver, or nil.
func (c *Checker) method(e ast.Expr) (*ast.CallExpr, string) {
	if selector, role, _ := c.Parent(e); role == edge.SelectorExpr_X {
		if call, role, _ := c.Parent(selector); role == edge.CallExpr_Fun {
			return c.Call(call)
		}
	}
	return nil, ""
}

// zoneShows reports whether anything depends on the zone of a local time.
func (c *Checker) zoneShows(local ast.Node) bool {
	if _, called := local.(*ast.CallExpr); !called {
		return true
	}
	shows := false
	flow := c.Follow(local, func(e ast.Expr) ast.Node {
		call, name := c.method(e)
		if parent, role, _ := c.Parent(e); role == edge.CallExpr_Args {
			call, name = c.Call(parent)
		}
		switch strings.TrimPrefix(name, "time.Time.") {
		case "Add", "Round", "Truncate":
			return call
		case "UTC", "In", "Sub", "Before", "After", "Equal", "Compare", "IsZero", "Second", "Nanosecond",
			"Unix", "UnixMilli", "UnixMicro", "UnixNano":
		default:
			shows = shows || call == nil || !c.Logs(call)
		}
		return nil
	})
	return shows || flow.Leaves
}

func (c *Checker) loadsUTC(n ast.Node) bool {
	call, name := c.Call(n)
	if name != "time.LoadLocation" {
		return false
	}
	zone := c.Types[call.Args[0]].Value
	return zone != nil && slices.Contains([]string{"", "UTC"}, constant.StringVal(zone))
}

// onlyLogged reports whether a value from outside reaches a log and nothing else.
func (c *Checker) onlyLogged(site hazard.Site) bool {
	e, ok := site.Node().(ast.Expr)
	if !ok || site.Rule != hazard.RuleClock && site.Rule != hazard.RuleEnvironment && site.Hazard != hazard.Address {
		return false
	}
	if call, _ := c.Call(e); call != nil && c.Logs(call) {
		return true
	}
	if site.Pin != hazard.PinValue || hazard.Is[*types.Signature](c.TypeOf(e)) {
		return false
	}
	logged, used := false, false
	flow := c.Follow(e, func(e ast.Expr) ast.Node {
		parent, role, _ := c.Parent(e)
		call, name := c.method(e)
		if role == edge.CallExpr_Args {
			call, name = c.Call(parent)
		}
		switch {
		case call != nil && c.Logs(call):
			logged = true
		case call != nil && (c.Converted(call) != nil || strings.HasPrefix(name, "time.") || strings.HasPrefix(name, "fmt.Sprint")):
			return call
		case role == edge.BinaryExpr_X || role == edge.BinaryExpr_Y:
			return parent
		case role == edge.IfStmt_Cond && c.logsOnly(parent.(*ast.IfStmt)):
			logged = true
		default:
			used = true
		}
		return nil
	})
	for holder := range flow.Holders {
		used = used || holder.IsField() // state may be hashed without being mentioned
	}
	return logged && !used && !flow.Leaves
}

func (c *Checker) logsOnly(s *ast.IfStmt) bool {
	return s.Else == nil && len(s.Body.List) > 0 && !slices.ContainsFunc(s.Body.List, func(stmt ast.Stmt) bool {
		line, ok := stmt.(*ast.ExprStmt)
		if !ok {
			return true
		}
		call, name := c.Call(line.X)
		return call == nil || !c.Logs(call) || strings.Contains(name, "Fatal") || strings.Contains(name, "Panic")
	})
}
