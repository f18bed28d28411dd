package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/command"
)

// Submit queues a command, between ticks. It refuses a command whose type is
// unknown or whose payload is not of that type, one whose Seq is not above every
// Seq accepted from its source ([ErrDuplicateCommand]), and one that would take
// its tick's commands past 1 MiB. [Config.LateCommands] decides the fate of one
// for a tick that has run. A refusal changes nothing and does not stop the world.
func (w *World) Submit(cmd Command) error {
	err := w.admit(cmd)
	if err != nil {
		w.log.Warn("input/command_rejected", "source", cmd.Source, "seq", cmd.Seq, "type", cmd.Type, "reason", err)
	}
	return err
}

func (w *World) admit(cmd Command) error {
	if err := w.checkIdle("submit a command"); err != nil {
		return err
	}
	if err := command.CheckName(cmd.Source); err != nil {
		return invalid("a command's source: %w", err)
	}
	entry := command.Entry{Source: cmd.Source, Seq: cmd.Seq, Type: cmd.Type, Payload: cmd.Payload}
	refuse := func(kind error, format string, args ...any) error {
		return errorOf(kind, "source %q, seq %d: %w", cmd.Source, cmd.Seq, fmt.Errorf(format, args...))
	}
	if err := w.checkEntry(entry); err != nil {
		return refuse(ErrInvalidArgument, "%w", err)
	}
	box := &w.inbox
	i, known := slices.BinarySearchFunc(box.cursors, cmd.Source, func(c cursor, source string) int {
		return command.CompareUTF16(c.source, source)
	})
	due := max(cmd.Tick, w.tick+1)
	switch {
	case known && cmd.Seq <= box.cursors[i].seq:
		return refuse(ErrDuplicateCommand, "seq %d has been accepted", box.cursors[i].seq)
	case due != cmd.Tick && w.config.LateCommands == RejectLate:
		return refuse(ErrLateCommand, "it is for tick %d, and the next tick is %d", cmd.Tick, due)
	case box.frameBytes(due)+entry.Size() > command.MaxFrameBytes:
		return refuse(ErrBudgetExhausted, "the commands of tick %d would exceed %d bytes", due, command.MaxFrameBytes)
	case !known:
		box.cursors = slices.Insert(box.cursors, i, cursor{source: cmd.Source})
	}
	box.cursors[i].seq = cmd.Seq
	box.batchFor(due).add(entry)
	return nil
}

// AppendFrame appends the commands that the next [World.Step] will run, in the
// form that a log stores and [World.StepFrame] takes. With none, it appends nothing.
func (w *World) AppendFrame(dst []byte) []byte {
	return command.AppendFrame(dst, w.inbox.due(w.tick+1))
}

// input is the commands that wait for their ticks. It is saved but never hashed,
// because peers and replays hold different future input.
type input struct {
	cursors []cursor // by source
	batches []*batch // from first on, by tick
	first   int
	spare   []*batch
}

type inbox struct {
	input
	running []command.Entry
	parser  command.Parser
	parsed  []command.Entry
}

// A cursor is the highest sequence number accepted from a source.
type cursor struct {
	source string
	seq    uint64
}

// A batch is the commands of one tick.
type batch struct {
	tick       uint64
	entries    []command.Entry
	payloads   []byte
	entryBytes int
}

func (b *batch) add(e command.Entry) {
	b.payloads = append(b.payloads, e.Payload...)
	e.Payload = slices.Clip(b.payloads[len(b.payloads)-len(e.Payload):])
	b.entries = append(b.entries, e)
	b.entryBytes += e.Size()
}

func (b *batch) sorted() []command.Entry {
	slices.SortFunc(b.entries, command.Entry.Compare)
	return b.entries
}

func (in *input) pending() []*batch { return in.batches[in.first:] }

func (in *input) find(tick uint64) (int, bool) {
	i, found := slices.BinarySearchFunc(in.pending(), tick, func(b *batch, tick uint64) int { return cmp.Compare(b.tick, tick) })
	return in.first + i, found
}

func (in *input) due(tick uint64) []command.Entry {
	if i, found := in.find(tick); found {
		return in.batches[i].sorted()
	}
	return nil
}

func (in *input) frameBytes(tick uint64) int {
	if i, found := in.find(tick); found {
		return command.FrameHeaderBytes + in.batches[i].entryBytes
	}
	return command.FrameHeaderBytes
}

// batchFor returns the batch of a tick, starting it if need be.
func (in *input) batchFor(tick uint64) *batch {
	i, found := in.find(tick)
	if found {
		return in.batches[i]
	}
	var b *batch
	if last := len(in.spare) - 1; last >= 0 {
		b, in.spare = in.spare[last], in.spare[:last]
	} else {
		b = new(batch)
	}
	*b = batch{tick: tick, entries: b.entries[:0], payloads: b.payloads[:0]}
	in.batches = slices.Insert(in.batches, i, b)
	return b
}

func (in *input) dropThrough(tick uint64) {
	for ; in.first < len(in.batches) && in.batches[in.first].tick <= tick; in.first++ {
		in.spare = append(in.spare, in.batches[in.first])
	}
	// Closing the gap only when it is half the slice keeps a long queue linear.
	if 2*in.first >= len(in.batches) {
		in.batches, in.first = slices.Delete(in.batches, 0, in.first), 0
	}
}

func (in *input) copyFrom(other *input) {
	in.cursors = append(in.cursors[:0], other.cursors...)
	in.dropThrough(math.MaxUint64)
	for _, from := range other.pending() {
		to := in.batchFor(from.tick)
		for _, e := range from.entries {
			to.add(e)
		}
	}
}
