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
// Zero means that none was chosen: marked code then gets Escaping, and other code Evident.
type MapPolicy int

// The policies.
const (
	Evident MapPolicy = iota + 1
	Escaping
	Ban
)

var mapPolicies = map[string]MapPolicy{"evident": Evident, "escaping": Escaping, "ban": Ban}

// Set changes one setting, as it is spelt in flags, markers and configuration.
func (p *Policy) Set(name, value string) error {
	switch name + "=" + value {
	case "floats=ban", "floats=portable":
		p.PortableFloats = value == "portable"
	case "maps=evident", "maps=escaping", "maps=ban":
		p.Maps = mapPolicies[value]
	default:
		if choices, known := choices[name]; known {
			return errors.New(name + " must be " + choices)
		}
		return fmt.Errorf("unknown setting %q: there are floats and maps", name)
	}
	return nil
}

var choices = map[string]string{"floats": "ban or portable", "maps": "evident, escaping or ban"}

// Register defines the flags that set o.
func (o *Options) Register(flags *flag.FlagSet) {
	flags.BoolVar(&o.All, "all", o.All, "check every named package, marked //detlint:sim or not")
	flags.Func("floats", "`mode`: ban (the default) reports any float, portable only what differs between machines",
		func(value string) error { return o.Set("floats", value) })
	flags.Func("maps", "`mode`: evident reports map iteration whose order is seen to escape, escaping all that is not shown safe, ban all (default: escaping in marked code, else evident)",
		func(value string) error { return o.Set("maps", value) })
}
