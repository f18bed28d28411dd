package explain

import (
	"cmp"
	"context"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/detcheck/internal/build"
	"github.com/sametick/sametick/detcheck/internal/cell"
	"github.com/sametick/sametick/detcheck/internal/explain/bisect"
	"github.com/sametick/sametick/detcheck/internal/scenario"
)

// inquiryIntoNothing is about an empty program, which it lists but need not build.
func inquiryIntoNothing(t *testing.T) *inquiry {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"go.mod":  {Data: []byte("module example.com/empty\n")},
		"main.go": {Data: []byte("package main\n\nfunc main() {}\n")},
	})
	host, errHost := cell.DetectHost(t.Context(), root)
	if err := cmp.Or(err, errHost); err != nil {
		t.Fatal(err)
	}
	side := Side{Cell: cell.Cell{Platform: host.Platform}, Labels: []string{cell.Plain}}
	l, err := openLab(t.Context(), Input{
		Builder: &build.Builder{Host: host, Folder: t.TempDir()}, Scenario: scenario.Scenario{Root: root, Package: "."},
		Reference: side, Folder: t.TempDir(), Progress: func(string) {},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.close)
	return (&search{lab: l}).inquiry(side)
}

func TestControlsThatWereAlikeByChanceLeaveTheSidesInexact(t *testing.T) {
	var guilty suspect = oneProcessor{}
	var controls uint64
	target := func(_ context.Context, pinned []suspect, _ uint64) (bisect.Trial, error) {
		if slices.Contains(pinned, guilty) {
			return bisect.Trial{Reach: bisect.Whole}, nil
		}
		controls++
		return bisect.Trial{Reach: max(2, controls)}, nil // only the first two are alike
	}
	q := inquiryIntoNothing(t)
	e := &experiment{
		bench: q.bench(q.other, nil), Search: &bisect.Search[suspect]{Target: target, Patience: patience},
		suspects: []suspect{guilty}, reach: bisect.Whole,
	}
	if err := e.Control(t.Context()); err != nil || !e.Reproduces() || e.Noisy {
		t.Fatalf("the controls should look exact: %+v, %v", e.Search, err)
	}
	q.reproduced, q.exact = true, true

	if proven, err := q.convict(t.Context(), e); !proven || err != nil {
		t.Fatalf("got %t, %v, want a proof", proven, err)
	}
	if q.exact || !slices.Equal(q.chancyPins(), []suspect{guilty}) {
		t.Errorf("exact is %t and %v strike by chance, so a remedy could be verified by luck", q.exact, q.chancyPins())
	}
}
