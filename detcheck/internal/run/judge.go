package run

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sametick/sametick/detcheck/internal/trace"
	"github.com/sametick/sametick/internal/protocol"
	"github.com/sametick/sametick/internal/stream"
)

// judge reads the files of a run whose process ended with exit.
func (r Request) judge(exit error) Outcome {
	var o Outcome
	var unreadable error
	// The limit holds however fast the program was, and a flood is not worth reading.
	if flood := r.checkOutput(); flood != nil {
		exit = flood
	} else {
		o.Trace, o.Probed, unreadable = r.readTrace(filepath.Join(r.Folder, "stream"))
	}
	if r.Scenario.Test {
		o.SkippedTests = skippedTests(r.Stdout())
	}
	_, stopped := errors.AsType[limitError](exit)
	status, exited := errors.AsType[*exec.ExitError](exit)

	switch reports := r.RaceReports(); {
	case len(reports) > 0:
		o.Ending, o.Reason, o.Detail = Raced, "data race", reports[0]
		return o
	case stopped:
		o.Ending, o.Reason = Stopped, exit.Error()
	case exited && !r.started():
		o.Ending, o.Reason = Failed, "the wasm runner failed"
	case exited:
		o.Ending, o.Reason = Crashed, "crashed ("+status.String()+")"
	case errors.Is(exit, syscall.ENOEXEC) || exit != nil && strings.Contains(exit.Error(), "bad CPU type"):
		o.Ending, o.Reason = Unsupported, "this machine cannot run the binary: "+errors.Unwrap(exit).Error()
	case exit != nil:
		o.Ending, o.Reason = Failed, "could not start: "+exit.Error()
	case unreadable != nil:
		o.Ending, o.Reason = Failed, unreadable.Error()
	case o.Probed && o.Trace.Ignored > 0:
		o.Ending, o.Reason = Failed, fmt.Sprintf(`line %d of the stream in %s is not "<tick> <hash>"`, o.Trace.FirstIgnored+1, protocol.OutVariable)
	case r.Scenario.Test && o.Trace.Length == 0:
		o.Ending, o.Reason = Silent, "no test called the probe"
		if o.SkippedTests != nil {
			o.Reason += "; skipped: " + strings.Join(o.SkippedTests, ", ")
		} else if strings.Contains(Excerpt(r.Stderr()), "no tests to run") {
			o.Reason = fmt.Sprintf("no test matches %q", r.Scenario.Run)
		}
	case o.Trace.Length == 0:
		o.Ending, o.Reason = Silent, "empty stream: the program printed nothing to compare"
	default:
		o.Ending = Finished
		return o
	}
	o.Detail = Excerpt(r.Stderr())
	if r.Scenario.Test && o.Ending != Silent { // a test reports its failures on stdout
		o.Detail = strings.TrimSpace(Excerpt(r.Stdout()) + "\n" + o.Detail)
	}
	return o
}

// Peek returns the stream of a run that is still going. It holds until the next call.
func (r Request) Peek() (trace.Trace, error) {
	t, _, err := r.readTrace(filepath.Join(r.Folder, "peek"))
	return t, err
}

func (r Request) readTrace(path string) (t trace.Trace, probed bool, err error) {
	hashes, err := protocol.OpenStream(r.StateFolder())
	switch {
	case err == nil:
		defer hashes.Close()
		t, err = trace.FromHashes(hashes, path)
		return t, true, err
	case !errors.Is(err, protocol.ErrSilent):
		return t, true, err
	case r.Scenario.Test: // "PASS" is the same everywhere, and says nothing
		t, err = trace.FromHashes(strings.NewReader(""), path)
		return t, false, err
	}
	stdout, err := os.Open(r.Stdout())
	if err != nil {
		return t, false, err
	}
	defer stdout.Close()
	if t, err = trace.FromOutput(stdout, path); err != nil {
		err = fmt.Errorf("stdout: %w", err)
	}
	return t, false, err
}

// skippedTests reads the output of -test.v, and returns the first few names in order.
func skippedTests(stdout string) (names []string) {
	const maxNames = 100
	file, err := os.Open(stdout)
	if err != nil {
		return nil
	}
	defer file.Close()
	for lines := stream.NewScanner(file); len(names) < maxNames && lines.Scan(); {
		if _, rest, skipped := strings.Cut(lines.Text(), "--- SKIP: "); skipped {
			name, _, _ := strings.Cut(rest, " ")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

const raceLog = "race"

// RaceReports returns what the race detector logged: of very many reports, the first and the last.
func (r Request) RaceReports() (reports []string) {
	const heading = "WARNING: DATA RACE"
	entries, _ := os.ReadDir(r.Folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), raceLog+".") {
			continue
		}
		for _, report := range strings.Split(Excerpt(filepath.Join(r.Folder, entry.Name())), heading)[1:] {
			report, _, _ = strings.Cut(report, "\n==================")
			reports = append(reports, heading+report)
		}
	}
	return reports
}
