// Package clock reads the time.
//
//detlint:sim
package clock

import (
	"context"
	"log/slog"
	"time"
	wall "time"
)

type state struct {
	opened time.Time
	day    int
	now    func() time.Time
}

func (s *state) wallClock() int64 {
	s.opened = wall.Now()              // want `time.Now reads the wall clock, which differs on every run; derive time from the tick`
	s.now = time.Now                   // want `time.Now reads`
	return int64(time.Since(s.opened)) // want `time.Since reads`
}

func timeBudget(work func()) {
	start := time.Now()                        // want "clock"
	for time.Since(start) < time.Millisecond { // want "clock"
		work()
	}
}

func timers(ctx context.Context) {
	time.Sleep(time.Second)                            // want `time.Sleep depends on how fast the machine runs`
	<-time.After(time.Second)                          // want `time.After depends`
	_, cancel := context.WithTimeout(ctx, time.Second) // want `context.WithTimeout depends`
	cancel()
}

func (s *state) zones(at int64, t time.Time) string {
	s.day = time.Unix(at, 0).YearDay()                          // want `time.Unix gives a time in the machine's time zone`
	s.day = t.Local().Hour()                                    // want `time.Time.Local uses the machine's time zone`
	s.day = time.Date(2020, 1, 1, 0, 0, 0, 0, time.Local).Day() // want `time.Local uses`
	later := time.UnixMilli(at).Add(time.Hour)                  // want `time.UnixMilli gives`
	return later.Format(time.DateOnly)
}

func zoneDatabase() (*time.Location, error) {
	return time.LoadLocation("Europe/Oslo") // want `time.LoadLocation reads the machine's time zone database`
}

func loggedAndUsed() bool {
	late := time.Now().Unix()%2 == 0 // want "clock"
	slog.Info("checked", "late", late)
	return late
}

func Abbreviated(text string) (time.Time, error) {
	return time.Parse(time.RFC1123, text) // want `time.Parse of a zone's abbreviation uses the machine's time zone`
}
