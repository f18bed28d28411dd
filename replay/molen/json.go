package molen

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/sametick/sametick/internal/command"
)

const (
	maxFileBytes = 64 << 20
	maxDepth     = 100
	maxNatural   = 1<<53 - 1
)

var errTooDeep = fmt.Errorf("nested more than %d levels deep", maxDepth)

type object = map[string]any

// decodeJSON parses a whole document, as JavaScript would: every number is a
// float64, and the last of a repeated key wins.
func decodeJSON(data []byte) (any, error) {
	var doc any
	err := json.Unmarshal(data, &doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s: not valid JSON: %w", position(data, syntax.Offset), err)
	}
	if number, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s: the number is too large for a float64", position(data, number.Offset))
	}
	if err == nil && deeperThan(doc, maxDepth) {
		return nil, errTooDeep
	}
	return doc, err
}

func position(data []byte, offset int64) string {
	before := data[:min(int(offset), len(data))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, max(1, len(line)))
}

func deeperThan(value any, levels int) bool {
	var children []any
	switch value := value.(type) {
	case []any:
		children = value
	case object:
		for _, key := range sortedKeys(value) {
			children = append(children, value[key])
		}
	default:
		return false
	}
	return levels == 0 || slices.ContainsFunc(children, func(child any) bool { return deeperThan(child, levels-1) })
}

// convert copies a Go value into another by way of JSON.
func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// field returns a member of a validated object, or the zero value if it is absent.
func field[T any](o object, key string) T {
	value, _ := o[key].(T)
	return value
}

func natural(o object, key string) uint64 { return uint64(field[float64](o, key)) }

// list converts the items of a validated array. An empty array gives nil.
func list[From, To any](o object, key string, each func(From) To) []To {
	var items []To
	for _, item := range field[[]any](o, key) {
		items = append(items, each(item.(From)))
	}
	return items
}

func texts(o object, key string) []string {
	return list(o, key, func(s string) string { return s })
}

func sortedKeys[V any](m map[string]V) []string {
	//detlint:allow maporder CompareUTF16 never ties on distinct keys
	return slices.SortedFunc(maps.Keys(m), command.CompareUTF16)
}

// A member is one entry of an object or array as it stands in a file.
type member struct {
	key   string
	value json.RawMessage
}

// members splits a valid object or array, keeping the order of the file.
func members(container json.RawMessage) ([]member, error) {
	decoder := json.NewDecoder(bytes.NewReader(container))
	open, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	var all []member
	for decoder.More() {
		var m member
		if open == json.Delim('{') {
			key, err := decoder.Token()
			if err != nil {
				return nil, err
			}
			m.key = key.(string)
		}
		if err := decoder.Decode(&m.value); err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	return all, nil
}

// encodeJSON lays a value out for review: whatever is short, such as a command
// or a component, takes one line.
func encodeJSON(value any) ([]byte, error) {
	compact, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	out, err := appendLaidOut(nil, compact, "\n")
	return append(out, '\n'), err
}

func appendLaidOut(out []byte, value json.RawMessage, newline string) ([]byte, error) {
	const lineBytes = 200
	opening, closing := value[0], value[len(value)-1]
	if opening != '{' && opening != '[' || len(value) <= lineBytes && newline != "\n" {
		return append(out, value...), nil
	}
	children, err := members(value)
	if err != nil {
		return nil, err
	}
	out = append(out, opening)
	for i, child := range children {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, newline+"  "...)
		if opening == '{' {
			key, _ := json.Marshal(child.key) // Strings always marshal.
			out = append(append(out, key...), ": "...)
		}
		if out, err = appendLaidOut(out, child.value, newline+"  "); err != nil {
			return nil, err
		}
	}
	return append(append(out, newline...), closing), nil
}

var plainKey = regexp.MustCompile(`^[A-Za-z_$][\w$-]*$`)

// memberPath extends a JSON path by the key of an object's member.
func memberPath(path, key string) string {
	if plainKey.MatchString(key) {
		return path + "." + key
	}
	return path + "[" + strconv.Quote(key) + "]"
}
