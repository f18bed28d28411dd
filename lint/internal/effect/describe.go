package effect

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

func interference(change Access) string {
	return "one iteration changes " + subject(change) + " and another uses it"
}

func halfDone(change Access) string {
	return "the loop can stop early, having changed " + subject(change) + " for only some entries"
}

func subject(a Access) string {
	if a.target != nil {
		return code.Short(a.target)
	}
	if call, ok := a.node.(*ast.CallExpr); ok {
		return cmp.Or(a.Place.name(), "state") + " through " + code.Short(call.Fun)
	}
	return "shared state"
}

// name returns the last field on a path, with its type, or else the variable at which the path starts.
func (p Place) name() string {
	name, _, _ := strings.Cut(p.Root.Name[strings.LastIndex(p.Root.Name, "/")+1:], "@")
	for _, step := range p.Steps {
		switch {
		case step.Kind == Field:
			name += "." + step.Name
		case step.picksSlot(), step.Kind == ArrayIndex:
			name += "[…]"
		}
	}
	if p.Root.Kind == Unknown {
		return ""
	}
	return name
}

var verbs = map[Manner]string{Otherwise: "overwrites", Resets: "overwrites", Steps: "updates", Appends: "appends to", Writes: "writes to", Draws: "draws from", Sends: "sends on"}

func (w *walker) describe(a Access) string {
	if call, ok := a.node.(*ast.CallExpr); ok {
		how := "the loop calls " + code.Short(call.Fun) + " in that order"
		if name := a.Place.name(); name != "" && (a.Op == Set || a.Manner != Otherwise) {
			how += ", which " + verbs[a.Manner] + " " + name
		}
		return how
	}
	if _, op, _ := code.Arithmetic(a.node); op != token.ILLEGAL && hazard.IsBasic(w.TypeOf(a.target), types.IsFloat) {
		return "the rounding of " + subject(a) + " depends on that order"
	}
	if a.Op == Set {
		return "what ends up in " + subject(a) + " depends on that order"
	}
	if a.Manner == Sends {
		return "the loop sends on " + subject(a) + " in that order"
	}
	return "the loop uses " + subject(a) + " in that order"
}
