package effect

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// A nameSet is a set of qualified names, given by patterns in which * also crosses slashes.
type nameSet struct {
	patterns []string
	answers  sync.Map // the same few names are asked about at every call
}

func names(patterns string) *nameSet { return &nameSet{patterns: strings.Fields(patterns)} }

func (s *nameSet) has(name string) bool {
	if answer, known := s.answers.Load(name); known {
		return answer.(bool)
	}
	found := slices.ContainsFunc(s.patterns, func(pattern string) bool {
		ok, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(name, "/", " "))
		return ok
	})
	s.answers.Store(name, found)
	return found
}
