// Package strictjson parses JSON by RFC 8259 and keeps the order of keys.
// Unlike encoding/json, it refuses repeated keys, invalid UTF-8 and lone surrogates.
//
//detlint:sim floats=portable maps=ban
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// An Object is its members in document order. A value is an Object, []any,
// string, json.Number, bool or nil.
type Object []Member

// A Member is one key of an Object.
type Member struct {
	Key   string
	Value any
}

// Describe spells a value briefly, for an error.
func Describe(value any) string {
	switch value := value.(type) {
	case Object:
		return "an object"
	case []any:
		return "this array"
	case string:
		return fmt.Sprintf("the text %.40q", value)
	case nil:
		return "null"
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(value))
}

// Parse returns the value of a document nested at most maxDepth deep. An error
// names the line and column.
func Parse(data []byte, maxDepth int) (any, error) {
	p := parser{data: data, tokens: json.NewDecoder(bytes.NewReader(data))}
	p.tokens.UseNumber()
	var syntax *json.SyntaxError
	if err := json.Unmarshal(data, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, p.errorAt(max(syntax.Offset-1, 0), err)
	}
	if err := p.checkText(); err != nil {
		return nil, err
	}
	return p.value(maxDepth)
}

type parser struct {
	data   []byte
	tokens *json.Decoder
}

func (p *parser) errorAt(offset int64, err error) error {
	before := p.data[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Errorf("line %d, column %d: %w", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1, err)
}

// checkText finds, in well-formed JSON, what encoding/json would turn into U+FFFD.
func (p *parser) checkText() error {
	for i := 0; i < len(p.data); {
		r, size := utf8.DecodeRune(p.data[i:])
		if r == utf8.RuneError && size == 1 {
			return p.errorAt(int64(i), errors.New("the text is not UTF-8"))
		}
		if r == '\\' {
			size = 2
		}
		if unit := escapedUnit(p.data[i:]); utf16.IsSurrogate(unit) {
			if utf16.DecodeRune(unit, escapedUnit(p.data[i+6:])) == utf8.RuneError {
				return p.errorAt(int64(i), errors.New("the escape is half of a surrogate pair"))
			}
			size = 12
		}
		i += size
	}
	return nil
}

// escapedUnit returns the value of the \uXXXX that starts text, or 0.
func escapedUnit(text []byte) rune {
	if !bytes.HasPrefix(text, []byte(`\u`)) {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[2:6]), 16, 16) // the syntax has been checked
	return rune(unit)
}

func (p *parser) value(depthLeft int) (any, error) {
	token, err := p.tokens.Token()
	opening, nested := token.(json.Delim)
	if err != nil || !nested {
		return token, err
	}
	if depthLeft == 0 {
		return nil, p.errorAt(p.tokens.InputOffset()-1, errors.New("the value is nested too deeply"))
	}
	var value any
	if opening == '{' {
		value, err = p.members(depthLeft - 1)
	} else {
		value, err = p.elements(depthLeft - 1)
	}
	if err == nil {
		_, err = p.tokens.Token()
	}
	return value, err
}

func (p *parser) elements(depthLeft int) (elements []any, err error) {
	for err == nil && p.tokens.More() {
		var element any
		element, err = p.value(depthLeft)
		elements = append(elements, element)
	}
	return elements, err
}

func (p *parser) members(depthLeft int) (members Object, err error) {
	seen := map[string]bool{}
	for p.tokens.More() {
		token, err := p.tokens.Token()
		if err != nil {
			return nil, err
		}
		key := token.(string)
		if seen[key] {
			return nil, p.errorAt(p.tokens.InputOffset()-1, fmt.Errorf("the key %.40q is repeated", key))
		}
		value, err := p.value(depthLeft)
		if err != nil {
			return nil, err
		}
		members, seen[key] = append(members, Member{key, value}), true
	}
	return members, nil
}
