package molen

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/sametick/sametick/internal/atomicfile"
)

const fixtureFormat = "molen/replay@1"

// A Fixture is a replay: a start, a command log and the expected outcome.
// It has a Scene, an InitialKeyframe or both.
type Fixture struct {
	Engine          string             `json:"engine"` // what recorded it; never compared
	Ticks           uint64             `json:"ticks"`  // how many steps to run
	Scene           string             `json:"scene,omitempty"`
	Seed            *Seed              `json:"seed,omitempty"` // replaces the scene's
	Content         map[string]Content `json:"content,omitempty"`
	InitialKeyframe *Keyframe          `json:"initialKeyframe,omitempty"`
	Commands        []Command          `json:"commands,omitempty"`
	Expected        *Expected          `json:"expected,omitempty"`

	// Folder is where Scene is looked up. ReadFixture sets it to the file's
	// folder, which no path or link can leave.
	Folder fs.FS `json:"-"`
}

// Content identifies the data that a run loaded for one domain.
type Content struct {
	Hash  string   `json:"hash"`
	Packs []string `json:"packs,omitempty"` // labels; never compared
}

// Expected is the outcome that a fixture records.
type Expected struct {
	StateHash  string   `json:"stateHash"`
	EventCount *uint64  `json:"eventCount,omitempty"`
	TickHashes []string `json:"tickHashes,omitempty"` // entry i is the hash after i+1 steps
}

// ReadFixture reads and validates a fixture file.
func ReadFixture(name string) (*Fixture, error) {
	f, err := parseFile(name, ParseFixture)
	if err != nil {
		return nil, err
	}
	f.Folder = confinedDir(filepath.Dir(name))
	return f, nil
}

// ParseFixture validates a fixture. An error names the JSON path and the rule.
func ParseFixture(data []byte) (*Fixture, error) {
	data, err := cleanText(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	doc, err := decodeDocument(data, fixtureSchema())
	if err != nil {
		return nil, err
	}
	f := &Fixture{
		Engine:   field[string](doc, "engine"),
		Ticks:    natural(doc, "ticks"),
		Scene:    field[string](doc, "scene"),
		Content:  contentFrom(field[object](doc, "content")),
		Commands: list(doc, "commands", commandFrom),
	}
	if seed, ok := doc["seed"]; ok {
		f.Seed = new(seedFrom(seed))
	}
	if expected, ok := doc["expected"].(object); ok {
		f.Expected = &Expected{StateHash: field[string](expected, "stateHash"), TickHashes: texts(expected, "tickHashes")}
		if _, counted := expected["eventCount"]; counted {
			f.Expected.EventCount = new(natural(expected, "eventCount"))
		}
	}
	if keyframe, ok := doc["initialKeyframe"].(object); ok {
		var raw map[string]json.RawMessage
		if err := json.Unmarshal(data, &raw); err != nil {
			return nil, err
		}
		if f.InitialKeyframe, err = keyframeFrom(keyframe, raw["initialKeyframe"], "$.initialKeyframe"); err != nil {
			return nil, err
		}
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	return f, nil
}

// check enforces the rules that a schema cannot state.
func (f *Fixture) check() error {
	if k := f.InitialKeyframe; k != nil && f.Seed != nil && *f.Seed != k.Seed {
		return fmt.Errorf("$.seed: is %v, but the keyframe's is %v", f.Seed, k.Seed)
	}
	return checkDistinct(f.Commands)
}

// tickOf returns the tick of the state that TickHashes[i] covers.
func (f *Fixture) tickOf(i uint64) uint64 {
	if f.InitialKeyframe == nil {
		return i + 1
	}
	return f.InitialKeyframe.Tick + i + 1
}

// ReadScene returns the text of the file that Scene names.
func (f *Fixture) ReadScene() ([]byte, error) {
	if f.Folder == nil {
		return nil, errors.New("the fixture has no Folder to find its scene in")
	}
	return readText(f.Folder, path.Clean(f.Scene))
}

// Encode returns the fixture as JSON, laid out for review. It refuses a fixture
// that [ParseFixture] would refuse.
func (f *Fixture) Encode() ([]byte, error) {
	data, err := encodeJSON(struct {
		Format string `json:"format"`
		*Fixture
	}{fixtureFormat, f})
	if err != nil {
		return nil, err
	}
	if _, err := ParseFixture(data); err != nil {
		return nil, fmt.Errorf("the fixture would not be valid: %w", err)
	}
	return data, nil
}

// WriteFile saves the fixture. A failure leaves any old file whole.
func (f *Fixture) WriteFile(name string) error {
	data, err := f.Encode()
	if err != nil {
		return err
	}
	return atomicfile.Write(name, data)
}
