package engine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/sametick/sametick/engine"
)

// A chat is a world that notes the commands it runs.
type chat struct {
	*engine.World
	say  *engine.CommandType[string]
	vote *engine.CommandType[bool]
	ran  []string
}

func newChat(t *testing.T, late engine.LatePolicy) *chat {
	c := new(chat)
	c.World = newWorld(t, engine.Config{LateCommands: late}, func(w *engine.World) {
		c.vote, c.say = engine.NewCommandType[bool](w, "vote"), engine.NewCommandType[string](w, "say")
		w.AddSystem(engine.System{Name: "note", Run: func(w *engine.World) {
			for cmd := range w.Commands() {
				word, _ := c.say.Payload(cmd)
				c.ran = append(c.ran, strings.TrimSpace(fmt.Sprintln(cmd.Tick, cmd.Source, cmd.Seq, cmd.Type, word)))
			}
		}})
	})
	return c
}

func stamp(source string, seq, tick uint64) engine.Stamp {
	return engine.Stamp{Source: source, Seq: seq, Tick: tick}
}

func TestCommandOrderAndReplay(t *testing.T) {
	live, replayed := newChat(t, engine.RewriteLate), newChat(t, engine.RejectLate)
	before := live.Hash()
	check(t, live.say.Submit(stamp("\uff5e", 0, 1), "wide"))
	check(t, live.say.Submit(stamp("bob", 1, 3), "last"))
	check(t, live.Submit(live.vote.New(stamp("😀", 9, 1), true)))
	check(t, live.say.Submit(stamp("bob", 2, 0), "late"))
	check(t, live.vote.Submit(stamp("bob", 7, 1), false))
	check(t, live.say.Submit(stamp("ada", 8, 1), "first"))
	wantHash(t, "the hash with queued commands", live.Hash(), before)

	check(t, replayed.say.Submit(stamp("bob", 99, 2), "replaced by an empty frame"))
	for range 4 {
		check(t, replayed.StepFrame(live.AppendFrame(nil)))
		step(t, live.World, 1)
	}
	wantList(t, "what ran", live.ran, "1 ada 8 say first", "1 bob 2 say late", "1 bob 7 vote", "1 😀 9 vote", "1 \uff5e 0 say wide", "3 bob 1 say last")
	wantList(t, "what was replayed", replayed.ran, live.ran...)
}

func TestRefusedCommandsChangeNothing(t *testing.T) {
	c := newChat(t, engine.RejectLate)
	step(t, c.World, 1)
	check(t, c.say.Submit(stamp("ada", 5, 2), strings.Repeat("x", 1<<19)))
	before := snapshot(t, c.World)
	next := stamp("ada", 6, 2)

	wantError(t, c.say.Submit(stamp("ada", 5, 9), ""), engine.ErrDuplicateCommand, `"ada"`)
	wantError(t, c.say.Submit(stamp("ada", 4, 9), ""), engine.ErrDuplicateCommand)
	wantError(t, c.say.Submit(stamp("bob", 6, 1), ""), engine.ErrLateCommand, "next tick is 2")
	wantError(t, c.say.Submit(stamp("", 6, 2), ""), engine.ErrInvalidArgument, "source")
	wantError(t, c.say.Submit(next, strings.Repeat("x", 1<<19)), engine.ErrBudgetExhausted, "tick 2")
	wantError(t, c.Submit(engine.Command{Stamp: next, Type: "fly"}), engine.ErrInvalidArgument, `"fly"`)
	for _, payload := range [][]byte{nil, {2}, {1, 0}} {
		wantError(t, c.Submit(engine.Command{Stamp: next, Type: "vote", Payload: payload}), engine.ErrInvalidArgument, "not a vote")
	}
	frame := c.AppendFrame(nil)
	wantError(t, c.StepFrame(frame[:len(frame)-1]), engine.ErrMalformedInput, "tick 2", "cut short")
	wantError(t, newWorld(t, engine.Config{}, idle).StepFrame(frame), engine.ErrMalformedInput, `no command type "say"`)

	if string(snapshot(t, c.World)) != string(before) {
		t.Error("a refusal changed the world")
	}
}

func TestLaigeWorldWithoutCommandsIgnoresFrames(t *testing.T) {
	check(t, newWorld(t, engine.LaigeDefaults(), idle).StepFrame([]byte{1, 2, 3}))
}

func TestEntityAsJSON(t *testing.T) {
	sent := []engine.Entity{{}, newWorld(t, engine.Config{EntityBudget: 13}, idle).Spawn()}
	data, err := json.Marshal(sent)
	check(t, err)
	var received []engine.Entity
	check(t, json.Unmarshal(data, &received))
	wantList(t, "the JSON", []string{string(data)}, `["0:0","12:1"]`)
	wantList(t, "the entities", received, sent...)
	for _, bad := range []string{"", "12", "12:", "-1:1", "1:4294967296", "1:1:1"} {
		wantError(t, new(engine.Entity).UnmarshalText([]byte(bad)), engine.ErrMalformedInput, "slot:generation")
	}
}
