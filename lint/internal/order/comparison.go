package order

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/hazard"
	"github.com/sametick/sametick/lint/internal/code"
	"github.com/sametick/sametick/lint/internal/effect"
	"github.com/sametick/sametick/lint/internal/formula"
)

// The two items that a comparison is asked about, and their indices. No function has so many inputs.
var (
	first, second           = formula.Input(100), formula.Input(101)
	firstIndex, secondIndex = formula.Input(102), formula.Input(103)
)

// sortedBy judges a sort by a function of two items.
func (j judge) sortedBy(sort *ast.CallExpr, compare ast.Expr, items effect.Items) Verdict {
	signature, ok := j.TypeOf(compare).Underlying().(*types.Signature)
	if !ok || signature.Params().Len() != 2 || signature.Results().Len() != 1 {
		return mayTie(sort)
	}
	if f := j.Enclosing(sort); f != nil && f.Object != nil {
		if i := slices.Index(slices.Collect(f.Signature.Params().Variables()), j.Var(compare)); i >= 0 {
			items.SortedBy = i + 1
			return j.returned(f, items)
		}
	}
	threeWay := hazard.IsBasic(signature.Results().At(0).Type(), types.IsInteger)
	ties := j.comparison(sort, j.Formulas.Apply(compare, first, second), threeWay, signature.Params().At(0).Type(), items)
	return ties.and(j.comparatorEffects(j.FuncOf(compare)))
}

// comparatorEffects judges what a comparison, which may be nil, does besides, such as drawing from a generator.
// Only evident effects count, since many a harmless one fills a cache or calls code out of sight.
func (j judge) comparatorEffects(f *code.Func) Verdict {
	if f == nil || f.Signature.Params().Len() != 2 || j.open[f.Node] {
		return Verdict{}
	}
	j.open[f.Node] = true
	defer delete(j.open, f.Node)
	loop := callback(f, effect.Items{}, effect.Items{})
	loop.Filters = true
	if found := j.loop(loop); found.floor() == effect.Evident {
		return evident(found.How)
	}
	return Verdict{}
}

// sortedByIndex judges a sort by a function of two indices into list.
func (j judge) sortedByIndex(sort *ast.CallExpr, list ast.Expr, items effect.Items, less func(...*formula.Term) *formula.Term) Verdict {
	t, ok := code.Pointee(j.TypeOf(list)).Underlying().(*types.Slice)
	if !ok {
		return mayTie(sort)
	}
	whole := j.Formulas.Expr(list, nil)
	comparison := less(firstIndex, secondIndex).Replace(
		[]*formula.Term{whole.At(firstIndex), whole.At(secondIndex)}, []*formula.Term{first, second})
	if comparison.Op == formula.Opaque {
		return mayTie(sort)
	}
	return j.comparison(sort, comparison, false, t.Elem(), items)
}

// sortedByMethod judges a sort by the Less method of list.
func (j judge) sortedByMethod(sort *ast.CallExpr, list ast.Expr, items effect.Items) Verdict {
	found, _, _ := types.LookupFieldOrMethod(j.TypeOf(list), true, j.Pkg, "Less")
	less, _ := found.(*types.Func)
	if strings.HasPrefix(hazard.Name(found), "sort.") && hazard.Is[*types.Slice](j.TypeOf(list)) {
		return Verdict{}
	}
	if less == nil || j.Formulas.Function(less.Origin()) == nil {
		return mayTie(sort)
	}
	return j.sortedByIndex(sort, list, items, func(indices ...*formula.Term) *formula.Term {
		return j.Formulas.Function(less.Origin()).Call(j.Formulas.Expr(list, nil), indices[0], indices[1])
	}).and(j.comparatorEffects(j.FuncAt(j.Decl(less.Origin()))))
}

// comparison judges a sort by the term of its comparison.
func (j judge) comparison(sort *ast.CallExpr, term *formula.Term, threeWay bool, item types.Type, items effect.Items) Verdict {
	level, thorough := effect.Safe, false
	if slices.ContainsFunc(sort.Args, func(arg ast.Expr) bool { return j.Method(arg) != nil }) {
		level = effect.Cleared // the first release could not follow a method value
	}
	understood, cyclic := formula.EachTie(term, first, second, threeWay, func(ties, pinned formula.Ties) {
		identified := func(ties formula.Ties) bool { return ties.Cover(first, item) || items.Identified(ties, first, item) }
		key, isStruct := item.Underlying().(*types.Struct)
		partOfKey := items.Distinct && items.Fields == nil && isStruct && len(ties) < key.NumFields() &&
			!slices.ContainsFunc(ties, func(tie *formula.Term) bool { return strings.EqualFold(tie.PartOf(first), "id") || spellsOut(tie) })
		switch {
		case items.Mixed && len(ties) <= max(1, len(items.Together)) && !ties.Cover(first, item):
			level = max(level, effect.Unproven) // nothing but the key is compared
		case identified(ties):
		case identified(slices.Concat(ties, pinned)), items.IdentifiedTogether(ties, first, item):
			level = max(level, effect.Cleared)
		case identified(slices.Concat(ties, ties.Coordinates())):
			level = max(level, packed(ties, identified))
		case j.delegates(sort), !partOfKey && slices.ContainsFunc(ties, func(tie *formula.Term) bool { return j.mayIdentify(tie, item) }):
			level, thorough = max(level, effect.Unproven), thorough || len(ties) > 1
		default:
			level = effect.Evident
		}
	})
	if cyclic && level < effect.Evident {
		return unproven(code.Short(sort.Fun) + " has a comparison that may put three items in a circle, so the result depends on that order")
	}
	if !understood || level == effect.Unproven || thorough { // it was written to break ties, and the other cases may not occur
		return mayTie(sort)
	}
	return evident(code.Short(sort.Fun) + " can tie, which leaves tied items in that order").atMost(level)
}

// spellsOut recognises fmt.Sprint(item), which shows all fields of the first item.
func spellsOut(t *formula.Term) bool {
	return t.Op == formula.Opaque && effect.Serializes(t.Name) && slices.ContainsFunc(t.Args, first.Is)
}

// packed judges a sort key whose parts identify an item. It is taken for an index only if
// that needs them all: nothing keeps the id of priority*100 + id below 100.
func packed(ties formula.Ties, identified func(formula.Ties) bool) effect.Level {
	parts := ties.Coordinates()
	for i := range parts {
		if identified(slices.Concat(ties, parts[:i], parts[i+1:])) {
			return effect.Unproven
		}
	}
	return effect.Cleared
}

// delegates reports whether a sort's literal hands a field that may identify an item, such as a set of labels, to a Compare function.
func (j judge) delegates(sort *ast.CallExpr) bool {
	if len(sort.Args) == 0 || j.FuncAt(sort.Args[len(sort.Args)-1]) == nil {
		return false
	}
	for n := range ast.Preorder(sort.Args[len(sort.Args)-1]) {
		if call, _ := j.Call(n); call != nil && len(j.Operands(call)) == 2 && j.Callee(call) != nil && j.Callee(call).Name() == "Compare" {
			field := j.Var(j.Operands(call)[0])
			return field != nil && field.IsField() && j.MayIdentify(field)
		}
	}
	return false
}

func mayTie(sort *ast.CallExpr) Verdict {
	return unproven(code.Short(sort.Fun) + " leaves items in that order if they tie")
}

// mayIdentify reports whether something that is computed from the first item may well be different for each.
func (j judge) mayIdentify(t *formula.Term, item types.Type) bool {
	switch t.Op {
	case formula.Field:
		field := j.fieldOf(t, item)
		return field == nil || j.MayIdentify(field)
	case formula.Index: // a column of a row of text
		row, ok := item.Underlying().(interface{ Elem() types.Type })
		return ok && t.Args[0].Is(first) && hazard.IsBasic(row.Elem(), types.IsString)
	case formula.Opaque:
		return !effect.Lossy(t.Function())
	case formula.If:
		return j.mayIdentify(t.Args[1], item) || j.mayIdentify(t.Args[2], item)
	}
	return t.Op == formula.Symbol
}

// fieldOf returns the field that t selects from the first item, or nil.
func (j judge) fieldOf(t *formula.Term, item types.Type) *types.Var {
	if t.Op != formula.Field {
		return nil
	}
	if outer := j.fieldOf(t.Args[0], item); outer != nil {
		item = outer.Type()
	} else if !t.Args[0].Is(first) {
		return nil
	}
	if fields, ok := code.Pointee(item).Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Name() == t.Name {
				return field
			}
		}
	}
	return nil
}
