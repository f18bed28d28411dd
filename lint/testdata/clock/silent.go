package clock

import (
	"log"
	"time"
)

type tickClock struct{ elapsed time.Duration }

func (c tickClock) Now() time.Duration { return c.elapsed }

func ownClock(time tickClock) int64 { return time.Now().Milliseconds() }

func injected(source interface{ Now() time.Time }) int64 { return source.Now().Unix() }

func fixedZones(at int64) (int, int, int) {
	east := time.FixedZone("east", 3600)
	return time.Unix(at, 0).UTC().Day(), time.Unix(at, 0).In(east).Hour(), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC).Day()
}

func instants(a, b int64) (bool, time.Duration, int64) {
	from, to := time.Unix(a, 0), time.Unix(b, 0)
	return from.Before(to), to.Sub(from), to.Add(time.Hour).Truncate(time.Minute).Unix()
}

func utc() (*time.Location, error) { return time.LoadLocation("UTC") }

func onlyLogged(work func()) {
	start := time.Now()
	work()
	if took := time.Since(start); took > time.Second {
		log.Printf("slow tick: %v", took)
	}
}

func loggedLater(work func()) {
	start := time.Now()
	defer func() { log.Println(time.Since(start).Milliseconds()) }()
	work()
}

func NumericOffset(text string) (time.Time, error) { return time.Parse(time.RFC1123Z, text) }
