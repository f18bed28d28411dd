package molen

import (
	"encoding/json"
	"fmt"

	"github.com/sametick/sametick/internal/command"
)

// A Command is one input. Commands run in order of [Command.Due], source and
// sequence number, as the engine's do.
type Command struct {
	Source string // the sender
	Seq    uint64 // the sender's counter
	Tick   uint64 // the tick that the sender asked for
	// TickExecuted, unless nil, is the tick that it was given instead, as for being late.
	TickExecuted *uint64
	Type         string
	Payload      any
}

// Due returns the tick at which the command runs.
func (c Command) Due() uint64 {
	if c.TickExecuted != nil {
		return *c.TickExecuted
	}
	return c.Tick
}

func commandFrom(o object) Command {
	c := Command{
		Source: field[string](o, "source"), Seq: natural(o, "seq"), Tick: natural(o, "tick"),
		Type: field[string](o, "type"), Payload: o["payload"],
	}
	if _, given := o["tickExecuted"]; given && natural(o, "tickExecuted") != c.Tick {
		c.TickExecuted = new(natural(o, "tickExecuted"))
	}
	return c
}

// MarshalJSON implements [json.Marshaler].
func (c Command) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Kind     string  `json:"kind"`
		Source   string  `json:"source"`
		Seq      uint64  `json:"seq"`
		Tick     uint64  `json:"tick"`
		Executed *uint64 `json:"tickExecuted,omitempty"`
		Type     string  `json:"type"`
		Payload  any     `json:"payload"`
	}{"command", c.Source, c.Seq, c.Tick, c.TickExecuted, c.Type, c.Payload})
}

// DecodePayload stores the payload in the value that into points to, as
// [json.Unmarshal] would.
func (c Command) DecodePayload(into any) error { return convert(c.Payload, into) }

// hashed returns the command as it stands in the state hash.
func (c Command) hashed() object {
	return object{
		"kind": "command", "source": c.Source, "seq": float64(c.Seq),
		"tick": float64(c.Tick), "tickExecuted": float64(c.Due()), "type": c.Type, "payload": c.Payload,
	}
}

func (c Command) envelope() command.Envelope {
	return command.Envelope{Source: c.Source, Seq: c.Seq, Due: c.Due()}
}

func runOrder(a, b Command) int { return command.Compare(a.envelope(), b.envelope()) }

func checkDistinct(log []Command) error {
	first := make(map[command.Envelope]int, len(log))
	for i, c := range log {
		id := command.Envelope{Source: c.Source, Seq: c.Seq}
		if earlier, repeated := first[id]; repeated {
			return fmt.Errorf("$.commands[%d]: source %q already used seq %d in $.commands[%d]", i, c.Source, c.Seq, earlier)
		}
		first[id] = i
	}
	return nil
}
