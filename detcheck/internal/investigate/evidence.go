package investigate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sametick/sametick/detcheck/internal/folder"
	"github.com/sametick/sametick/detcheck/internal/merge"
	"github.com/sametick/sametick/detcheck/internal/plan"
	"github.com/sametick/sametick/detcheck/internal/result"
	"github.com/sametick/sametick/internal/protocol"
)

const reproduceFile = "reproduce.sh"

// StartEvidence makes a divergence's folder under out, with all that needs no rerun:
// the command, the tools' versions, and the stream and stderr of the reference and of each group.
func StartEvidence(out string, p *plan.Plan, f merge.Failure, d *result.Divergence, jobs []*folder.Folder) error {
	path := filepath.Join(out, folder.EvidenceDir, f.Scenario.Name)
	if _, err := os.Stat(filepath.Join(path, reproduceFile)); err == nil { // an earlier run's
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return err
	}
	d.Evidence = path
	if side := f.Groups[0][0]; side.Row.Machine != "" && side.Row.Machine != f.Sides[0].Row.Machine {
		// Alone, that machine would only agree with itself.
		d.Reproduce = p.Command(plan.Rerun{
			Scenario: f.Scenario, Seed: f.Seed, Cells: []string{side.Row.Name},
			Baseline: filepath.ToSlash(filepath.Join(path, "reference.stream")),
		}) + "  # on " + side.Host.String()
	}

	var tools bytes.Buffer
	for _, job := range jobs {
		fmt.Fprintf(&tools, "job %s on %s, %s\n  %s\n", job.Job, job.Host, job.Source, strings.Join(job.Tools, "\n  "))
	}
	files := map[string]string{"tools.txt": tools.String()}
	sides := map[string]merge.Side{"reference": f.Sides[0]}
	for _, group := range f.Groups {
		sides[fileName(group[0])] = group[0]
	}
	for name, side := range sides {
		if side.Outcome.Detail != "" {
			files[name+".stderr"] = side.Outcome.Detail + "\n"
		}
		if side.Outcome.Trace.Digest != "" {
			if err := copyFile(filepath.Join(path, name+".stream"), side.Outcome.Trace.Path); err != nil {
				return err
			}
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(path, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(path, reproduceFile), []byte("#!/bin/sh\n"+d.Reproduce+"\n"), 0o777)
}

// keepDumps keeps both, because only the dumps of one pair of reruns belong together.
func (p *pair) keepDumps(evidence string, side merge.Side) error {
	for i, suffix := range []string{".reference.dump", ".dump"} {
		if err := copyFile(filepath.Join(evidence, fileName(side)+suffix), protocol.DumpPath(p.requests[i].StateFolder())); err != nil {
			return err
		}
	}
	return nil
}

func fileName(side merge.Side) string {
	return "cell-" + strings.NewReplacer("/", "-", `\`, "-").Replace(side.Row.Label())
}
