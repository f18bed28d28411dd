package harmless

import (
	"cmp"
	"fmt"
	"log"
	"log/slog"
	"maps"
	"slices"
	"sort"
	"strings"

	"example.com/fixtures/dep/geo"
	"example.com/fixtures/dep/town"
)

func deadAfterwards(stock map[string]int) (total int) {
	n := stock["gold"]
	total = n
	for _, n = range stock {
	}
	return total
}

func (s *server) onlyLogged(stock map[string]int) int {
	var names []string
	var text strings.Builder
	var last string
	for name := range stock {
		names = append(names, name)
	}
	for name, n := range stock {
		fmt.Fprintln(&text, name, n)
		last = name
	}
	line := "have " + strings.Join(names, ", ")
	log.Print(line, text.String())
	s.warnf("last was %s", last)
	return town.Census(nil)
}

func rowMajor(m map[geo.Cell]int) (a, b []geo.Cell) {
	a = slices.SortedFunc(maps.Keys(m), func(a, b geo.Cell) int { return cmp.Compare(a.Y*64+a.X, b.Y*64+b.X) })
	b = slices.Collect(maps.Keys(m))
	sort.Slice(b, func(i, j int) bool { return b[i].Y<<16|b[i].X < b[j].Y<<16|b[j].X })
	return a, b
}

func rowMajorGroups(owners map[geo.Cell]int) map[int][]geo.Cell {
	groups := map[int][]geo.Cell{}
	for cell, owner := range owners { //detlint:allow maporder the board is 64 cells wide
		groups[owner] = append(groups[owner], cell)
	}
	for _, cells := range groups {
		slices.SortFunc(cells, func(a, b geo.Cell) int { return cmp.Compare(a.Y*64+a.X, b.Y*64+b.X) })
	}
	return groups
}

func layerMajor(m map[[3]int]bool) [][3]int {
	index := func(c [3]int) int { return (c[2]*64+c[1])*64 + c[0] }
	return slices.SortedFunc(maps.Keys(m), func(a, b [3]int) int { return cmp.Compare(index(a), index(b)) })
}

func declaredAnewAfterGoto(stock map[string]int) (total int) {
again:
	n := stock["gold"]
	total += n
	for _, n = range stock {
	}
	if total < 9 {
		goto again
	}
	return total
}

type tape struct {
	cells []int
	head  int
}

func (t *tape) all(yield func(int) bool) {
	for i, cell := range t.cells {
		t.head = i
		if !yield(cell) {
			return
		}
	}
}

func exceptionOnOwnIterator(tapes map[int]*tape) (sum int) {
	for _, t := range tapes { //detlint:allow maporder each tape has its own head
		for cell := range t.all {
			sum += cell
		}
	}
	return sum
}

func sharedScratch(stock map[string]int, title string, notes []string) (size int) {
	var n int
	_ = n
	for name, count := range stock {
		n = 0
		if count > 0 {
			n = len(name)
		}
		n += 2
		size += n
	}
	if title != "" {
		n = len(title)
		size += n
	}
	for n = range notes {
		size += n
	}
	return size
}

func listed(stock map[string]int) string {
	return strings.Join(slices.Collect(maps.Keys(stock)), ", ")
}

func loggedByItsCaller(stock map[string]int) { log.Print("have " + listed(stock)) }

func finishedAndLogged(m map[string]int) {
	var text strings.Builder
	for name := range m {
		text.WriteString(name)
	}
	text.WriteString(".")
	fmt.Fprintln(&text, len(m))
	log.Print(text.String())
}

func loggedInParts(m map[string]int) {
	var first, second string
	for name := range m {
		first, second = first+name, second+name
	}
	log.Printf("%s", fmt.Append(nil, first))
	attrs := []any{slog.String("names", second)}
	slog.Info("stock", attrs...)
}
