package unproven

import (
	"encoding/json"
	"sync"
)

// In this file a test leaves the map one entry, but what runs next may add more.

type barn struct {
	Stock  map[string]int
	farmer *farmer
	filled sync.Once
	news   chan string
}

type farmer struct{ barn *barn }

func (f *farmer) harvest() { f.barn.Stock["rye"] = 1 }

func (b *barn) harvest() {
	b.news <- "harvest"
	b.Stock["rye"] = 1
}

func (b *barn) behindOpaqueCall() (name string) {
	if len(b.Stock) < 2 {
		b.harvest()
		for k := range b.Stock { // want `what ends up in name`
			name = k
		}
	}
	return name
}

func (b *barn) byAnotherPath() (name string) {
	if len(b.Stock) < 2 {
		b.farmer.harvest()
		for k := range b.Stock { // want `what ends up in name`
			name = k
		}
	}
	return name
}

func (b *barn) decoded(data []byte) (name string) {
	if len(b.Stock) < 2 && json.Unmarshal(data, b) == nil {
		for k := range b.Stock { // want `what ends up in name`
			name = k
		}
	}
	return name
}

func (b *barn) onFirstUse() (name string) {
	if len(b.Stock) < 2 {
		b.filled.Do(b.harvest)
		for k := range b.Stock { // want `what ends up in name`
			name = k
		}
	}
	return name
}
