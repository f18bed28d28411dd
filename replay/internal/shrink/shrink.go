// Package shrink reduces a failing run to the fewest ticks and commands that still fail.
// It knows neither logs nor worlds: a command is a value, and a trial is a function.
package shrink

import (
	"errors"
	"slices"
)

// ErrPasses reports that the run to shrink does not fail in the first place.
var ErrPasses = errors.New("the log does not fail, so there is nothing to shrink")

// Timed is a command and the tick that runs it, counting from 1.
type Timed[C any] struct {
	Tick    uint64
	Command C
}

// Run is a number of ticks and the commands in them, in tick order.
type Run[C any] struct {
	Ticks    uint64
	Commands []Timed[C]
}

// Verdict is the outcome of a trial.
type Verdict struct {
	Fails bool
	// Tick is when the failure showed, or 0 if that is unknown. Knowing it saves trials.
	Tick uint64
}

// Minimize returns a failing run in which no single command, and no stretch of
// time before, between or after the commands, can be dropped. Only runs that try
// saw fail are ever kept, so the last of those is the result, also with an error.
func Minimize[C any](run Run[C], try func(Run[C]) (Verdict, error)) (Run[C], error) {
	s := search[C]{best: run, try: try}
	if !s.accept(run) && s.err == nil {
		return run, ErrPasses
	}
	// Each pass can unlock the others: fewer commands may fail sooner, and the reverse.
	for s.err == nil {
		before := s.best
		s.closeGap(len(s.best.Commands))
		s.dropCommands()
		for gap := 0; gap < len(s.best.Commands); gap++ {
			s.closeGap(gap)
		}
		if s.best.Ticks == before.Ticks && len(s.best.Commands) == len(before.Commands) {
			break
		}
	}
	return s.best, s.err
}

type search[C any] struct {
	best Run[C]
	try  func(Run[C]) (Verdict, error)
	err  error
}

// accept makes candidate the best run if it fails.
func (s *search[C]) accept(candidate Run[C]) bool {
	if s.err != nil {
		return false
	}
	verdict, err := s.try(candidate)
	if s.err = err; err != nil || !verdict.Fails {
		return false
	}
	s.best = candidate
	if 0 < verdict.Tick && verdict.Tick < candidate.Ticks {
		s.accept(candidate.until(verdict.Tick))
	}
	return true
}

// dropCommands tries without each half of the commands, then each quarter, down to each one.
func (s *search[C]) dropCommands() {
	for size := len(s.best.Commands); size > 0; size = min(size/2, len(s.best.Commands)) {
		for start := 0; start < len(s.best.Commands) && s.err == nil; {
			commands := s.best.Commands
			end := min(start+size, len(commands))
			if !s.accept(Run[C]{s.best.Ticks, slices.Concat(commands[:start], commands[end:])}) {
				start = end
			}
		}
	}
}

// closeGap takes out as many ticks as it can before command i, or before the end
// if i is past the last. It tries all of them, then one, and only then bisects,
// since most gaps matter wholly or not at all.
func (s *search[C]) closeGap(i int) {
	gap := s.best.gap(i)
	if gap == 0 || s.accept(s.best.shifted(i, gap)) || gap == 1 || !s.accept(s.best.shifted(i, 1)) {
		return
	}
	for step := gap / 2; step > 0; {
		if step >= s.best.gap(i) || !s.accept(s.best.shifted(i, step)) {
			step /= 2
		}
	}
}

// gap is how many ticks earlier command i could be, or the end if i is past the last command.
func (r Run[C]) gap(i int) uint64 {
	switch {
	case i > len(r.Commands):
		return 0
	case len(r.Commands) == 0:
		return r.Ticks
	case i == len(r.Commands):
		return r.Ticks - r.Commands[i-1].Tick
	case i == 0:
		return r.Commands[0].Tick - 1
	}
	return r.Commands[i].Tick - r.Commands[i-1].Tick
}

// shifted moves the end, and the commands from i on, earlier.
func (r Run[C]) shifted(i int, ticks uint64) Run[C] {
	commands := slices.Clone(r.Commands)
	for ; i < len(commands); i++ {
		commands[i].Tick -= ticks
	}
	return Run[C]{r.Ticks - ticks, commands}
}

func (r Run[C]) until(tick uint64) Run[C] {
	end := len(r.Commands)
	for end > 0 && r.Commands[end-1].Tick > tick {
		end--
	}
	return Run[C]{tick, r.Commands[:end]}
}
