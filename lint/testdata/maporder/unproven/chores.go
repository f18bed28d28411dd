package unproven

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
)

// In this file the order gets no further than a diagnostic, a failure that is not expected, or another goroutine.

func onlyWhenDebugging(m map[string]int, out io.Writer, debug bool) {
	for name := range m { // want `calls fmt.Fprint`
		if debug {
			fmt.Fprint(out, name)
		}
	}
}

func debugNames(m map[string]int) (names []string) {
	for name := range m { // want `returns them in that order`
		names = append(names, name)
	}
	return names
}

type tally map[string]int

func (t tally) String() string {
	var text strings.Builder
	for name := range t { // want `calls text.WriteString`
		text.WriteString(name)
	}
	return text.String()
}

func printsFailures(m map[string]int) {
	for name := range m { // want `calls fmt.Println`
		if err := fmt.Errorf("no %s", name); err != nil {
			fmt.Println(name, err)
		}
	}
}

func sizeOf(thing any) (int, error) {
	switch thing := thing.(type) {
	case string:
		return len(thing), nil
	default:
		return 0, fmt.Errorf("unsupported type %T", thing)
	}
}

func weightOf(kind string) (int, error) {
	switch kind {
	case "ore":
		return 9, nil
	}
	return 0, fmt.Errorf("unknown kind %s", kind)
}

func rankOf(kind string) (int, error) {
	if kind == "pawn" {
		return 1, nil
	}
	if kind == "rook" {
		return 5, nil
	}
	if kind == "queen" {
		return 9, nil
	}
	return 0, fmt.Errorf("unknown kind %s", kind)
}

func unsupportedKinds(things map[string]any) (sum int, err error) {
	for _, thing := range things { // want "maporder"
		_, err := sizeOf(thing)
		if err != nil {
			return 0, err
		}
	}
	for kind := range things { // want "maporder"
		if _, err := weightOf(kind); err != nil {
			return 0, err
		}
	}
	for kind := range things { // want "maporder"
		if _, err := rankOf(kind); err != nil {
			return 0, err
		}
	}
	return sum, nil
}

var lastRequest atomic.Int32

type request struct{ id int32 }

func newRequest() *request { return &request{lastRequest.Add(1)} }

func handsOutWork(hosts map[string]*request, jobs chan string) {
	go func() { //detlint:allow concurrency it is there to take the jobs
		for host := range jobs {
			println(host)
		}
	}()
	for host := range hosts { // want `uses jobs`
		jobs <- host
	}
	for host := range hosts { // want `calls newRequest`
		hosts[host] = newRequest()
	}
}
