package harmless

import (
	"log"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

type logger interface {
	Warnf(format string, v ...any)
}

type console struct{ out *log.Logger }

func (c *console) Warnf(format string, v ...any) { c.out.Printf(format, v...) }

type server struct {
	mu     sync.Mutex
	logger logger
	alerts []string
}

func (s *server) withLogger(f func(logger, string, ...any), format string, v ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f(s.logger, format, v...)
}

func (s *server) warnf(format string, v ...any) {
	s.withLogger(func(l logger, format string, v ...any) { l.Warnf(format, v...) }, format, v...)
}

func (s *server) logsThroughWrappers(stock map[string]int) {
	for name, n := range stock {
		s.warnf("%s is down to %d", name, n)
	}
}

func (s *server) sameEnding(stock, wanted map[string]int) (ok bool) {
	for name, n := range stock {
		if n == 0 {
			s.warnf("out of %s", name)
			s.alerts = append(s.alerts, "empty")
			break
		}
	}
	ok = true
	for name, n := range wanted {
		if _, known := stock[name]; !known {
			ok = false
			break
		}
		if stock[name] < n {
			ok = false
			break
		}
	}
	return ok
}

func declaredOutside(stock, ordered map[string]int) (total int) {
	var n, worth int
	for _, n = range stock {
		worth = n * n
		total += worth
	}
	for _, n = range ordered {
		total += n
	}
	return total
}

type bag struct{ items []int }

func newBag() *bag { return &bag{} }

type hero struct{ bag *bag }

func newHero() *hero { return &hero{bag: newBag()} }

func ownedObjects(heroes map[int]*hero) {
	for id, h := range heroes {
		h.bag.items = append(h.bag.items, id)
	}
}

type teamStats struct{ members, best int32 }

func talliesAmongOtherWork(units map[int32]*unit, teams map[int32]teamStats) (all int) {
	for _, u := range units {
		t := teams[u.team]
		t.members++
		all++
		if u.hp > t.best {
			t.best = u.hp
		}
		teams[u.team] = t
	}
	return all
}

type critter struct {
	dice *rand.Rand
	step int
}

func newCritter(id uint64) *critter { return &critter{dice: rand.New(rand.NewPCG(id, 1))} }

func generatorsOfTheirOwn(critters map[uint64]*critter, tick uint64, awake *atomic.Bool) {
	for _, c := range critters {
		c.step = c.dice.IntN(4)
		awake.Store(true)
	}
	for id, c := range critters {
		dice := rand.New(rand.NewPCG(id, tick))
		c.step += dice.IntN(4)
	}
}

type network struct {
	links   map[int]map[int]bool
	powered map[int]bool
	load    int
}

func (n *network) flood(from int) {
	if n.powered[from] {
		return
	}
	n.powered[from] = true
	n.load++
	for to := range n.links[from] {
		n.flood(to)
	}
}
