package molen

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A walker is a simulation that knows nothing of Molen.
type walker struct {
	Position int
	stride   func() int `det:"-"`
}

func (w *walker) Step() (uint64, error) { w.Position += w.stride(); return 2, nil }
func (w *walker) Hash() (string, error) { return fmt.Sprint("at:", w.Position), nil }
func (w *walker) State() any            { return w }

// walkers boots simulations whose nth stride, counted over all of them, is 2 and not 1.
func walkers(nth int) Boot {
	stride := func() int {
		if nth--; nth == 0 {
			return 2
		}
		return 1
	}
	return func(*Fixture) (Simulation, error) { return &walker{stride: stride}, nil }
}

func TestVerdicts(t *testing.T) {
	for name, test := range map[string]struct {
		expected Expected
		oddStep  int
		want     Verdict
	}{
		"all right":          {Expected{"at:3", new(uint64(6)), []string{"at:1", "at:2", "at:3"}}, 0, Verdict{Outcome: Pass}},
		"final hash only":    {Expected{StateHash: "at:3"}, 0, Verdict{Outcome: Pass}},
		"wrong tick hash":    {Expected{"at:3", nil, []string{"at:1", "at:9", "at:3"}}, 0, Verdict{Outcome: Drift, Tick: 2}},
		"wrong final hash":   {Expected{StateHash: "at:9"}, 0, Verdict{Outcome: Drift, Tick: 3}},
		"wrong event count":  {Expected{"at:3", new(uint64(0)), nil}, 0, Verdict{Outcome: Drift}},
		"surplus tick hash":  {Expected{"at:3", nil, []string{"at:1", "at:2", "at:3", "at:4"}}, 0, Verdict{Outcome: Drift}},
		"only the first run": {Expected{StateHash: "at:3"}, 2, Verdict{Outcome: NonDeterministic, Tick: 2}},
		"runs part": {Expected{StateHash: "at:9"}, 7, Verdict{Outcome: NonDeterministic, Tick: 2,
			Fields: Differences{Items: []Difference{{Path: "Position", A: "2", B: "3"}}, Total: 1}}},
	} {
		got, err := Verify(&Fixture{Ticks: 3, Expected: &test.expected}, walkers(test.oddStep))
		if err != nil {
			t.Fatal(err)
		}
		if got.Outcome != test.want.Outcome || got.Tick != test.want.Tick || !cmp.Equal(got.Fields, test.want.Fields) {
			t.Errorf("%s: tick %d, %v", name, got.Tick, got)
		}
	}
}

func TestRecordKeepsOnlyWhatRepeats(t *testing.T) {
	f := &Fixture{Ticks: 2}
	if verdict, err := Record(f, walkers(1)); err != nil || verdict.Outcome != NonDeterministic || f.Expected != nil {
		t.Errorf("Record = %v, %v, and stored %v", verdict, err, f.Expected)
	}
	if _, err := Record(f, walkers(0)); err != nil || !cmp.Equal(f.Expected, &Expected{"at:2", new(uint64(4)), []string{"at:1", "at:2"}}) {
		t.Errorf("Record stored %v, %v", f.Expected, err)
	}
}

func TestWhatCannotBeCheckedIsAnError(t *testing.T) {
	for _, test := range []struct{ path, value, want string }{
		{"expected", "", "nothing to compare"},
		{"ticks", "500001", "a run takes 1 to 500000"},
		{"initialKeyframe.tick", "9007199254740990", "would pass tick 2^53-1"},
		{"content.types.hash", `"other"`, `$.content.types.hash: recorded with content "other"`},
		{"initialKeyframe.plugins.$content.types.hash", `"other"`, "$.initialKeyframe.plugins.$content.types.hash"},
		{"scene", "", `"add" is not declared`},
	} {
		f, err := ParseFixture(edited(t, test.path, test.value))
		if err != nil {
			t.Fatal(err)
		}
		f.Folder = confinedDir("testdata/v1")
		_, err = Verify(f, counterRules.Boot)
		wantError(t, err, test.want)
	}
}

func TestContentOnlyOneSideNamesIsNotCompared(t *testing.T) {
	f, err := ReadFixture(sample)
	if err != nil {
		t.Fatal(err)
	}
	f.Content = map[string]Content{"audio": {Hash: "x"}}
	if verdict, err := Verify(f, counterRules.Boot); err != nil || verdict.Outcome != Pass {
		t.Errorf("Verify = %v, %v", verdict, err)
	}
	if _, err := Record(f, counterRules.Boot); err != nil || len(f.Content) != 2 {
		t.Errorf("Record left content %v, %v", f.Content, err)
	}
}

func TestDiffSeesWhatTheHashSees(t *testing.T) {
	values := []string{`0`, `-0`, `"0"`, `null`, `"null"`, `false`, `{}`, `"{}"`, `[]`, `[0]`, `{"0":0}`, `{"a":{"b":0}}`, `{"a.b":0}`}
	for _, textA := range values {
		for _, textB := range values {
			a, b := object{"v": mustDecode(t, textA)}, object{"v": mustDecode(t, textB)}
			hashA, _ := Hash(a)
			hashB, _ := Hash(b)
			if fields, err := diffStates(a, b, 1); err != nil || (fields.Total == 0) != (hashA == hashB) {
				t.Errorf("%s against %s: %+v, %v", textA, textB, fields, err)
			}
		}
	}
}
