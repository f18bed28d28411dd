package engine_test

import (
	"maps"
	"slices"

	"github.com/sametick/sametick/engine"
)

// The model states the engine's rules with no care for speed.

const kinds = 4 // of component

type opKind uint8

const (
	opSpawn opKind = iota
	opDestroy
	opSet
	opRemove
)

// An op is one request. Its target counts through the live entities by slot.
type op struct {
	Kind      opKind
	Target    uint16
	Component uint8
	Value     uint8
}

type handle struct{ slot, generation uint32 }

func handleOf(e engine.Entity) handle { return handle{e.Slot(), e.Generation()} }

// A modelEntity has the components whose bits are set.
type modelEntity struct {
	handle
	bits   uint8
	values [kinds]uint8
}

type model struct {
	profile   engine.Profile
	live      map[uint32]modelEntity
	free      []handle
	firstSeen []uint8
}

func newModel(profile engine.Profile, budget uint32) *model {
	m := &model{profile: profile, live: map[uint32]modelEntity{}}
	for slot := range budget {
		m.free = append(m.free, handle{slot, 1})
	}
	return m
}

func (m *model) clone() *model {
	return &model{m.profile, maps.Clone(m.live), slices.Clone(m.free), slices.Clone(m.firstSeen)}
}

func (m *model) entities() (entities []modelEntity) {
	for _, slot := range slices.Sorted(maps.Keys(m.live)) {
		entities = append(entities, m.live[slot])
	}
	return entities
}

// run applies ops. Inside a query only spawns happen at once, and the rest follow in order.
func (m *model) run(ops []op, insideQuery bool) {
	var later []func()
	for _, o := range ops {
		switch {
		case o.Kind == opSpawn && len(m.free) > 0:
			h := m.free[len(m.free)-1]
			m.live[h.slot], m.free = modelEntity{handle: h}, m.free[:len(m.free)-1]
		case o.Kind != opSpawn && len(m.live) > 0:
			target := m.entities()[int(o.Target)%len(m.live)].handle
			if insideQuery {
				later = append(later, func() { m.change(target, o) })
			} else {
				m.change(target, o)
			}
		}
	}
	for _, change := range later {
		change()
	}
}

func (m *model) change(target handle, o op) {
	e := m.live[target.slot]
	switch {
	case e.handle != target:
		return
	case o.Kind == opDestroy:
		delete(m.live, e.slot)
		m.free = append(m.free, handle{e.slot, e.generation + 1})
		return
	case o.Kind == opSet:
		e.bits, e.values[o.Component] = e.bits|1<<o.Component, o.Value
	default:
		e.bits, e.values[o.Component] = e.bits&^(1<<o.Component), 0
	}
	if m.live[e.slot] = e; !slices.Contains(m.firstSeen, e.bits) {
		m.firstSeen = append(m.firstSeen, e.bits)
	}
}

type visit struct {
	handle
	value uint8
}

// query lists the entities that have a component and, if narrow, lack the next one.
func (m *model) query(component int, narrow bool) (visits []visit) {
	order := slices.Clone(m.firstSeen)
	if m.profile == engine.Strict {
		slices.SortFunc(order, func(a, b uint8) int { return slices.Compare(members(a), members(b)) })
	}
	entities := m.entities()
	for _, bits := range order {
		if bits>>component&1 == 0 || narrow && bits>>((component+1)%kinds)&1 == 1 {
			continue
		}
		for _, e := range entities {
			if e.bits == bits {
				visits = append(visits, visit{e.handle, e.values[component]})
			}
		}
	}
	return visits
}

func members(bits uint8) (ids []int) {
	for id := range kinds {
		if bits>>id&1 == 1 {
			ids = append(ids, id)
		}
	}
	return ids
}

// A subject is the real world that a model is compared with. Its components
// have different layouts, each holding one small value.
type subject struct {
	*engine.World
	components [kinds]subjectComponent
	orders     *engine.CommandType[order]
	ledger     *engine.Resource[ledger]
	done       *engine.Event[op]
}

type subjectComponent struct {
	set    func(engine.Entity, uint8)
	get    func(engine.Entity) (uint8, bool)
	remove func(engine.Entity)
	query  func(narrow bool, each func(visit))
}

type order struct {
	Ops         []op
	InsideQuery bool
}

// ledger makes query order, command order and draws part of the hashed state.
type ledger struct {
	Digest uint64
	Recent []string
}

type padded struct {
	Small uint8
	Large uint64
}

type tagged struct {
	Sprite *string `det:"presentation"`
	Odd    bool
	Halves [2]uint16
}

func newSubject(t failer, profile engine.Profile, budget uint32) *subject {
	s := new(subject)
	s.World = newWorld(t, engine.Config{Profile: profile, EntityBudget: budget, Seed: 7, Validate: true}, func(w *engine.World) {
		a, b := engine.NewComponent[uint8](w, "A"), engine.NewComponent[padded](w, "B")
		c, d := engine.NewComponent[tagged](w, "C"), engine.NewComponent[[3]int32](w, "D")
		s.components = [kinds]subjectComponent{
			adapt(w, a, b, func(v uint8) uint8 { return v }, func(v uint8) uint8 { return v }),
			adapt(w, b, c, func(v uint8) padded { return padded{^v, uint64(v) << 40} }, func(p padded) uint8 { return uint8(p.Large >> 40) }),
			adapt(w, c, d, func(v uint8) tagged { return tagged{new("sprite"), v%2 == 1, [2]uint16{1, uint16(v)}} }, func(p tagged) uint8 { return uint8(p.Halves[1]) }),
			adapt(w, d, a, func(v uint8) [3]int32 { return [3]int32{0, 0, -int32(v)} }, func(p [3]int32) uint8 { return uint8(-p[2]) }),
		}
		s.orders, s.ledger = engine.NewCommandType[order](w, "order"), engine.NewResource[ledger](w, "Ledger")
		s.done = engine.NewEvent[op](w, "done")
		w.AddSystem(engine.System{Name: "obey", Phase: engine.Ingress, Uses: uses(engine.Write(a, b, c, d, s.ledger)), Run: s.obey})
		w.AddSystem(engine.System{Name: "tally", Uses: uses(engine.Read(a, b, c, d), engine.Write(s.ledger)), Run: s.tally})
	})
	return s
}

func adapt[T any](w *engine.World, c *engine.Component[T], next engine.State, pack func(uint8) T, unpack func(T) uint8) subjectComponent {
	queries := map[bool]*engine.Query{
		false: engine.NewQuery(w, engine.Read(c)),
		true:  engine.NewQuery(w, engine.Read(c), engine.Without(next)),
	}
	return subjectComponent{
		set:    func(e engine.Entity, v uint8) { c.Set(e, pack(v)) },
		remove: c.Remove,
		get: func(e engine.Entity) (uint8, bool) {
			value, ok := c.Get(e)
			return unpack(value), ok
		},
		query: func(narrow bool, each func(visit)) {
			engine.Each(queries[narrow], c, func(e engine.Entity, value *T) { each(visit{handleOf(e), unpack(*value)}) })
		},
	}
}

func (s *subject) obey(*engine.World) {
	for stamp, o := range s.orders.All() {
		s.run(o)
		l := s.ledger.Edit()
		l.Recent = append(l.Recent[max(len(l.Recent)-2, 0):], stamp.Source)
		for _, done := range o.Ops {
			s.done.Emit(done)
		}
	}
}

func (s *subject) tally(w *engine.World) {
	l := s.ledger.Edit()
	for _, c := range s.components {
		c.query(false, func(v visit) {
			l.Digest = l.Digest*31 + uint64(v.slot+v.generation<<8) + uint64(v.value)*w.Rand().Uint64()
		})
	}
}

// run carries out an order and reports whether it did so inside a query, which
// takes an entity for the query to visit.
func (s *subject) run(o order) (insideQuery bool) {
	for i := 0; o.InsideQuery && i < kinds; i++ {
		s.components[i].query(false, func(visit) {
			if !insideQuery {
				insideQuery = true
				s.request(o.Ops)
			}
		})
	}
	if !insideQuery {
		s.request(o.Ops)
	}
	return insideQuery
}

func (s *subject) request(ops []op) {
	for _, o := range ops {
		switch {
		case o.Kind == opSpawn && s.Room() > 0:
			s.Spawn()
		case o.Kind == opSpawn || s.Len() == 0:
		case o.Kind == opDestroy:
			s.Destroy(s.target(o))
		case o.Kind == opSet:
			s.components[o.Component].set(s.target(o), o.Value)
		default:
			s.components[o.Component].remove(s.target(o))
		}
	}
}

func (s *subject) target(o op) engine.Entity {
	return slices.Collect(s.Entities())[int(o.Target)%s.Len()]
}

// contents reads entity by entity, which leaves pending merges pending.
func (s *subject) contents() (entities []modelEntity) {
	for e := range s.Entities() {
		found := modelEntity{handle: handleOf(e)}
		for i, c := range s.components {
			if value, ok := c.get(e); ok {
				found.bits, found.values[i] = found.bits|1<<i, value
			}
		}
		entities = append(entities, found)
	}
	return entities
}

func (s *subject) query(component int, narrow bool) (visits []visit) {
	s.components[component].query(narrow, func(v visit) { visits = append(visits, v) })
	return visits
}
