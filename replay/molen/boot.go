package molen

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrNoRules reports a scene whose behaviour has not been written in Go. A
// fixture holds no game rules, so such a scene can neither pass nor fail.
var ErrNoRules = errors.New("no Go rules")

const scriptsPlugin = "$scripts"

// Rules are a Molen game's behaviour, ported to Go. The zero value runs the
// fixtures that have only a keyframe.
type Rules struct {
	// Implements names what Install stands in for: "script:ID",
	// "physics:ENGINE", "component:NAME" for one of Molen's built-in
	// behaviours, "terrain" and "setup". A scene that needs more is refused.
	Implements []string

	// Install adds handlers, systems and plugins to a world that has just been
	// booted from the scene. A keyframe's state is loaded afterwards.
	Install func(*World, *Scene) error
}

// Boot is the [Boot] function of the rules. Its simulation is a [*World].
func (r Rules) Boot(f *Fixture) (Simulation, error) {
	w, err := r.NewWorld(f)
	if err != nil {
		return nil, err
	}
	return w, nil
}

// NewWorld returns the fixture's starting state with its whole log queued.
func (r Rules) NewWorld(f *Fixture) (*World, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	w := newWorld()
	var scene *Scene
	if f.Scene != "" {
		var err error
		if scene, err = loadScene(f); err != nil {
			return nil, err
		}
		if r.Install == nil {
			return nil, fmt.Errorf("%w for scene %q", ErrNoRules, f.Scene)
		}
		w.bootScene(scene, f.Seed)
		if err := r.Install(w, scene); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Scene, err)
		}
		w.applyHeld()
	} else if f.InitialKeyframe == nil {
		return nil, errors.New("$: needs a scene, an initialKeyframe or both")
	}
	if k := f.InitialKeyframe; k != nil {
		if err := w.load(k); err != nil {
			return nil, err
		}
	}
	if scene != nil {
		missing := slices.DeleteFunc(scene.needs(w.entities), func(need string) bool { return slices.Contains(r.Implements, need) })
		if len(missing) > 0 {
			return nil, fmt.Errorf("%w for %s of scene %q", ErrNoRules, strings.Join(missing, ", "), f.Scene)
		}
	}
	if err := w.queueLog(f.Commands); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *World) bootScene(s *Scene, seed *Seed) {
	const defaultTickRate = 30
	w.seed = *cmp.Or(seed, new(seedFrom(s.doc["seed"])))
	w.generator = NewGenerator(w.seed)
	w.tickRate = cmp.Or(int(natural(s.doc, "tickRate")), defaultTickRate)
	w.queue.LatePolicy = cmp.Or(field[string](s.doc, "lateCommands"), defaultLatePolicy)
	maps.Copy(w.payloadSchemas, s.commands)
	for _, e := range s.entities {
		w.spawn(e.id, e.components)
	}
	w.applyHeld()

	// Molen's replay command installs this extension whether or not it is used.
	w.Plugins["figures"] = object{"prev": object{}}
	if scripts := s.scripts(); len(scripts) > 0 {
		stateless := slices.ContainsFunc(scripts, func(script object) bool { return script["checkpoint"] != "state" })
		w.Plugins[scriptsPlugin] = object{"requiresReplay": stateless, "states": object{}}
	}
}

// load replaces the world's state with a keyframe's.
func (w *World) load(k *Keyframe) error {
	const root = "$.initialKeyframe"
	if err := k.check(root); err != nil {
		return err
	}
	if w.tickRate != 0 && w.tickRate != k.TickRate {
		return fmt.Errorf("%s.tickRate: is %d, but the scene's is %d", root, k.TickRate, w.tickRate)
	}
	for _, name := range sortedKeys(w.Plugins) {
		if blob, saved := k.Plugins[name]; saved {
			w.Plugins[name] = blob
		}
	}
	if k.Tick > 0 && child(w.Plugins[scriptsPlugin], "requiresReplay") == true {
		return fmt.Errorf(`%s.tick: cannot resume at tick %d, because a script lacks "checkpoint": "state"`, root, k.Tick)
	}
	w.tick, w.tickRate, w.seed = k.Tick, k.TickRate, k.Seed
	w.nextEntitySeq, w.generator = k.NextEntitySeq, k.Generator
	w.entities, w.byID = nil, map[string]*Entity{}
	for _, id := range k.EntityOrder {
		w.spawn(id, maps.Clone(k.Entities[id]))
	}
	w.applyHeld()
	if k.Queue != nil {
		w.queue.Pending, w.queue.LatePolicy = slices.Clone(k.Queue.Pending), k.Queue.LatePolicy
		maps.Copy(w.queue.HighestSeq, k.Queue.HighestSeq)
	}
	return nil
}

// queueLog admits a whole log. The late policy does not apply to a replay.
func (w *World) queueLog(log []Command) error {
	for i, c := range log {
		schema, declared := w.payloadSchemas[c.Type]
		if !declared && w.handlers[c.Type] == nil {
			return fmt.Errorf("$.commands[%d].type: %q is not declared by a scene or by the game", i, c.Type)
		}
		if schema != nil {
			if err := validate(schema, c.Payload, fmt.Sprintf("$.commands[%d].payload", i)); err != nil {
				return err
			}
		}
		w.queue.HighestSeq[c.Source] = max(w.queue.HighestSeq[c.Source], c.Seq)
	}
	w.queue.Pending = append(w.queue.Pending, log...)
	slices.SortStableFunc(w.queue.Pending, runOrder)
	return nil
}
