package battle

import (
	"errors"

	"github.com/sametick/sametick/engine"
	"github.com/sametick/sametick/engine/rng"
)

const (
	botPeriod = 30 // ticks between a bot's turns
	// inputDelay is the ticks an order waits, so that it reaches every peer in time.
	inputDelay = 6
)

// PlayBots gives both players' orders. Call it before each tick of a live game.
//
// Bots stand outside the simulation, as people do: they look at the world and
// submit commands. These remember nothing, so they can take over a saved game.
func (b *Battle) PlayBots() error {
	if b.world.Tick()%botPeriod != 0 {
		return nil
	}
	return errors.Join(b.playBot(Red), b.playBot(Blue))
}

func (b *Battle) playBot(team Team) error {
	match, tick := b.match.Get(), b.world.Tick()
	master := rng.New(b.world.Config().Seed)
	random := rng.New(master.Uint64() + tick*teams + uint64(team))
	stamp := engine.Stamp{Source: team.String(), Seq: tick + 1, Tick: tick + inputDelay}

	// Reinforce the smallest squad.
	army := &match.Armies[team]
	recruit := Recruit{Kind: usualKinds[random.Range(0, squads)], Count: 60}
	for i := range uint8(squads) {
		if army.Squads[i].Size < army.Squads[recruit.Squad].Size {
			recruit.Squad = i
		}
	}
	if err := b.recruit.Submit(stamp, recruit); err != nil {
		return err
	}

	// Send a squad to a flag, though seldom to one that is already ours.
	flag := random.Range(0, uint32(len(Flags)))
	if match.Holders[flag] == team && random.Range(0, 4) > 0 {
		return nil
	}
	stamp.Seq++
	return b.march.Submit(stamp, March{
		Squad: uint8(random.Range(0, squads)),
		To:    Flags[flag].Add(point(random.SignedRange(-20, 21), random.SignedRange(-12, 13))),
	})
}
