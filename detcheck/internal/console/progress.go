package console

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// Progress shows what is going on: as one line that rewrites itself on a terminal,
// and as a plain line now and then elsewhere. It is safe for concurrent use.
type Progress struct {
	out      *os.File
	terminal bool

	mu      sync.Mutex
	status  string
	shown   string
	pending *time.Timer // non-nil while a new line has to wait
}

// NewProgress returns a Progress that writes to out.
func NewProgress(out *os.File) *Progress { return &Progress{out: out, terminal: isTerminal(out)} }

// Set replaces the status.
func (p *Progress) Set(status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.status = status; p.pending == nil {
		p.show()
	}
}

func (p *Progress) show() {
	if p.pending = nil; p.status == p.shown {
		return
	}
	p.shown = p.status
	interval := 3 * time.Second
	if p.terminal {
		interval = 80 * time.Millisecond
		width, _, _ := term.GetSize(int(p.out.Fd()))
		if width < 10 {
			width = 80
		}
		fmt.Fprintf(p.out, "\r\x1b[K%s", clip(Safe(p.status), width-1))
	} else {
		fmt.Fprintln(p.out, "detcheck:", Safe(p.status))
	}
	var timer *time.Timer
	timer = time.AfterFunc(interval, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.pending == timer {
			p.show()
		}
	})
	p.pending = timer
}

// Clear takes the status away, to make room for results.
func (p *Progress) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal && p.shown != "" {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
	p.status, p.shown, p.pending = "", "", nil
}
