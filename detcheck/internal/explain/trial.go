package explain

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/explain/bisect"
	"github.com/sametick/sametick/detcheck/internal/explain/program"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite/pin"
	"github.com/sametick/sametick/detcheck/internal/run"
	"github.com/sametick/sametick/detcheck/internal/trace"
	"github.com/sametick/sametick/internal/hazard"
)

const slowTrial = 3 * time.Second

// trial runs both sides with these suspects pinned. Pins that stop the program from
// building or running are no error: the sides then just fail to agree.
func (b *bench) trial(ctx context.Context, pinned []suspect) (bisect.Trial, error) {
	return b.trialUpTo(ctx, pinned, bisect.Whole)
}

func (b *bench) trialUpTo(ctx context.Context, pinned []suspect, horizon uint64) (bisect.Trial, error) {
	s := setupOf(pinned)
	binaries, err := b.buildBoth(ctx, s)
	if _, b.broken = errors.AsType[*build.Error](err); b.broken {
		return bisect.Trial{}, nil
	} else if err != nil {
		return bisect.Trial{}, err
	}

	folder := b.newFolder()
	defer os.RemoveAll(folder)
	var requests [2]run.Request
	for i, side := range b.sides {
		if requests[i], err = b.request(side, binaries[i], filepath.Join(folder, strconv.Itoa(i)), s); err != nil {
			return bisect.Trial{}, err
		}
	}

	start := time.Now()
	outcomes, err := b.runBoth(ctx, requests, slices.ContainsFunc(s.sites, usesTape), horizon)
	if err != nil {
		return bisect.Trial{}, err
	}
	// Pins make a program slower, and can make it hang.
	if b.limit == 0 && finished(outcomes[0]) && finished(outcomes[1]) {
		b.slow = time.Since(start) > slowTrial
		b.limit = min(10*time.Second+30*time.Since(start), cmp.Or(b.Scenario.Timeout, run.DefaultTimeout))
	}
	for _, request := range requests {
		b.readEvents(request, s, b.events)
	}
	return b.judge(outcomes)
}

// observe runs the reference with these suspects pinned, only for what its sites report,
// and then the other side if one of the wanted has not run. A side that does not build reports nothing.
func (b *bench) observe(ctx context.Context, pinned []suspect, wanted ...*rewrite.Site) (events, error) {
	s, seen := setupOf(pinned), events{}
	unseen := func(site *rewrite.Site) bool {
		_, ran := seen[site]
		return !ran
	}
	folder := b.newFolder()
	defer os.RemoveAll(folder)
	for i, side := range b.sides {
		if !slices.ContainsFunc(wanted, unseen) {
			break
		}
		binary, err := b.buildSide(ctx, side, s)
		if _, refused := errors.AsType[*build.Error](err); refused {
			continue
		} else if err != nil {
			return seen, err
		}
		request, err := b.request(side, binary, filepath.Join(folder, strconv.Itoa(i)), s)
		if err == nil {
			_, err = b.execute(ctx, request)
		}
		if b.readEvents(request, s, seen); err != nil {
			return seen, err
		}
	}
	return seen, nil
}

func usesTape(site *rewrite.Site) bool {
	return site.Omits || site.Hazard != nil && site.Pin != hazard.PinOrder
}

func pinFile(r run.Request, name string) string { return filepath.Join(r.Folder, "pin", name) }

func (b *bench) request(side Side, binary build.Binary, folder string, s setup) (run.Request, error) {
	r := run.Request{Binary: binary, Scenario: b.Scenario, Cell: side.Cell, MaxBytes: b.MaxBytes, Folder: folder, Env: s.env}
	r.Scenario.Timeout = cmp.Or(b.limit, b.Scenario.Timeout)
	if len(b.files) == 0 {
		return r, nil
	}
	var plan []byte
	for _, site := range s.sites {
		plan = append(plan, make([]byte, max(0, site.ID+1-len(plan)))...)
		plan[site.ID] = cmp.Or(s.modes[site], pin.On)
	}
	r.Env = append(slices.Clip(r.Env), pin.Variable+"="+pinFile(r, ""))
	return r, errors.Join(
		os.MkdirAll(pinFile(r, ""), 0o777),
		os.WriteFile(pinFile(r, pin.PlanFile), plan, 0o666),
		os.WriteFile(pinFile(r, pin.CallerFile), []byte(strings.Join(s.callers, "\n")), 0o666),
	)
}

// runBoth ends each run once it has passed horizon, and the second once it has left the first's
// stream. Most trials are decided early, and an emulated run is slow.
func (b *bench) runBoth(ctx context.Context, requests [2]run.Request, taped bool, horizon uint64) (outcomes [2]run.Outcome, err error) {
	// A 32-bit side records, since only its values fit both.
	first, second := 0, 1
	if isNarrow(requests[1].Cell) {
		first, second = 1, 0
	}
	// The last line of a stream that is still growing may be half written.
	passed := func(t trace.Trace) bool {
		return t.Length > 0 && t.Length-1 > horizon && t.ByLine == b.Reference.Outcome.Trace.ByLine
	}
	var errFirst error
	done := make(chan struct{})
	go func() {
		defer close(done)
		if horizon == bisect.Whole {
			outcomes[first], errFirst = b.execute(ctx, requests[first])
		} else {
			outcomes[first], errFirst = b.runUntil(ctx, requests[first], passed)
		}
	}()
	// Runs of one binary take turns whatever is pinned, so that they compete for the CPUs alike in every trial.
	if taped || b.spaced || b.Jobs == 1 || requests[0].Binary == requests[1].Binary {
		<-done
		err := os.Rename(pinFile(requests[first], pin.RecordFile), pinFile(requests[second], pin.ReplayFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return outcomes, err
		}
	}
	if b.spaced {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
	outcomes[second], err = b.runUntil(ctx, requests[second], func(t trace.Trace) bool {
		select {
		case <-done:
			d, _ := trace.Compare(outcomes[first].Trace, t)
			return passed(t) || d != nil && d.Index+1 < t.Length && t.ByLine == outcomes[first].Trace.ByLine
		default:
			return passed(t)
		}
	})
	<-done
	return outcomes, cmp.Or(errFirst, err)
}

// runUntil abandons a run once its stream so far is enough.
func (l *lab) runUntil(ctx context.Context, r run.Request, enough func(trace.Trace) bool) (run.Outcome, error) {
	running, stop := context.WithCancel(ctx)
	var sofar *trace.Trace
	var watcher sync.WaitGroup
	watcher.Go(func() {
		// Each look reads the whole stream, so they get rarer.
		for pause := 30 * time.Millisecond; ; pause += pause / 6 {
			select {
			case <-running.Done():
				return
			case <-time.After(pause):
			}
			if t, err := r.Peek(); err == nil && enough(t) {
				sofar = &t
				stop()
				return
			}
		}
	})
	outcome, err := l.execute(running, r)
	stop()
	watcher.Wait()
	if sofar != nil && err != nil && ctx.Err() == nil {
		return run.Outcome{Ending: abandoned, Trace: *sofar}, nil
	}
	return outcome, err
}

// abandoned is the ending of a run that had shown enough.
const abandoned run.Ending = "abandoned"

// judge counts equal streams as agreement only if the pins have not cut both runs short.
func (b *bench) judge(outcomes [2]run.Outcome) (bisect.Trial, error) {
	traces := [2]trace.Trace{outcomes[0].Trace, outcomes[1].Trace}
	trial := bisect.Trial{Streams: [2]string{traces[0].Digest, traces[1].Digest}}
	usual := b.sides[1].Outcome
	shortest := min(b.sides[0].Outcome.Trace.Length, usual.Trace.Length)
	for _, o := range outcomes {
		// The reference may come to crash just as the other side does.
		crashedAsUsual := o.Ending == run.Crashed && usual.Ending == run.Crashed && o.Trace.Length == usual.Trace.Length
		b.broken = b.broken || o.Ending != abandoned && (!finished(o) && !crashedAsUsual || 2*o.Trace.Length < shortest)
	}
	if traces[0].Digest == "" || traces[1].Digest == "" {
		return trial, nil
	}
	difference, err := trace.Compare(traces[0], traces[1])
	switch {
	case difference != nil:
		// How much of either stream there is beyond this is a matter of timing.
		trial = bisect.Trial{Reach: difference.Index}
		for i, line := range []*string{difference.A, difference.B} {
			if line != nil {
				trial.Streams[i] = *line
			}
		}
	case outcomes[0].Ending == abandoned || outcomes[1].Ending == abandoned:
		trial.Reach = traces[0].Length
	case !b.broken && finished(outcomes[0]) == finished(outcomes[1]):
		trial.Reach, b.length = bisect.Whole, traces[0].Length
	}
	return trial, err
}

func finished(o run.Outcome) bool { return o.Ending == run.Finished || o.Ending == run.Raced }

// An event is what a pinned site reported of itself.
type event struct {
	// level is the highest that it reached, and order its turn among those that fired.
	level, order int
	// stack is from when it first fired, or else ran, innermost first.
	stack []program.Place
	// calls has the stacks that led to it while it was pinned by caller.
	calls [][]program.Place
}

type events map[*rewrite.Site]event

func (b *bench) readEvents(r run.Request, s setup, into events) {
	pinned := map[string]*rewrite.Site{}
	for _, site := range s.sites {
		pinned[strconv.Itoa(site.ID)] = site
	}
	text, _ := os.ReadFile(pinFile(r, pin.EventFile)) // a run may end before it has any
	turn := 0
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) < 3 || pinned[fields[1]] == nil {
			continue
		}
		level, _ := strconv.Atoi(fields[0])
		site := pinned[fields[1]]
		known := into[site]
		if level == pin.Called {
			known.calls = append(known.calls, b.program.Places(fields[2]))
		}
		if turn++; known.level < min(level, pin.Fired) {
			known.order, known.stack = turn, b.program.Places(fields[2])
		}
		known.level = max(known.level, level)
		into[site] = known
	}
}
