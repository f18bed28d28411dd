package effect

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
)

// A conflict between two iterations only says that nothing shows them to commute.
// This file picks out the conflicts that show them not to.

func (w *walker) evidence() Escape {
	sorted := w.sortedAfterwards()
	accesses := slices.DeleteFunc(withoutRepeats(slices.Concat(w.accesses, w.details)), func(a Access) bool {
		idle := !a.changes() && !a.callee && a.node != nil && (w.keepsHouse(a.node) || w.tracksHighest(a))
		return !a.credible() || idle || w.filledInTurn(a) != nil || w.fillsOneOf(sorted, a)
	})
	changes := slices.DeleteFunc(slices.Clone(accesses), func(a Access) bool {
		return !a.changes() || a.opaque() || w.mayEndAlike(a)
	})
	slices.SortStableFunc(changes, func(a, b Access) int { return cmp.Compare(a.Doubt, b.Doubt) })
	for _, change := range changes {
		if (conflicts(change, change) || change.Manner == Draws && change.once == nil) && w.keepsOrder(change) && !w.unseen(change, w.SeemsOnlyLogged) {
			return Escape{Evident, w.describe(change)}
		}
	}
	for _, change := range changes {
		if slices.ContainsFunc(accesses, func(a Access) bool { return conflicts(change, a) && w.interferes(change, a) }) {
			return Escape{Evident, interference(change)}
		}
	}
	return Escape{}
}

// withoutRepeats drops the accesses that come again because a literal is walked at each of its calls.
func withoutRepeats(accesses []Access) []Access {
	seen := map[ast.Node][]Access{}
	return slices.DeleteFunc(accesses, func(a Access) bool {
		repeat := slices.ContainsFunc(seen[a.node], func(b Access) bool {
			return a.equal(b) && a.Uses == b.Uses && a.Manner == b.Manner && a.Doubt >= b.Doubt && a.once == b.once && a.callee == b.callee
		})
		if !repeat {
			seen[a.node] = append(seen[a.node], a)
		}
		return repeat
	})
}

// keepsOrder reports whether making a change for each entry evidently leaves a trace of their order.
func (w *walker) keepsOrder(a Access) bool {
	if w.isReset(a.Place) {
		return false
	}
	switch a.Manner {
	case Draws:
		return a.Place.common()
	case Writes:
		return a.Place.common() && a.Uses != 0 && (a.Place.Root.Name != "os.Stdout" || a.Uses.evident())
	case Appends, Sends:
		return a.Place.common() && a.Uses.evident() && w.listShows(a)
	case Otherwise, Resets:
		_, byCall := a.node.(*ast.CallExpr) // of callees' stores, only that of a plain setter counts
		setter := byCall && a.Doubt == 0 && !a.detail && a.Place.last().Kind == Field
		if a.Op != Set || a.callee && !setter || w.isScratch(a) || a.Place.staysWithEntry() {
			return false
		}
	}
	oneVariable := a.Place.common() && (a.Manner == Steps || a.Place.last().Kind != ArrayIndex)
	return a.Uses.evident() && (oneVariable || w.collides(a))
}

// interferes reports whether a, in one iteration, evidently sees or undoes the change of another.
func (w *walker) interferes(change, a Access) bool {
	if a.node == nil { // the loop's own reading of its entry
		return len(change.Place.Steps) == len(a.Place.Steps) && change.Place.Root == a.Place.Root && w.touchesAnother(change)
	}
	if !change.Place.sameVariable(a.Place) {
		return false
	}
	direct, common := !change.callee && !a.callee, change.Place.common() && !w.isReset(change.Place)
	switch {
	case a.Op == Count:
		return direct && change.Place.Root.Kind == Variable && w.counts(a.node) && (change.Op != Init || code.Within(a.node.Pos(), change.node))
	case a.Op == Read && (change.Place.own() >= 0 || a.Place.own() >= 0): // one entry looks at another
		return a.Uses != 0 && (change.Manner == Steps || change.Op == Set && change.Uses != 0 && change.Place.last().Kind == Field)
	case a.Op == Read && change.Manner == Steps:
		return common || change.Place.tallied()
	case a.Op == Read && change.Op == Append:
		length, _, _ := w.Parent(a.node)
		return direct && common && w.counts(length)
	case a.Op == Read:
		return direct && change.Op == Set && !w.resizes(change) && !w.isScratch(change) && w.handsOver(change)
	case !a.changes() || a.equal(change) || !common || w.unseen(change, w.SeemsOnlyLogged):
		return false
	case change.Manner == Steps && a.Manner == Steps:
		return true
	}
	return change.Doubt|a.Doubt == 0 && change.Op == Set && a.Op == Set && change.Uses|a.Uses == 0 && w.exclusive(change.node, a.node)
}

// counts recognises a len(x) that is more than a test for emptiness or a bound on an index.
func (w *walker) counts(length ast.Node) bool {
	if _, name := w.Call(length); name != "len" {
		return false
	}
	parent, role, _ := w.Parent(length)
	_, _, y := code.Arithmetic(parent)
	limit, constant := w.Number(y)
	_, user := w.Call(parent)
	return user != "make" && !isComparison(parent) || role == edge.BinaryExpr_X && (!constant || limit > 0)
}

// handsOver reports whether a store, which a later iteration reads, tells it
// about this one: it is of the entry, or it says that something has been taken.
func (w *walker) handsOver(change Access) bool {
	if change.Uses.evident() {
		return change.Place.common() || w.collides(change)
	}
	assign, ok := change.node.(*ast.AssignStmt)
	flag := ok && (hazard.IsBasic(w.TypeOf(change.target), types.IsBoolean) || w.Fixed(assign.Rhs[0]) || change.Place.indexed())
	return flag && (change.Place.common() || w.collides(change)) && slices.ContainsFunc(w.accesses, func(a Access) bool {
		return a.changes() && a.Place.own() >= 0 && !a.callee
	})
}

// touchesAnother reports whether a change to the loop's map is evidently not to the current entry.
func (w *walker) touchesAnother(change Access) bool {
	if call, name := w.Call(change.node); name == "delete" {
		key := w.Resolve(call.Args[1])
		keyedOtherwise := len(w.loop.Items) > 1 && w.loop.Items[1].Fields != nil
		return len(w.loop.Vars) > 1 && w.Same(key, w.loop.Vars[1]) || base(key) != nil && keyedOtherwise || !w.mayIdentify(key)
	}
	return change.Manner == Steps || change.Place.last().Key.Shape != "" || change.Uses != 0 && w.collides(change)
}

// exclusive reports whether neither of two nodes is in a block that holds the other.
func (w *walker) exclusive(a, b ast.Node) bool {
	return !code.Within(b.Pos(), w.blockOf(a)) && !code.Within(a.Pos(), w.blockOf(b))
}

func (w *walker) blockOf(n ast.Node) ast.Node {
	for around := range w.Ancestors(n) {
		if code.Statements(around) != nil {
			return around
		}
	}
	return n
}

// collides reports whether the loop itself changes a slot that several entries evidently pick.
func (w *walker) collides(a Access) bool {
	if a.callee || a.Place.Root.Kind != Variable {
		return false
	}
	checked := slices.ContainsFunc(w.accesses[1:], func(look Access) bool {
		return look.Place.last().Kind == Element && look.Place.leadsTo(a.Place) &&
			(look.Op == Init || look.Op == Read && look.node.End() <= a.node.Pos())
	})
	if !checked && w.isTable(w.loop.Over) {
		return false
	}
	picked := checked && a.Place.tallied()
	for e := a.target; e != nil; e = base(e) {
		if v := w.local(e); v != nil && w.locals[v].Uses.evident() && !checked && hazard.Is[*types.Pointer](v.Type()) {
			return false // each entry may lead to another container
		}
		if slot, ok := ast.Unparen(e).(*ast.IndexExpr); ok {
			if picked = true; !w.recurs(slot.Index, checked) {
				return false
			}
		}
	}
	return picked
}

// gathers reports whether several entries evidently append different items to one slice.
func (w *walker) gathers(a Access) bool {
	group, grouped := ast.Unparen(a.target).(*ast.IndexExpr)
	if grouped && code.IsLocal(w.Var(group.X)) && !w.recurs(group.Index, true) {
		return false
	}
	return a.Uses != 0 && (a.Place.common() || a.Place.tallied() || grouped) && !w.inOwnCase(a.node)
}
