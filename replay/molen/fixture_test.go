package molen

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// sample was written by the first release, and must open in every later one.
const sample = "testdata/v1/every-field.replay.json"

func sampleText(t *testing.T) []byte {
	t.Helper()
	text, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error = %v, want one with %q", err, want)
	}
}

func TestSampleOpensWholeAndPasses(t *testing.T) {
	f, err := ReadFixture(sample)
	if err != nil {
		t.Fatal(err)
	}
	written, err := f.Encode()
	if diff := cmp.Diff(string(sampleText(t)), string(written)); err != nil || diff != "" {
		t.Errorf("writing it again: %v\n%s", err, diff)
	}
	if verdict, err := Verify(f, counterRules.Boot); err != nil || verdict.Outcome != Pass {
		t.Errorf("Verify = %v, %v", verdict, err)
	}
}

func TestFixturesAsPeopleSaveThem(t *testing.T) {
	clean := string(sampleText(t))
	sorted, _ := json.Marshal(mustDecode(t, clean))
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"reordered keys":  string(sorted),
		"3.0 for 3":       strings.NewReplacer(`"ticks": 3`, `"ticks": 3.0`, `"v": 1`, `"v": 1.0`, `"seq":7`, `"seq":0.7e1`).Replace(clean),
		"repeated key":    `{"content":{"other":{"hash":"x"}},"ticks":0,` + clean[1:],
		"word over 2^32":  strings.Replace(clean, "[1,2,3,4]", "[4294967297,2,3,4]", 1),
	} {
		f, err := ParseFixture([]byte(text))
		if err != nil || text == clean {
			t.Fatalf("%s: error %v; unchanged: %v", name, err, text == clean)
		}
		if written, _ := f.Encode(); string(written) != clean {
			t.Errorf("%s: read as\n%s", name, written)
		}
	}
}

// edited returns the sample with the member at a dotted path set to a JSON value, or deleted if that is empty.
func edited(t *testing.T, path, value string) []byte {
	t.Helper()
	doc := mustDecode(t, string(sampleText(t)))
	parent, keys := doc, strings.Split(path, ".")
	for _, key := range keys[:len(keys)-1] {
		parent = child(parent, key)
	}
	if key := keys[len(keys)-1]; value == "" {
		delete(parent.(object), key)
	} else {
		parent.(object)[key] = mustDecode(t, value)
	}
	text, _ := json.Marshal(doc)
	return text
}

func TestErrorsNameThePathAndTheRule(t *testing.T) {
	const badPath = "$.scene: must be a relative path"
	for _, test := range []struct{ path, value, want string }{
		{"format", `"molen/replay@2"`, "$.format: value must be 'molen/replay@1'"},
		{"engine", `""`, "$.engine: must be a non-empty string"},
		{"ticks", "", "$: missing property 'ticks'"},
		{"ticks", "0", "$.ticks: minimum: got 0, want 1"},
		{"ticks", "1.5", "$.ticks: must be an integer"},
		{"ticks", "9007199254740992", "$.ticks: must be an integer from 0 to 2^53-1"},
		{"Ticks", "1", "$: additional properties 'Ticks' not allowed"},
		{"scene", `"/etc/scene.json"`, badPath},
		{"scene", `"c:scene.json"`, badPath},
		{"scene", `"a\\b.json"`, badPath},
		{"scene", `"a/../b.json"`, badPath},
		{"scene", `".."`, badPath},
		{"scene", `"a\nb"`, badPath},
		{"seed", "null", "$.seed: got null, want number or string"},
		{"seed", "7", `$.seed: is 7, but the keyframe's is "é😀"`},
		{"commands", "null", "$.commands: got null, want array"},
		{"commands.1.payload", "", "$.commands[1]: missing property 'payload'"},
		{"commands.1.tickExecuted", "-1", "$.commands[1].tickExecuted: must be an integer"},
		{"commands.0.kind", `"event"`, "$.commands[0].kind: value must be 'command'"},
		{"content.a b", "{}", `$.content["a b"]: missing property 'hash'`},
		{"content.", `{"hash":"x"}`, `$.content[""]: the key must not be empty`},
		{"initialKeyframe.entities.", "{}", `$.initialKeyframe.entities[""]: the key must not be empty`},
		{"expected.tickHashes", `["a",""]`, "$.expected.tickHashes[1]: must be a non-empty string"},
		{"expected.stateHash", "", "$.expected: missing property 'stateHash'"},
		{"initialKeyframe.v", "2", "$.initialKeyframe.v: value must be 1"},
		{"initialKeyframe.tickRate", "241", "$.initialKeyframe.tickRate: must be an integer from 1 to 240"},
		{"initialKeyframe.rng.state", "[1,2,3]", "$.initialKeyframe.rng.state: minItems"},
		{"initialKeyframe.entities.total.sum", "[]", "$.initialKeyframe.entities.total.sum: got array, want object"},
		{"initialKeyframe.commands.latePolicy", `"drop"`, "$.initialKeyframe.commands.latePolicy: value must be one of"},
		{"initialKeyframe.entityOrder", `["total"]`, `$.initialKeyframe.entityOrder: does not list entity "e1"`},
		{"initialKeyframe.entityOrder", `["e1","e1"]`, `entityOrder[1]: lists "e1" again`},
		{"initialKeyframe.entityOrder", `["e1","total","x"]`, `entityOrder[2]: there is no entity "x"`},
		{"initialKeyframe.plugins.$format", "2", "$.initialKeyframe.plugins.$format: state format 2"},
		{"initialKeyframe.plugins.$content", `{"types":1}`, "$.initialKeyframe.plugins.$content.types: got number"},
	} {
		_, err := ParseFixture(edited(t, test.path, test.value))
		wantError(t, err, test.want)
	}
}

func TestBrokenFiles(t *testing.T) {
	clean := sampleText(t)
	repeated := strings.Replace(string(clean), `"source":"b","seq":7`, `"source":"a","seq":2`, 1)
	for want, text := range map[string]string{
		"$: needs a scene, an initialKeyframe or both": `{"format":"molen/replay@1","engine":"x","ticks":1}`,
		`$.commands[1]: source "a" already used seq 2`: repeated,
		"$: got array, want object":                    "[]",
		"line 2, column 3: not valid JSON":             "{\n  ]",
		"too large for a float64":                      `{"ticks":1e999}`,
		"nested more than 100 levels":                  strings.Repeat("[", 101) + strings.Repeat("]", 101),
		"exceeded max depth":                           strings.Repeat("[", 1<<20),
		"UTF-16":                                       "\xff\xfe{\x00",
		"line 2: the text is not UTF-8":                "{\n\"caf\xe9\":1}",
		"too large (the limit":                         strings.Repeat(" ", maxFileBytes+1),
	} {
		_, err := ParseFixture([]byte(text))
		wantError(t, err, want)
	}
	for length := range len(bytes.TrimSpace(clean)) {
		if _, err := ParseFixture(clean[:length]); err == nil {
			t.Fatalf("accepted the first %d bytes", length)
		}
	}
}

func TestImpliedEntityOrderIsJavaScripts(t *testing.T) {
	text := strings.Replace(smallKeyframe, `"p":`, `"z":{},"10":{},"4294967295":{},"07":{},"9":{},"z":{},"a":`, 1)
	k, err := ParseKeyframe([]byte(text))
	if want := []string{"9", "10", "z", "4294967295", "07", "a"}; err != nil || !slices.Equal(k.EntityOrder, want) {
		t.Errorf("ParseKeyframe = %+v, %v; want the order %q", k, err, want)
	}
}

func TestEncodeRefusesToRound(t *testing.T) {
	f := &Fixture{Engine: "x", Ticks: 1, Scene: "s", Commands: []Command{{Source: "a", Seq: 1<<53 + 1, Type: "t"}}}
	_, err := f.Encode()
	wantError(t, err, "$.commands[0].seq: must be an integer from 0 to 2^53-1")
}
