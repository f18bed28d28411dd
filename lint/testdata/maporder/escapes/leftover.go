package escapes

import (
	"fmt"
	"io"
)

func printedOnLeaving(m map[string]int, out io.Writer) {
	var last struct{ name string }
	defer fmt.Fprint(out, &last)
	for k := range m { // want `what ends up in last`
		last = struct{ name string }{k}
	}
}
