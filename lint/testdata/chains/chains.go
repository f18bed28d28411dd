// Package chains reaches hazards in other packages.
//
//detlint:sim
package chains

import (
	"encoding/json"
	"fmt"
	"sort"

	"example.com/fixtures/dep/stamp"
)

type embeds struct{ stamp.Real }

func reaches(e embeds) []any {
	return []any{
		stamp.New(),              // want `^stamp.New -> inner.Millis -> inner.now -> inner/inner.go:8: time.Now reads the wall clock.* \(clock\)$`
		stamp.Noisy(),            // want `\(clock\)` `\(random\)`
		stamp.New,                // want `^stamp.New -> inner.Millis`
		stamp.Node,               // want `^stamp.Node -> stamp/stamp.go:\d+: os.Getenv`
		stamp.Even(4),            // want `^stamp.Even -> stamp.odd -> stamp/stamp.go:\d+: rand.IntN`
		stamp.Pick([]int{1}),     // want `^stamp.Pick -> `
		e.Now(),                  // want `^stamp.Real.Now -> `
		stamp.Read(stamp.Real{}), // want `^stamp.Real.Now -> `
	}
}

func silent(injected stamp.Clock, list []int) []any {
	stamp.Touch()
	sort.Ints(list)
	text, _ := json.Marshal(list)
	return []any{stamp.Read(stamp.Fake{}), injected.Now(), stamp.LogName(), fmt.Sprintf("%s", text)}
}

func excepted() int64 {
	return stamp.New() //detlint:allow clock it labels a debug dump
}
