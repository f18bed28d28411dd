// Package payload converts the payloads of engine commands to JSON values and
// back, exactly or not at all.
//
// A struct is an object of its authoritative fields, exported or not, by their
// Go names. A math scalar is a number.
package payload

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/canon"
)

// MaxExact is the last integer that no other is rounded to on its way into a float64.
const MaxExact = 1<<53 - 1

const fixedOne = 1 << 16

// ToJSON returns the JSON value of a payload. Errors start with path.
func ToJSON(payload any, path string) (any, error) { return encode(reflect.ValueOf(payload), path) }

// FromJSON returns the payload of type t that a JSON value stands for. A field
// that is left out, or null, is zero. Errors start with path.
func FromJSON(value any, t reflect.Type, path string) (any, error) {
	payload := reflect.New(t).Elem()
	err := decode(payload, value, path)
	return payload.Interface(), err
}

// scalarFormat returns "q16.16" or "float32" for a math scalar, whose one field is its bits.
func scalarFormat(t reflect.Type) string {
	if t.Kind() != reflect.Struct || t.NumField() != 1 {
		return ""
	}
	return t.Field(0).Tag.Get("canon")
}

func isState(field reflect.StructField) bool {
	role, err := canon.RoleOf(field)
	return err == nil && role == canon.Authoritative && field.Name != "_"
}

func encode(v reflect.Value, path string) (any, error) {
	switch format := scalarFormat(v.Type()); {
	case format == "q16.16":
		return float64(v.Field(0).Int()) / fixedOne, nil
	case format == "float32":
		number := float64(math.Float32frombits(uint32(v.Field(0).Uint())))
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("%s: a JSON number cannot hold %v", path, number)
		}
		return number, nil
	case v.Kind() == reflect.Bool:
		return v.Bool(), nil
	case v.Kind() == reflect.String && utf8.ValidString(v.String()):
		return v.String(), nil
	case v.CanInt() && -MaxExact <= v.Int() && v.Int() <= MaxExact:
		return float64(v.Int()), nil
	case v.CanUint() && v.Uint() <= MaxExact:
		return float64(v.Uint()), nil
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		return encodeList(v, path)
	case v.Kind() == reflect.Struct:
		return encodeStruct(v, path)
	case v.Kind() == reflect.String:
		return nil, fmt.Errorf("%s: a JSON string cannot hold %.40q, which is not UTF-8", path, v)
	}
	return nil, fmt.Errorf("%s: a JSON number cannot hold %v exactly", path, v)
}

func encodeList(v reflect.Value, path string) (_ []any, err error) {
	items := make([]any, v.Len())
	for i := range items {
		if items[i], err = encode(v.Index(i), fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func encodeStruct(v reflect.Value, path string) (_ map[string]any, err error) {
	members := map[string]any{}
	for field, value := range v.Fields() {
		if !isState(field) {
			continue
		}
		if members[field.Name], err = encode(value, path+"."+field.Name); err != nil {
			return nil, err
		}
	}
	return members, nil
}

func decode(v reflect.Value, value any, path string) error {
	isScalar := scalarFormat(v.Type()) != ""
	switch value := value.(type) {
	case nil:
		return nil
	case bool:
		if v.Kind() == reflect.Bool {
			v.SetBool(value)
			return nil
		}
	case string:
		if v.Kind() == reflect.String {
			v.SetString(value)
			return nil
		}
	case float64:
		if isScalar || v.CanInt() || v.CanUint() {
			if err := setNumber(v, value); err != nil {
				return fmt.Errorf("%s: %s cannot hold %s: %w", path, v.Type(), decimal(value), err)
			}
			return nil
		}
	case []any:
		if v.Kind() == reflect.Array || v.Kind() == reflect.Slice {
			return decodeList(v, value, path)
		}
	case map[string]any:
		if v.Kind() == reflect.Struct && !isScalar {
			return decodeStruct(v, value, path)
		}
	}
	return fmt.Errorf("%s: must be %s, for a %s", path, jsonKind(v), v.Type())
}

func jsonKind(v reflect.Value) string {
	switch {
	case scalarFormat(v.Type()) != "" || v.CanInt() || v.CanUint():
		return "a number"
	case v.Kind() == reflect.Struct:
		return "an object"
	case v.Kind() == reflect.Bool:
		return "true or false"
	case v.Kind() == reflect.String:
		return "a string"
	}
	return "an array"
}

var errRange = errors.New("it is out of range")

func setNumber(v reflect.Value, number float64) error {
	format := scalarFormat(v.Type())
	nearest, units := math.Round(number), math.Round(number)
	switch format {
	case "q16.16":
		units = math.Round(number * fixedOne)
		nearest, v = units/fixedOne, writable(v.Field(0))
	case "float32":
		if math.Abs(number) > math.MaxFloat32 {
			return errRange
		}
		units = float64(math.Float32bits(float32(number)))
		nearest, v = float64(float32(number)), writable(v.Field(0))
	}
	switch {
	case math.Abs(units) > MaxExact:
		return errors.New("past 2^53-1, a JSON number may already have been rounded")
	case v.CanInt() && v.OverflowInt(int64(units)), v.CanUint() && (units < 0 || v.OverflowUint(uint64(units))):
		return errRange
	case nearest != number:
		return fmt.Errorf("the nearest value is %s", decimal(nearest))
	case v.CanInt():
		v.SetInt(int64(units))
	default:
		v.SetUint(uint64(units))
	}
	return nil
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func decodeList(v reflect.Value, items []any, path string) error {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	}
	if v.Len() != len(items) {
		return fmt.Errorf("%s: must have %d items, not %d", path, v.Len(), len(items))
	}
	for i, item := range items {
		if err := decode(v.Index(i), item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeStruct(v reflect.Value, members map[string]any, path string) error {
	var names []string
	for field, value := range v.Fields() {
		if !isState(field) {
			continue
		}
		names = append(names, field.Name)
		if err := decode(writable(value), members[field.Name], path+"."+field.Name); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%s: has no field %q, only %q", path, name, names)
		}
	}
	return nil
}

// writable lets an unexported field be set.
func writable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
