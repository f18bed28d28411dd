package molen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A World is the state of a Molen game, and the [Simulation] that steps it.
// [Rules.NewWorld] makes one.
type World struct {
	// Plugins holds the state of each installed extension, as a JSON value. It
	// is hashed, and a keyframe replaces the entries that it also has.
	Plugins map[string]any

	tick          uint64
	tickRate      int
	seed          Seed
	generator     Generator
	nextEntitySeq uint64
	queue         Queue // Pending is in run order

	entities []*Entity          // in creation order
	byID     map[string]*Entity // held spawns too
	spawned  []*Entity          // held
	doomed   []*Entity          // held
	stripped []*Entity          // those with a held removal

	payloadSchemas map[string]*jsonschema.Schema
	handlers       map[string][]func(Command) error
	systems        []func() error
	content        map[string]Content
	events         uint64 // in the current step
}

func newWorld() *World {
	return &World{
		Plugins:        object{},
		queue:          Queue{HighestSeq: map[string]uint64{}, LatePolicy: defaultLatePolicy},
		byID:           map[string]*Entity{},
		payloadSchemas: map[string]*jsonschema.Schema{},
		handlers:       map[string][]func(Command) error{},
		content:        map[string]Content{},
	}
}

// Handle declares a command type and adds a handler for it.
func (w *World) Handle(commandType string, handler func(Command) error) {
	w.handlers[commandType] = append(w.handlers[commandType], handler)
}

// AddSystem adds a function to run in every step, after the commands. Systems
// run in the order in which they were added.
func (w *World) AddSystem(system func() error) { w.systems = append(w.systems, system) }

// SetContent records what the game loaded for a domain, for the check that
// precedes the first step.
func (w *World) SetContent(domain string, content Content) { w.content[domain] = content }

// Content returns what [World.SetContent] recorded.
func (w *World) Content() map[string]Content { return maps.Clone(w.content) }

// Tick returns the number of the step that is running or, between steps, of the next one.
func (w *World) Tick() uint64 { return w.tick }

// StepSeconds returns the simulated time of one step.
func (w *World) StepSeconds() float64 { return 1 / float64(w.tickRate) }

// Rand returns the world's one generator.
func (w *World) Rand() *Generator { return &w.generator }

// Emit counts an event. What listens to it in Molen is a function call in Go.
func (w *World) Emit() { w.events++ }

// Step runs the commands that are due and then the systems, and returns the
// number of events that they emitted.
func (w *World) Step() (events uint64, err error) {
	w.events = 0
	for _, c := range w.takeDue() {
		for _, handle := range w.handlers[c.Type] {
			if err := handle(c); err != nil {
				return 0, fmt.Errorf("command %q, seq %d of %q: %w", c.Type, c.Seq, c.Source, err)
			}
		}
	}
	w.applyHeld()
	for _, system := range w.systems {
		if err := system(); err != nil {
			return 0, err
		}
		w.applyHeld()
	}
	w.tick++
	return w.events, nil
}

// takeDue removes this tick's commands. Those due before the start never run, and stay.
func (w *World) takeDue() []Command {
	byDue := func(c Command, tick uint64) int { return cmp.Compare(c.Due(), tick) }
	from, _ := slices.BinarySearchFunc(w.queue.Pending, w.tick, byDue)
	to, _ := slices.BinarySearchFunc(w.queue.Pending, w.tick+1, byDue)
	due := slices.Clone(w.queue.Pending[from:to])
	w.queue.Pending = slices.Delete(w.queue.Pending, from, to)
	return due
}

// Keyframe returns the world's state. Call it between steps.
func (w *World) Keyframe() *Keyframe {
	k := &Keyframe{
		Engine:        "sametick",
		Tick:          w.tick,
		TickRate:      w.tickRate,
		Seed:          w.seed,
		NextEntitySeq: w.nextEntitySeq,
		Generator:     w.generator,
		Entities:      make(map[string]Components, len(w.entities)),
		Queue:         &Queue{slices.Clone(w.queue.Pending), maps.Clone(w.queue.HighestSeq), w.queue.LatePolicy},
		Plugins:       object{formatPlugin: 1.0},
	}
	for _, e := range w.entities {
		k.Entities[e.id] = maps.Clone(e.components)
		k.EntityOrder = append(k.EntityOrder, e.id)
	}
	maps.Copy(k.Plugins, w.Plugins)
	if len(w.content) > 0 {
		k.Plugins[contentPlugin] = contentValue(w.content)
	}
	return k
}

// Hash returns Molen's state hash.
func (w *World) Hash() (string, error) { return Hash(w.State()) }

// State returns the JSON value that [World.Hash] covers.
func (w *World) State() any { return w.Keyframe().state() }
