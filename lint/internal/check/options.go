package check

import (
	"errors"
	"flag"
	"fmt"
)

// Options says which code is checked, and how strictly.
type Options struct {
	All bool
	Policy
}

// A Policy holds the settings that a marker can override.
type Policy struct {
	PortableFloats bool
	Maps           MapPolicy
}

// A MapPolicy says which map iterations are reported. Each reports more than the one before.
type MapPolicy int

// The policies.
const (
	Escaping MapPolicy = iota
	Unproven
	Ban
)

var mapPolicies = map[string]MapPolicy{"escaping": Escaping, "unproven": Unproven, "ban": Ban}

// Set changes one setting, as it is spelt in flags, markers and configuration.
func (p *Policy) Set(name, value string) error {
	switch name + "=" + value {
	case "floats=ban", "floats=portable":
		p.PortableFloats = value == "portable"
	case "maps=escaping", "maps=unproven", "maps=ban":
		p.Maps = mapPolicies[value]
	default:
		if choices, known := choices[name]; known {
			return errors.New(name + " must be " + choices)
		}
		return fmt.Errorf("unknown setting %q: there are floats and maps", name)
	}
	return nil
}

var choices = map[string]string{"floats": "ban or portable", "maps": "escaping, unproven or ban"}

// Register defines the flags that set o.
func (o *Options) Register(flags *flag.FlagSet) {
	flags.BoolVar(&o.All, "all", o.All, "check every named package, marked //detlint:sim or not")
	flags.Func("floats", "`mode`: ban (the default) reports any float, portable only what differs between machines",
		func(value string) error { return o.Set("floats", value) })
	flags.Func("maps", "`mode`: escaping (the default) reports map iteration whose order is seen to escape, unproven all that is not shown safe, ban all",
		func(value string) error { return o.Set("maps", value) })
}
