package engine

import "github.com/sametick/sametick/internal/command"

// Step runs the next tick with the commands that are due in it.
//
// If a system misuses the engine, Step stops after that system and returns the
// error, as it does from then on; see [World.Err]. A panic passes through, and
// leaves such an error behind. A tick that fails is not counted.
func (w *World) Step() error {
	if err := w.checkSound("step"); err != nil {
		return err
	}
	return w.runTick(w.inbox.due(w.tick + 1))
}

// StepFrame runs the next tick with exactly the commands of a frame that
// [World.AppendFrame] made, in place of any that are queued for it. A frame that
// is refused leaves the world as it was.
func (w *World) StepFrame(frame []byte) error {
	if err := w.checkSound("step"); err != nil {
		return err
	}
	if w.config.Profile == Laige && len(w.commandTypes) == 0 {
		return w.runTick(nil) // Laige ignores what frames hold
	}
	entries, err := w.parseFrame(w.inbox.parsed[:0], frame)
	if err != nil {
		return malformed("tick %d: %w", w.tick+1, err)
	}
	w.inbox.parsed = entries
	return w.runTick(entries)
}

func (w *World) runTick(commands []command.Entry) error {
	w.stage, w.inbox.running, w.guardrails = ticking, commands, guardrails{}
	w.tick++
	for _, e := range w.events {
		e.reset()
	}
	returned := false
	defer func() {
		if !returned {
			w.misuse("system/panic", "it panicked")
		}
		w.endTick()
	}()
	for _, s := range w.systems {
		if w.runSystem(s); w.err != nil {
			break
		}
	}
	for _, q := range w.queues {
		if n := q.waiting(); n > 0 {
			w.misuse("ecs/queue_not_drained", "%s still holds %d items as the tick ends; drain it after the last push", q.info().label(), n)
		}
	}
	if w.config.Validate {
		w.checkInvariants()
	}
	returned = true
	return w.err
}

// endTick makes the world idle, from wherever a panic may have left it.
func (w *World) endTick() {
	w.stage, w.inbox.running, w.actor = idle, nil, nil
	w.openQuery, w.watches = 0, w.watches[:0]
	w.applyDeferred()
	for _, q := range w.queues {
		q.reset()
	}
	if w.err != nil {
		w.tick--
	} else {
		w.inbox.dropThrough(w.tick)
	}
}

func (w *World) runSystem(s *system) {
	if w.skipViews && s.role.isView() {
		return
	}
	for _, c := range s.caches {
		c.refresh()
	}
	w.timeSystem(s)
	if w.afterSystem != nil && s.role == Authoritative && w.err == nil {
		w.afterSystem(s.name)
	}
}

// act runs a system or a cache's rebuild.
func (w *World) act(a *actor, run func()) {
	depth := w.openQuery
	w.actor = a
	if w.config.Validate {
		w.watchResources()
	}
	run()
	switch {
	case w.stage != settingUp && w.setupRand != spentGenerator:
		w.setupRand = spentGenerator
		w.misuse("system/no_generator", "the generator of setup was drawn from, but it is not hashed or saved; call World.Rand inside the system")
	case w.openQuery != depth:
		w.misuse("ecs/query_abandoned", "it left a query running")
	case w.config.Validate:
		w.checkResources()
	}
	w.actor = nil
}
