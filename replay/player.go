package replay

import (
	"cmp"
	"fmt"
	"io"

	"github.com/sametick/sametick/engine"
)

// Player feeds the frames of a log to a world.
type Player struct {
	world *engine.World
	log   *Reader
}

// NewPlayer checks the log's identity against w, which is fresh or has loaded a
// snapshot, and skips the frames of the ticks that w has already run.
func NewPlayer(w *engine.World, log *Reader) (*Player, error) {
	if err := log.Identity().Check(w); err != nil {
		return nil, err
	}
	for log.Tick() < w.Tick() {
		if !log.Next() {
			break
		}
	}
	p := &Player{w, log}
	if err := cmp.Or(log.Err(), p.checkInStep()); err != nil {
		return nil, err
	}
	return p, nil
}

// Step runs the next tick with its recorded input. After the last it returns [io.EOF].
func (p *Player) Step() error {
	if err := cmp.Or(p.world.Err(), p.checkInStep()); err != nil {
		return err
	}
	if !p.log.Next() {
		return cmp.Or(p.log.Err(), io.EOF)
	}
	return p.world.StepFrame(p.log.Input())
}

func (p *Player) checkInStep() error {
	if p.log.Tick() != p.world.Tick() {
		return fmt.Errorf("%w: the world is at tick %d, but the log is at tick %d", engine.ErrInvalidArgument, p.world.Tick(), p.log.Tick())
	}
	return nil
}
