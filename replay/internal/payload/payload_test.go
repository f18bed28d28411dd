package payload

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sametick/sametick/engine/fixed"
	"github.com/sametick/sametick/engine/pinned"
)

type order struct {
	At     fixed.Vec2
	Power  pinned.Scalar
	Units  []uint16
	Flags  [2]bool
	Note   string
	secret int64
	Big    uint64
	Glow   float64 `det:"presentation"`
	_      int8
}

func parse(text string) (any, error) {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return nil, err
	}
	return FromJSON(value, reflect.TypeFor[order](), "$")
}

func TestSurvivesJSONText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := order{
			At:     fixed.Vec2{X: fixed.FromBits(rapid.Uint32().Draw(t, "x"))},
			Power:  pinned.FromBits(rapid.Uint32Range(0, 0x7f7fffff).Draw(t, "power") | rapid.Uint32Range(0, 1).Draw(t, "sign")<<31),
			Units:  append([]uint16{}, rapid.SliceOf(rapid.Uint16()).Draw(t, "units")...),
			Flags:  [2]bool{true, false},
			Note:   rapid.String().Draw(t, "note"),
			secret: rapid.Int64Range(-MaxExact, MaxExact).Draw(t, "secret"),
		}
		value, err := ToJSON(want, "$")
		if err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(value)
		if got, err := parse(string(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s came back as %+v, %v", text, got, err)
		}
	})
}

func TestNothingIsRoundedOnWriting(t *testing.T) {
	for want, payload := range map[string]order{
		"$.Big: a JSON number cannot hold 9007199254740993":  {Big: 1<<53 + 1},
		"$.secret: a JSON number cannot hold -9223372036854": {secret: math.MinInt64},
		"$.Power: a JSON number cannot hold +Inf":            {Power: pinned.FromBits(0x7f800000)},
		"$.Note: a JSON string cannot hold":                  {Note: "\xff"},
	} {
		if _, err := ToJSON(payload, "$"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestNothingIsRoundedOnReading(t *testing.T) {
	for text, want := range map[string]string{
		`{"At":{"X":0.1}}`:         "$.At.X: fixed.Scalar cannot hold 0.1: the nearest value is 0.100006103515625",
		`{"At":{"Y":32768}}`:       "out of range",
		`{"Power":0.1}`:            "the nearest value is 0.10000000149011612",
		`{"Power":1e39}`:           "out of range",
		`{"Power":{"bits":1}}`:     "$.Power: must be a number",
		`{"Units":[1,65536]}`:      "$.Units[1]: uint16 cannot hold 65536",
		`{"Units":[-1]}`:           "out of range",
		`{"Units":[1.5]}`:          "the nearest value is 2",
		`{"Big":9007199254740993}`: "may already have been rounded",
		`{"Flags":[true]}`:         "$.Flags: must have 2 items, not 1",
		`{"Note":1}`:               "$.Note: must be a string",
		`{"Glow":1}`:               `$: has no field "Glow"`,
		`[]`:                       "$: must be an object",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %s", text, err, want)
		}
	}
}
