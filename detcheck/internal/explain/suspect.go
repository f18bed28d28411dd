package explain

import (
	"github.com/sametick/sametick/detcheck/internal/explain/rewrite"
)

// A suspect is something that can be made to behave alike on both sides. Its values are comparable.
type suspect interface {
	pin(*setup)
}

// A setup is how to build and run both sides for one trial.
type setup struct {
	sites []*rewrite.Site
	// modes has those of the sites that are not simply on, and callers the lines of pin.CallerFile.
	modes    map[*rewrite.Site]byte
	callers  []string
	compiled []flagPin
	swaps    []swapPin
	flags    []string
	env      []string
}

func setupOf(pinned []suspect) setup {
	s := setup{modes: map[*rewrite.Site]byte{}}
	for _, p := range pinned {
		p.pin(&s)
	}
	return s
}

func sitesOf(pinned []suspect) []*rewrite.Site { return setupOf(pinned).sites }

// A sitePin is a hazard in the source, pinned at run time.
type sitePin struct{ *rewrite.Site }

func (p sitePin) pin(s *setup) { s.sites = append(s.sites, p.Site) }

func sitePins(sites []*rewrite.Site) []suspect {
	pins := make([]suspect, len(sites))
	for i, site := range sites {
		pins[i] = sitePin{site}
	}
	return pins
}

// A buildFlag is one that a user could pass to the go command.
type buildFlag string

func (f buildFlag) pin(s *setup) { s.flags = append(s.flags, string(f)) }

// oneProcessor keeps goroutines from running at once.
type oneProcessor struct{}

func (oneProcessor) pin(s *setup) { s.env = append(s.env, "GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1") }
