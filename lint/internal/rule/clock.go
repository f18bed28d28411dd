package rule

import (
	"go/ast"
	"go/constant"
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

// parsedZones reports time.Parse with a layout such as time.RFC1123. It looks
// the zone's abbreviation up in the local zone, and takes any other for UTC.
func (c *Checker) parsedZones() {
	for cursor := range c.Root.Preorder((*ast.CallExpr)(nil)) {
		call, name := c.Call(cursor.Node())
		if name != "time.Parse" || c.Types[call.Args[0]].Value == nil {
			continue
		}
		if layout := constant.StringVal(c.Types[call.Args[0]].Value); strings.Contains(layout, "MST") && !strings.Contains(layout, "07") {
			f := finding(hazard.Site{Hazard: hazard.LocalZone, Cursor: cursor, Name: "time.Parse of a zone's abbreviation"})
			f.Advice = "use time.ParseInLocation, or a layout with a numeric offset"
			c.report(f)
		}
	}
}
