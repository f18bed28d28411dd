package unproven

import (
	"fmt"
)

// In this file a search most likely finds one entry, or one that is as good as any.

type library struct {
	items map[string]*unit
	at    *place
}

type place struct{ line int }

func (p *place) IsBefore(q *place) bool { return p.line < q.line }

func (l *library) Find(name string) *unit { return l.items[name] }

func ItemByName(libraries map[string]*library, name string) (item *unit, ok bool) {
	for _, l := range libraries { // want "maporder"
		if item, ok = l.items[name]; ok {
			break
		}
	}
	for _, l := range libraries { // want "maporder"
		if found := l.Find(name); found != nil {
			item = found
		}
	}
	return item, ok
}

func FirstLibrary(libraries map[string]*library, first *library) *library {
	for _, l := range libraries { // want "maporder"
		if l.at.IsBefore(first.at) {
			first = l
		}
	}
	return first
}

func MostVotes(votes map[string]int) (most int) {
	tally := map[int]int{}
	for _, v := range votes { // want "maporder"
		tally[v]++
		if tally[v] > most {
			most = tally[v]
		}
	}
	for _, v := range votes { // want "maporder"
		tally[v]++
		most = max(most, tally[v])
	}
	return most
}

func List(m map[string]int, verbosity int) {
	if verbosity > 1 {
		for k := range m { // want "maporder"
			fmt.Println(k)
		}
	}
}
