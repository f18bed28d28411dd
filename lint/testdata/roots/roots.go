// Package roots is a server with a state machine in it.
package roots

import (
	"math/rand/v2"
	"os"
	"time"

	"example.com/fixtures/dep/stamp"
)

type machine struct {
	balances map[string]int64
	fee      float64
}

var region = os.Getenv("REGION") // want `os.Getenv differs .*; apply gets here`

var port = os.Getenv("PORT")

//detlint:sim
func (m *machine) apply(name string) int64 {
	m.balances[name+region] += bonus()
	return stamp.New() + // want `stamp.New -> `
		time.Now().Unix() // want `time.Now reads the wall clock, which differs on every run; derive time from the tick, or pass it in as input \(clock\)`
}

func bonus() int64 { return roll() }

func roll() int64 { return rand.Int64N(6) } // want `rand.Int64N is seeded .*; apply gets here`

//detlint:sim floats=portable maps=ban
func (m *machine) total() (sum int64, fee float64) {
	for _, n := range m.balances { // want `maps=ban allows no map iteration`
		sum += n
	}
	return sum, m.fee*m.fee + 1 // want "can fuse"
}

func (m *machine) serve() string {
	go m.apply(port)
	time.Sleep(time.Duration(rand.Float64() * 1e9))
	return port
}
