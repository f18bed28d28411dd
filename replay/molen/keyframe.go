package molen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Plugin names that describe a keyframe and are not part of its state.
const (
	formatPlugin  = "$format"
	contentPlugin = "$content"
)

const defaultLatePolicy = "rewrite"

// Components maps a component's name to its data, a JSON object.
type Components = map[string]any

// A Keyframe is the whole state of a [World] between two steps.
type Keyframe struct {
	Engine        string
	Tick          uint64 // steps completed, and so the next tick to run
	TickRate      int
	Seed          Seed // only a label: Generator is what draws
	NextEntitySeq uint64
	Generator     Generator
	Entities      map[string]Components
	EntityOrder   []string // every id, in creation order
	Queue         *Queue   // nil for an empty queue with the scene's policy
	Plugins       map[string]any
}

// A Queue is the state of a world's command queue.
type Queue struct {
	Pending    []Command
	HighestSeq map[string]uint64 // by source
	LatePolicy string            // "rewrite" or "reject"
}

// ReadKeyframe reads and validates a file that holds one keyframe.
func ReadKeyframe(name string) (*Keyframe, error) { return parseFile(name, ParseKeyframe) }

// ParseKeyframe validates a keyframe. An error names the JSON path and the rule.
func ParseKeyframe(data []byte) (*Keyframe, error) {
	data, err := cleanText(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	doc, err := decodeDocument(data, keyframeSchema())
	if err != nil {
		return nil, err
	}
	return keyframeFrom(doc, data, "$")
}

// keyframeFrom converts a validated keyframe, whose text is raw.
func keyframeFrom(doc object, raw json.RawMessage, root string) (*Keyframe, error) {
	k := &Keyframe{
		Engine:        field[string](doc, "engine"),
		Tick:          natural(doc, "tick"),
		TickRate:      int(natural(doc, "tickRate")),
		Seed:          seedFrom(doc["seed"]),
		NextEntitySeq: natural(doc, "nextEntitySeq"),
		Generator:     Generator(list(field[object](doc, "rng"), "state", func(word float64) uint32 { return uint32(uint64(word)) })),
		Entities:      map[string]Components{},
		EntityOrder:   texts(doc, "entityOrder"),
		Plugins:       object{},
	}
	maps.Copy(k.Plugins, field[object](doc, "plugins"))
	for id, components := range field[object](doc, "entities") {
		k.Entities[id] = components.(object)
	}
	if queue, ok := doc["commands"].(object); ok {
		k.Queue = &Queue{list(queue, "pending", commandFrom), map[string]uint64{}, field[string](queue, "latePolicy")}
		for source, seq := range field[object](queue, "highestSeq") {
			k.Queue.HighestSeq[source] = uint64(seq.(float64))
		}
	}
	if _, ordered := doc["entityOrder"]; !ordered {
		var err error
		if k.EntityOrder, err = impliedOrder(raw); err != nil {
			return nil, err
		}
	}
	if err := k.check(root); err != nil {
		return nil, err
	}
	return k, nil
}

// impliedOrder lists a keyframe's entities as JavaScript enumerates keys:
// array indexes first and ascending, then the rest as they first appear.
func impliedOrder(keyframe json.RawMessage) ([]string, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(keyframe, &fields); err != nil {
		return nil, err
	}
	entities, err := members(fields["entities"])
	if err != nil {
		return nil, err
	}
	var ids []string
	seen := map[string]bool{}
	for _, entity := range entities {
		if !seen[entity.key] {
			seen[entity.key] = true
			ids = append(ids, entity.key)
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(arrayIndex(a), arrayIndex(b)) })
	return ids, nil
}

// arrayIndex returns MaxUint32, the first number that is no index, for a key that is none.
func arrayIndex(key string) uint64 {
	if n, err := strconv.ParseUint(key, 10, 32); err == nil && strconv.FormatUint(n, 10) == key {
		return n
	}
	return math.MaxUint32
}

// check enforces the rules that the keyframe's schema does not state.
func (k *Keyframe) check(root string) error {
	if format, ok := k.Plugins[formatPlugin].(float64); ok && format != 1 {
		return fmt.Errorf("%s.plugins.$format: state format %v is not supported, only 1", root, format)
	}
	if content, ok := k.Plugins[contentPlugin]; ok {
		if err := validate(contentSchema(), content, root+".plugins.$content"); err != nil {
			return err
		}
	}
	listed := make(map[string]bool, len(k.EntityOrder))
	for i, id := range k.EntityOrder {
		if _, exists := k.Entities[id]; !exists {
			return fmt.Errorf("%s.entityOrder[%d]: there is no entity %q", root, i, id)
		}
		if listed[id] {
			return fmt.Errorf("%s.entityOrder[%d]: lists %q again", root, i, id)
		}
		listed[id] = true
	}
	for _, id := range sortedKeys(k.Entities) {
		if !listed[id] {
			return fmt.Errorf("%s.entityOrder: does not list entity %q", root, id)
		}
	}
	return nil
}

// state returns the value that the state hash covers.
func (k *Keyframe) state() object {
	entities, order := object{}, []any{}
	for _, id := range k.EntityOrder {
		entities[id] = k.Entities[id]
		order = append(order, id)
	}
	queue := cmp.Or(k.Queue, &Queue{LatePolicy: defaultLatePolicy})
	pending, highest := []any{}, object{}
	for _, c := range slices.SortedStableFunc(slices.Values(queue.Pending), runOrder) {
		pending = append(pending, c.hashed())
	}
	for source, seq := range queue.HighestSeq {
		highest[source] = float64(seq)
	}
	var words []any
	for _, word := range k.Generator {
		words = append(words, float64(word))
	}
	plugins := object{}
	maps.Copy(plugins, k.Plugins)
	delete(plugins, formatPlugin)
	delete(plugins, contentPlugin)
	return object{
		"hashVersion":   2.0,
		"stateFormat":   1.0,
		"tick":          float64(k.Tick),
		"tickRate":      float64(k.TickRate),
		"nextEntitySeq": float64(k.NextEntitySeq),
		"rng":           object{"algo": "sfc32", "state": words},
		"entityOrder":   order,
		"entities":      entities,
		"commands":      object{"pending": pending, "highestSeq": highest, "latePolicy": queue.LatePolicy},
		"plugins":       plugins,
	}
}

// Hash returns the state hash of the world that wrote the keyframe.
func (k *Keyframe) Hash() (string, error) {
	if err := k.check("$"); err != nil {
		return "", err
	}
	return Hash(k.state())
}

// MarshalJSON implements [json.Marshaler].
func (k Keyframe) MarshalJSON() ([]byte, error) {
	if err := k.check("$"); err != nil {
		return nil, err
	}
	state := k.state()
	if k.Queue == nil {
		delete(state, "commands")
	}
	return json.Marshal(struct {
		Kind          string `json:"kind"`
		V             int    `json:"v"`
		Engine        string `json:"engine"`
		Tick          uint64 `json:"tick"`
		TickRate      int    `json:"tickRate"`
		Seed          Seed   `json:"seed"`
		NextEntitySeq uint64 `json:"nextEntitySeq"`
		RNG           any    `json:"rng"`
		EntityOrder   any    `json:"entityOrder"`
		Entities      any    `json:"entities"`
		Commands      any    `json:"commands,omitempty"`
		Plugins       object `json:"plugins,omitempty"`
	}{
		"keyframe", 1, k.Engine, k.Tick, k.TickRate, k.Seed, k.NextEntitySeq,
		state["rng"], state["entityOrder"], state["entities"], state["commands"], k.Plugins,
	})
}

// Encode returns the keyframe as JSON, laid out for review. It refuses a
// keyframe that [ParseKeyframe] would refuse.
func (k *Keyframe) Encode() ([]byte, error) {
	data, err := encodeJSON(k)
	if err != nil {
		return nil, err
	}
	if _, err := ParseKeyframe(data); err != nil {
		return nil, fmt.Errorf("the keyframe would not be valid: %w", err)
	}
	return data, nil
}
