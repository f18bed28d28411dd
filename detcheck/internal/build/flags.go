package build

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A rule is one -gcflags: compiler flags for the packages that match a pattern.
type rule struct{ pattern, flags string }

// flagSet is go build flags, with those that must be merged set apart.
type flagSet struct {
	tags   []string
	rules  []rule
	others []string
}

// parseFlags takes the main package, to which a -gcflags without a pattern applies.
func parseFlags(flags []string, mainPackage string) flagSet {
	var set flagSet
	for i := 0; i < len(flags); i++ {
		name, value, joined := strings.Cut(flags[i], "=")
		name = strings.Replace(name, "--", "-", 1)
		if name != "-tags" && name != "-gcflags" {
			set.others = append(set.others, flags[i])
			continue
		}
		if !joined && i+1 < len(flags) {
			i++
			value = flags[i]
		}
		value = strings.TrimSpace(value)
		pattern, compilerFlags, _ := strings.Cut(value, "=")
		switch {
		case name == "-tags":
			set.tags = strings.Fields(strings.ReplaceAll(value, ",", " "))
		case value == "" || value[0] == '-':
			set.rules = append(set.rules, rule{mainPackage, value})
		default:
			set.rules = append(set.rules, rule{strings.TrimSpace(pattern), compilerFlags})
		}
	}
	return set
}

var quotedWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// splitQuoted splits GOFLAGS as the go command does.
func splitQuoted(text string) []string {
	var words []string
	for _, match := range quotedWord.FindAllStringSubmatch(text, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}

// mergeGcflags gives each package the flags of every layer. The go command would give it
// only those of the last matching rule, so that a user's flag could silently undo a cell's.
func mergeGcflags(layers [][]rule, list func(pattern string) ([]string, error)) ([]string, error) {
	layers = slices.DeleteFunc(layers, func(layer []rule) bool { return len(layer) == 0 })
	var flags []string
	if len(layers) < 2 {
		for _, r := range slices.Concat(layers...) {
			flags = append(flags, "-gcflags="+r.pattern+"="+r.flags)
		}
		return flags, nil
	}

	// Each package has a slot per layer. Those that no rule names share the slots of "all".
	slots := map[string][]string{"all": make([]string, len(layers))}
	for i, layer := range layers {
		for _, r := range layer {
			packages := slices.Collect(maps.Keys(slots))
			if r.pattern != "all" {
				var err error
				if packages, err = list(r.pattern); err != nil {
					return nil, err
				}
			}
			for _, pkg := range packages {
				if slots[pkg] == nil {
					slots[pkg] = slices.Clone(slots["all"])
				}
				slots[pkg][i] = r.flags
			}
		}
	}
	emit := func(pattern string) {
		// A layer that repeats the one before must not make the binary look different.
		layered := slices.Compact(slices.DeleteFunc(slots[pattern], func(flags string) bool { return flags == "" }))
		flags = append(flags, "-gcflags="+pattern+"="+strings.Join(layered, " "))
		delete(slots, pattern)
	}
	emit("all")
	for _, pkg := range slices.Sorted(maps.Keys(slots)) {
		emit(pkg)
	}
	return flags, nil
}
