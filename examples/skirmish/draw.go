package main

import (
	"image"
	"image/color"
	"math"

	"github.com/sametick/sametick/engine/fixed"
	"github.com/sametick/sametick/examples/skirmish/internal/battle"
)

// Drawing is outside the simulation, so it is free to use floats.

const (
	zoom      = 2 // pixels to a field unit
	barHeight = 6
	maxGraves = 1500
	maxBlasts = 200 // in one picture, which in a long film stands for many ticks
)

// Palette indexes. A team's colour is at the base plus the team's number.
const (
	groundColor = 0
	shotColor   = 1
	trailColor  = 2
	blastColor  = 3
	zoneColors  = 4
	flagColors  = 7
	graveColors = 10
	unitColors  = 12 // then two for each kind
)

var palette = color.Palette{
	rgb(0x14181c), rgb(0xfffbe6), rgb(0x9c8d55), rgb(0xffb224),
	rgb(0x33201f), rgb(0x1a2838), rgb(0x20252a),
	rgb(0xe5484d), rgb(0x3e9bff), rgb(0x6b747d),
	rgb(0x4f2a2a), rgb(0x24395a),
	rgb(0xe5484d), rgb(0x3e7bff), // raiders
	rgb(0xff9d8a), rgb(0x86d5ff), // archers
	rgb(0xc2306f), rgb(0x1fb5ab), // mortars
}

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// A scene is a battle, and what is remembered of its events only for drawing.
type scene struct {
	battle *battle.Battle
	graves []battle.Death // the latest maxGraves
	blasts []battle.Blast // since the last picture
}

// watch collects the events of the last tick.
func (s *scene) watch() {
	s.graves = append(s.graves, s.battle.Deaths()...)
	s.graves = s.graves[max(0, len(s.graves)-maxGraves):]
	s.blasts = append(s.blasts, s.battle.Blasts()...)
}

// draw pictures the battle at a moment of its last tick, from 0 to 1.
func (s *scene) draw(moment fixed.Scalar) *image.Paletted {
	b := s.battle
	c := canvas{image.NewPaletted(image.Rect(0, 0, battle.Width*zoom, battle.Height*zoom+barHeight), palette)}
	match := b.Match()
	for flag, at := range battle.Flags {
		holder := uint8(match.Holders[flag])
		c.disc(pixel(at), battle.FlagRadius*zoom+1, flagColors+holder)
		c.disc(pixel(at), battle.FlagRadius*zoom, zoneColors+holder)
	}
	for _, grave := range s.graves {
		c.disc(pixel(grave.At), 1, graveColors+uint8(grave.Team))
	}
	b.EachUnit(moment, func(at fixed.Vec2, badge battle.Badge) {
		size := image.Pt(2, 2)
		if badge.Kind == battle.Mortar {
			size = image.Pt(3, 3)
		}
		corner := pixel(at).Sub(image.Pt(1, 1))
		c.fill(image.Rectangle{corner, corner.Add(size)}, unitColors+2*uint8(badge.Kind)+uint8(badge.Team))
	})
	b.EachShot(moment, func(at, velocity fixed.Vec2, shot battle.Shot) {
		for step := range int32(6) {
			c.disc(pixel(at.Sub(velocity.Scale(fixed.Ratio(step, 2)))), 0, trailColor)
		}
		radius := 0
		if shot.Kind == battle.Mortar {
			radius = 1
		}
		c.disc(pixel(at), radius, shotColor)
	})
	for _, blast := range s.blasts[max(0, len(s.blasts)-maxBlasts):] {
		if blast.Shot.Kind == battle.Mortar {
			c.disc(pixel(blast.At), 4, blastColor)
			c.disc(pixel(blast.At), 2, shotColor)
		}
	}
	s.blasts = s.blasts[:0]
	c.scoreBar(match.Armies[battle.Red].Score, match.Armies[battle.Blue].Score)
	return c.Paletted
}

type canvas struct{ *image.Paletted }

// scoreBar shows each army's share of the points.
func (c canvas) scoreBar(red, blue int32) {
	const head = 10 // points each, so that the first few do not swing the bar
	width := c.Rect.Dx()
	split := int(float64(width) * float64(red+head) / float64(red+blue+2*head))
	c.fill(image.Rect(0, 0, split, barHeight), flagColors+uint8(battle.Red))
	c.fill(image.Rect(split, 0, width, barHeight), flagColors+uint8(battle.Blue))
	c.fill(image.Rect(width/2-1, 0, width/2+1, barHeight), groundColor)
}

func (c canvas) fill(r image.Rectangle, index uint8) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c.SetColorIndex(x, y, index)
		}
	}
}

func (c canvas) disc(centre image.Point, radius int, index uint8) {
	for dy := -radius; dy <= radius; dy++ {
		dx := int(math.Sqrt(float64(radius*radius - dy*dy)))
		c.fill(image.Rect(-dx, dy, dx+1, dy+1).Add(centre), index)
	}
}

func pixel(at fixed.Vec2) image.Point {
	return image.Pt(int(at.X.Float32()*zoom), int(at.Y.Float32()*zoom)+barHeight)
}
