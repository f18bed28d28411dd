package game

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
)

// page writes named values and lists as they come, as text or as one JSON object.
type page struct {
	*bufio.Writer
	json    bool
	started bool
	items   int
}

func (p *page) key(name string) {
	if !p.started {
		fmt.Fprint(p, `{"version": 1`)
	}
	p.started = true
	fmt.Fprintf(p, ",\n %q: ", name)
}

func (p *page) field(name string, value any) {
	if !p.json {
		fmt.Fprintf(p, "%-14s%v\n", name, value)
		return
	}
	p.key(name)
	writeJSON(p, value)
}

// list starts a list of items, and returns what ends it.
func (p *page) list(name string) (end func()) {
	if !p.json {
		fmt.Fprintf(p, "%s:\n", name)
		return func() {}
	}
	p.key(name)
	fmt.Fprint(p, "[")
	p.items = 0
	return func() { fmt.Fprint(p, "]") }
}

func (p *page) item(text string, value any) {
	if !p.json {
		fmt.Fprintf(p, "  %s\n", text)
		return
	}
	if p.items++; p.items > 1 {
		fmt.Fprint(p, ",")
	}
	fmt.Fprint(p, "\n  ")
	writeJSON(p, value)
}

func (p *page) end() error {
	if p.started {
		fmt.Fprintln(p, "}")
	}
	return p.Flush()
}

// writeJSON is only given strings, integers, booleans and structs of them, which always encode.
func writeJSON(out io.Writer, value any) {
	data, _ := json.Marshal(value)
	_, _ = out.Write(data)
}
