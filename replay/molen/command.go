package molen

import (
	"encoding/json"
	"fmt"

	"github.com/sametick/sametick/internal/command"
)

// An Envelope has a command's Source and Seq, the Tick that it asked for and
// the tick at which it is Due. Engine commands carry the same one.
type Envelope = command.Envelope

// A Command is one input. Commands run in order of due tick, source and
// sequence number. In a file, Due is tickExecuted, or tick where that is absent.
type Command struct {
	Envelope
	Type    string
	Payload any
}

func commandFrom(o object) Command {
	c := Command{Type: field[string](o, "type"), Payload: o["payload"]}
	c.Source, c.Seq = field[string](o, "source"), natural(o, "seq")
	c.Tick, c.Due = natural(o, "tick"), natural(o, "tick")
	if _, granted := o["tickExecuted"]; granted {
		c.Due = natural(o, "tickExecuted")
	}
	return c
}

// MarshalJSON implements [json.Marshaler].
func (c Command) MarshalJSON() ([]byte, error) {
	var executed *uint64
	if c.Due != c.Tick {
		executed = &c.Due
	}
	return json.Marshal(struct {
		Kind     string  `json:"kind"`
		Source   string  `json:"source"`
		Seq      uint64  `json:"seq"`
		Tick     uint64  `json:"tick"`
		Executed *uint64 `json:"tickExecuted,omitempty"`
		Type     string  `json:"type"`
		Payload  any     `json:"payload"`
	}{"command", c.Source, c.Seq, c.Tick, executed, c.Type, c.Payload})
}

// DecodePayload stores the payload in the value that into points to, as
// [json.Unmarshal] would.
func (c Command) DecodePayload(into any) error { return convert(c.Payload, into) }

// hashed returns the command as it stands in the state hash.
func (c Command) hashed() object {
	return object{
		"kind": "command", "source": c.Source, "seq": float64(c.Seq),
		"tick": float64(c.Tick), "tickExecuted": float64(c.Due), "type": c.Type, "payload": c.Payload,
	}
}

func runOrder(a, b Command) int { return command.Compare(a.Envelope, b.Envelope) }

func checkDistinct(log []Command) error {
	first := make(map[Envelope]int, len(log))
	for i, c := range log {
		id := Envelope{Source: c.Source, Seq: c.Seq}
		if earlier, repeated := first[id]; repeated {
			return fmt.Errorf("$.commands[%d]: source %q already used seq %d in $.commands[%d]", i, c.Source, c.Seq, earlier)
		}
		first[id] = i
	}
	return nil
}
