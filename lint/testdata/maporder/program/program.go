// In a program, that a function is exported is no sign that its result gets anywhere.
//
//detlint:sim maps=evident
package main

import (
	"fmt"
	"maps"
	"slices"
)

type World struct{ units map[int]bool }

func (w *World) Counted() []int { return slices.Collect(maps.Keys(w.units)) }

func (w *World) Printed() []int { return slices.Collect(maps.Keys(w.units)) } // want `in main fmt.Println gets them`

func (w *World) Listed() []int { return slices.Collect(maps.Keys(w.units)) } // want `Listed returns them`

func main() {
	var w World
	var game interface{ Listed() []int } = &w
	fmt.Println(len(w.Counted()), w.Printed(), game.Listed())
}
