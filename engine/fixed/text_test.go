package fixed_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sametick/sametick/engine/fixed"
)

func TestString(t *testing.T) {
	for want, s := range map[string]fixed.Scalar{
		"0": {}, "-1.5": fixed.Ratio(-3, 2), "0.1": fixed.Ratio(1, 10), "100": fixed.Int(100), "3.14159": fixed.Pi(),
		"-0.00002": raw(-1), "32767.99998": raw(maxRaw), "-32768": raw(minRaw),
	} {
		if got := s.String(); got != want {
			t.Errorf("raw %d prints as %s, want %s", steps(s), got, want)
		}
	}
}

func TestTextIsExactAndSurvivesOtherJSONTools(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 5000 {
		s := anyScalar(r)
		if printed, _ := number().SetString(s.String()); nearest(printed) != s {
			t.Fatalf("raw %d prints as %s, which is nearer to another Scalar", steps(s), s)
		}
		data, err := json.Marshal(s)
		if value, ok := new(big.Rat).SetString(string(data)); err != nil || !ok || value.Cmp(big.NewRat(steps(s), 65536)) != 0 {
			t.Fatalf("raw %d marshals as %s, %v", steps(s), data, err)
		}
		rewritten, _ := json.Marshal(float64(steps(s)) / 65536)
		for _, text := range [][]byte{data, rewritten} {
			var back fixed.Scalar
			if err := json.Unmarshal(text, &back); err != nil || back != s {
				t.Fatalf("%s unmarshals as raw %d, %v; want raw %d", text, steps(back), err, steps(s))
			}
		}
	}
}

func TestUnmarshalAcceptsEverySpelling(t *testing.T) {
	for _, text := range []string{`300`, `300.0`, `3e2`, `3E+2`, `0.0300e4`, `"300"`, `"+300"`} {
		var s fixed.Scalar
		if err := json.Unmarshal([]byte(text), &s); err != nil || s != fixed.Int(300) {
			t.Errorf("%s unmarshals as %v, %v", text, s, err)
		}
	}
}

func TestUnmarshalRefusesToRound(t *testing.T) {
	for text, want := range map[string]string{
		`0.1`:                     "the nearest is 0.100006103515625",
		`32768`:                   "the nearest is 32767.9999847412109375",
		`-1e999999999`:            "the nearest is -32768",
		`1e-999999999`:            "the nearest is 0",
		`1.000000000000000000001`: "the nearest is 1",
		`"NaN"`:                   "cannot hold",
		`"Inf"`:                   "cannot hold",
		`"0x1p0"`:                 "not a decimal number",
		`"1,5"`:                   "not a decimal number",
		`""`:                      "not a decimal number",
		`true`:                    "not a decimal number",
		`[1]`:                     "not a decimal number",
	} {
		s := fixed.Int(7)
		if err := json.Unmarshal([]byte(text), &s); err == nil || !strings.Contains(err.Error(), want) || s != fixed.Int(7) {
			t.Errorf("%s: got %v, %v; want no change and an error with %q", text, s, err, want)
		}
	}
}

func ExampleScalar_MarshalJSON() {
	v := fixed.Vec2{X: fixed.Ratio(3, 2), Y: fixed.Ratio(1, 10)}
	data, _ := json.Marshal(v)
	fmt.Println(v, string(data))
	fmt.Println(json.Unmarshal([]byte(`{"X": 1.5, "Y": 0.1}`), &v))
	// Output:
	// {1.5 0.1} {"X":1.5,"Y":0.100006103515625}
	// a scalar cannot hold "0.1" exactly; the nearest is 0.100006103515625
}
