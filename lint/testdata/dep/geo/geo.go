// Package geo is an unmarked helper package of vectors and cells.
package geo

import (
	"cmp"
	"math"
)

type Vec struct{ X, Y float64 }

func (v Vec) Add(w Vec) Vec         { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) Scale(k float64) Vec   { return Vec{v.X * k, v.Y * k} }
func (v Vec) Rounded(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }
func (v Vec) Dot(w Vec) float64     { return v.X*w.X + v.Y*w.Y }
func (v Vec) Angle() float64        { return math.Atan2(v.Y, v.X) }

type Cell struct{ X, Y int32 }

func (c Cell) Less(d Cell) bool { return c.X < d.X || c.X == d.X && c.Y < d.Y }

func ByPosition(c, d Cell) int { return cmp.Or(cmp.Compare(c.X, d.X), cmp.Compare(c.Y, d.Y)) }

func CompareRows(c, d Cell) int { return cmp.Compare(c.Y, d.Y) }
