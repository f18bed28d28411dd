package molen

import (
	"cmp"
	"errors"
	"fmt"
)

// maxTicks keeps a fixture with all its tick hashes within maxFileBytes.
const maxTicks = 500_000

const shownDifferences = 10

// A Simulation is one run of a fixture. Two may exist at once.
//
// If it also has the method Content() map[string]Content, the fixture's content
// is checked against that before the first step, and [Record] stores it.
type Simulation interface {
	// Step runs one tick and returns the number of events that it emitted.
	Step() (events uint64, err error)
	// Hash identifies the current state. It is only ever compared, as text.
	Hash() (string, error)
	// State returns what Hash covers, as any Go value. It is called only to
	// name the fields in which two runs differ.
	State() any
}

// A Boot function returns a fresh simulation in the fixture's starting state,
// with the fixture's commands queued. It must not change the fixture.
type Boot func(*Fixture) (Simulation, error)

// Verify runs a fixture and judges the outcome. An error means that the fixture
// could not be checked, which is neither a pass nor a mismatch.
func Verify(f *Fixture, boot Boot) (*Verdict, error) {
	sim, err := boot(f)
	if err != nil {
		return nil, err
	}
	if f.Expected == nil {
		return nil, errors.New("$.expected: is missing, so there is nothing to compare; record it with --update")
	}
	if err := checkContent("$.content", f.Content, loadedContent(sim)); err != nil {
		return nil, err
	}
	got, err := run(f, sim)
	if err != nil {
		return nil, err
	}
	verdict := judge(f, got)
	if verdict.Outcome == Pass {
		return verdict, nil
	}
	unstable, err := findInstability(f, boot, got)
	if err != nil {
		return nil, err
	}
	return cmp.Or(unstable, verdict), nil
}

// Record runs a fixture and stores the outcome in its Expected and Content.
// If further runs do not repeat that outcome, the verdict is [NonDeterministic]
// and the fixture is left as it was.
func Record(f *Fixture, boot Boot) (*Verdict, error) {
	sim, err := boot(f)
	if err != nil {
		return nil, err
	}
	got, err := run(f, sim)
	if err != nil {
		return nil, err
	}
	if unstable, err := findInstability(f, boot, got); unstable != nil || err != nil {
		return unstable, err
	}
	f.Expected = got
	for domain, content := range loadedContent(sim) {
		if f.Content == nil {
			f.Content = map[string]Content{}
		}
		f.Content[domain] = content
	}
	return judge(f, got), nil
}

func run(f *Fixture, sim Simulation) (*Expected, error) {
	if f.Ticks < 1 || f.Ticks > maxTicks {
		return nil, fmt.Errorf("$.ticks: is %d, but a run takes 1 to %d", f.Ticks, maxTicks)
	}
	if k := f.InitialKeyframe; k != nil {
		if k.Tick > maxNatural-f.Ticks {
			return nil, errors.New("$.ticks: the run would pass tick 2^53-1")
		}
		recorded := contentFrom(field[object](k.Plugins, contentPlugin))
		if err := checkContent("$.initialKeyframe.plugins.$content", recorded, loadedContent(sim)); err != nil {
			return nil, err
		}
	}
	got := &Expected{EventCount: new(uint64)}
	for i := range f.Ticks {
		hash, events, err := advance(sim, f.tickOf(i))
		if err != nil {
			return nil, err
		}
		got.StateHash, got.TickHashes = hash, append(got.TickHashes, hash)
		*got.EventCount += events
	}
	return got, nil
}

func advance(sim Simulation, toTick uint64) (hash string, events uint64, err error) {
	if events, err = sim.Step(); err == nil {
		hash, err = sim.Hash()
	}
	if err != nil {
		return "", 0, fmt.Errorf("in the step to tick %d: %w", toTick, err)
	}
	return hash, events, nil
}

// findInstability steps two fresh simulations side by side. It returns nil if
// both repeat the earlier run.
func findInstability(f *Fixture, boot Boot, earlier *Expected) (*Verdict, error) {
	a, errA := boot(f)
	b, errB := boot(f)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	var eventsA, eventsB uint64
	var unrepeated *Verdict
	for i, earlierHash := range earlier.TickHashes {
		tick := f.tickOf(uint64(i))
		hashA, emittedA, errA := advance(a, tick)
		hashB, emittedB, errB := advance(b, tick)
		if err := cmp.Or(errA, errB); err != nil {
			return &Verdict{Outcome: NonDeterministic, Tick: tick, detail: "one run went on and another failed " + err.Error()}, nil
		}
		if hashA != hashB {
			fields, err := diffStates(a.State(), b.State(), shownDifferences)
			if err != nil {
				return nil, err
			}
			return &Verdict{NonDeterministic, tick, fields, fmt.Sprintf("two runs differ at tick %d", tick)}, nil
		}
		// The earlier run's state is gone, so carry on: the pair may yet part and show fields.
		if hashA != earlierHash && unrepeated == nil {
			unrepeated = &Verdict{Outcome: NonDeterministic, Tick: tick, detail: fmt.Sprintf("later runs differ from the first at tick %d", tick)}
		}
		eventsA, eventsB = eventsA+emittedA, eventsB+emittedB
	}
	if events := *earlier.EventCount; unrepeated == nil && (eventsA != events || eventsB != events) {
		return &Verdict{Outcome: NonDeterministic, detail: fmt.Sprintf("three runs emitted %d, %d and %d events", events, eventsA, eventsB)}, nil
	}
	return unrepeated, nil
}
