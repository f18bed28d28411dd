package main

import (
	"bytes"
	"image"
	"image/gif"
	"os"
	"slices"

	"github.com/sametick/sametick/engine/fixed"
	"github.com/sametick/sametick/examples/skirmish/internal/battle"
)

const (
	// frameDelay is in hundredths of a second, as a GIF counts. 25 frames a
	// second do not line up with 60 ticks, so most are drawn between two.
	frameDelay = 4
	maxFrames  = 400
)

// A film turns a game into an animated GIF. It starts in real time, and doubles
// its speed whenever it is full, so a game of any length fits.
type film struct {
	scene
	path   string
	frames []*image.Paletted
	// Times are in hundredths of a tick.
	start, interval uint64
}

// shoot adds a frame if one fell due during the last tick.
func (f *film) shoot() error {
	f.watch()
	now := f.battle.Tick() * 100
	if f.frames == nil {
		f.start, f.interval = now, frameDelay*uint64(battle.Config.TickRateHz)
	}
	if due := f.start + uint64(len(f.frames))*f.interval; due <= now {
		f.frames = append(f.frames, f.draw(fixed.Ratio(100-int32(now-due), 100)))
	}
	if len(f.frames) == maxFrames {
		for i := range maxFrames / 2 {
			f.frames[i] = f.frames[2*i]
		}
		f.frames, f.interval = f.frames[:maxFrames/2], 2*f.interval
	}
	return nil
}

func (f *film) save() error {
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &gif.GIF{Image: f.frames, Delay: slices.Repeat([]int{frameDelay}, len(f.frames))}); err != nil {
		return err
	}
	return os.WriteFile(f.path, file.Bytes(), 0o666)
}
