package game

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/sametick/sametick/replay/internal/lockstep"
)

// diffReport is the result of diff, as --json prints it.
type diffReport struct {
	Version int    `json:"version"`
	Result  string `json:"result"` // same, diverged or length
	TicksA  uint64 `json:"ticks_a"`
	TicksB  uint64 `json:"ticks_b"`
	// InputTick is the first tick whose commands differ, or 0.
	InputTick  uint64               `json:"input_differs_at,omitempty"`
	Divergence *lockstep.Divergence `json:"divergence,omitempty"`
}

func (c *command) diff(args []string) error {
	flags, settings := newFlags("diff", "A B")
	var entries number
	flags.Var(&entries, "entries", "show at most `N` fields (default 16)")
	asJSON := flags.Bool("json", false, "print JSON")
	paths, err := c.parse(flags, args, 2, 2)
	if err != nil {
		return err
	}
	var sides [2]*session
	for i, path := range paths {
		if sides[i], err = c.openEither(settings, path); err != nil {
			return err
		}
		defer sides[i].close()
	}
	a, b := sides[0], sides[1]
	if (a.reader == nil) != (b.reader == nil) {
		return errors.New("diff takes two logs or two snapshots; \"replay LOG --ticks N --save FILE\" makes a snapshot of a log")
	}

	report := diffReport{Version: 1, Result: "same", TicksA: a.last, TicksB: b.last}
	limit := int(min(entries.or(16), math.MaxInt32))
	if report.Divergence, err = lockstep.Compare(a.side().Checkpoints, b.side().Checkpoints, limit); err != nil {
		return err
	}
	if a.reader != nil {
		if report.InputTick, err = firstInputDifference(a.log, b.log); err != nil {
			return err
		}
	}
	if report.Divergence != nil {
		report.Result = "diverged"
	} else if a.last != b.last {
		report.Result = "length"
	}

	if *asJSON {
		err = json.NewEncoder(c.stdout).Encode(report)
	} else {
		c.printDiff(report, a, b)
	}
	if err == nil && report.Result != "same" {
		return exitFound
	}
	return err
}

// openEither makes a session of a log, or one that stands still at a snapshot.
func (c *command) openEither(flags *settings, path string) (*session, error) {
	if !isSnapshot(path) {
		return c.openReplay(flags, path, "")
	}
	config, err := c.loadConfig(flags)
	if err != nil {
		return nil, err
	}
	return c.start(config, path)
}

func (c *command) printDiff(report diffReport, a, b *session) {
	switch report.Result {
	case "diverged":
		fmt.Fprint(c.stdout, "A and B first differ at ", report.Divergence.Describe("A", "B"))
	case "length":
		fmt.Fprintf(c.stdout, "A and B agree through tick %d, but A has %d ticks and B has %d\n", min(a.last, b.last), a.last, b.last)
	default:
		fmt.Fprintf(c.stdout, "A and B have the same state through tick %d\n", a.last)
	}
	if seedA, seedB := a.world.Config().Seed, b.world.Config().Seed; seedA != seedB {
		fmt.Fprintf(c.stdout, "Their seeds differ: A %d, B %d\n", seedA, seedB)
	}
	if report.InputTick > 0 {
		fmt.Fprintf(c.stdout, "Their commands first differ at tick %d\n", report.InputTick)
	}
}

func firstInputDifference(logA, logB logFile) (uint64, error) {
	a, err := logA.open()
	if err != nil {
		return 0, err
	}
	defer a.Close()
	b, err := logB.open()
	if err != nil {
		return 0, err
	}
	defer b.Close()
	for a.Next() && b.Next() {
		if !bytes.Equal(a.Input(), b.Input()) {
			return a.Tick(), nil
		}
	}
	return 0, cmp.Or(a.Err(), b.Err())
}
