//go:build go1.21

package pin

import (
	"reflect"
	"runtime"
	"strings"
	"sync"
	"time"
)

// patience is how long a goroutine may run before it is taken for one that never ends.
const patience = time.Second

var background sync.Map // the ids of such goroutines

// Settle follows a go statement. It waits until the goroutines that this one started have
// ended or blocked, so that they run one at a time, in the order of their starts.
func Settle(site int) {
	if !pinned(site) {
		return
	}
	note(site, Fired)
	deadline := time.Now().Add(patience)
	for round := 0; ; round++ {
		runtime.Gosched()
		busy := busyChildren()
		if len(busy) == 0 {
			return
		}
		if time.Now().After(deadline) {
			for _, id := range busy {
				background.Store(id, true)
			}
			return
		}
		if round > 20 {
			time.Sleep(50 * time.Microsecond)
		}
	}
}

// busyChildren reads a dump of all stacks, in which this goroutine comes first.
func busyChildren() (ids []string) {
	dump := make([]byte, 16<<10)
	n := runtime.Stack(dump, true)
	for n == len(dump) {
		dump = make([]byte, 2*n)
		n = runtime.Stack(dump, true)
	}
	var parent string
	for i, stack := range strings.Split(string(dump[:n]), "\n\n") {
		id, state, _ := strings.Cut(strings.TrimPrefix(stack, "goroutine "), " [")
		if i == 0 {
			parent = " in goroutine " + id + "\n"
			continue
		}
		_, endless := background.Load(id)
		if !endless && strings.Contains(stack, parent) && !blocked(state) {
			ids = append(ids, id)
		}
	}
	return ids
}

func blocked(state string) bool {
	for _, prefix := range []string{"chan ", "select", "sync.", "IO wait", "coroutine"} {
		if strings.HasPrefix(state, prefix) {
			return true
		}
	}
	return false
}

// Choice is the only case that a select may take, or -1 for any.
type Choice int

// Choose picks the first case whose buffered channel is ready. It takes a channel, or nil,
// for each case, and in ways a '<' for each that receives and a '>' for each that sends.
func Choose(site int, ways string, channels ...any) Choice {
	if !pinned(site) {
		return -1
	}
	note(site, Fired)
	for i, channel := range channels {
		if c := reflect.ValueOf(channel); c.IsValid() && (ways[i] == '<' && c.Len() > 0 || ways[i] == '>' && c.Len() < c.Cap()) {
			return Choice(i)
		}
	}
	return -1
}

// Case returns the channel of a case, or a nil one if another case was chosen.
func Case[C any](choice Choice, index int, channel C) C {
	if choice >= 0 && int(choice) != index {
		var never C
		return never
	}
	return channel
}
