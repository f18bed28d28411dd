// Package stamp is an unmarked helper package, some of which reaches hazards.
package stamp

import (
	"math/rand/v2"
	"os"
	"time"

	"example.com/fixtures/dep/inner"
)

var Node = os.Getenv("NODE")

func New() int64 { return inner.Millis() }

func Noisy() int64 { return inner.Millis() + rand.Int64N(9) }

func Pure(tick int64) float64 { return float64(tick) / 60 }

func Even(n int) bool { return n == 0 || odd(n-1) }

func odd(n int) bool { return n != 0 && (Even(n-1) || rand.IntN(2) == 0) }

func Pick[T any](list []T) T { return list[rand.IntN(len(list))] }

type Clock interface{ Now() int64 }

type Real struct{}

func (Real) Now() int64 { return time.Now().Unix() }

type Fake struct{ Tick int64 }

func (f Fake) Now() int64 { return f.Tick }

func Read(c Clock) int64 { return c.Now() }

var lastUsed time.Time

func Touch() {
	lastUsed = time.Now() //detlint:allow clock only a monitor reads it
}

//detlint:allow clock the result only names a log file
func LogName() int64 { return New() }
