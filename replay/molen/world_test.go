package molen

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// counterRules add each "add" command's payload to the entity "total".
var counterRules = Rules{Install: func(w *World, _ *Scene) error {
	w.SetContent("types", Content{Hash: "sha256:01", Packs: []string{"base@1"}})
	w.Handle("add", func(c Command) error {
		var sum struct{ N float64 }
		if err := w.Entity("total").Get("sum", &sum); err != nil {
			return err
		}
		w.Emit()
		return w.Entity("total").Set("sum", object{"n": sum.N + c.Payload.(float64)})
	})
	return nil
}}

var idleRules = Rules{Install: func(*World, *Scene) error { return nil }}

// sceneFixture has a scene with the given members, below a project with three types.
func sceneFixture(members string) *Fixture {
	return &Fixture{Ticks: 1, Scene: "./levels/one.json", Folder: fstest.MapFS{
		"levels/one.json": {Data: []byte(`{"format":"molen/scene@3","name":"test",` + members + "}")},
		"project.json":    {Data: []byte(`{"format":"molen/project@1","types":["types.json"]}`)},
		"types.json": {Data: []byte(`{"format":"molen/types@1","types":{
			"root":  {"components":{"c":{"root":1,"t":"root","deep":{"a":1},"list":[1,2],"gone":{"x":1}}}},
			"leaf":  {"extends":"root","components":{"c":{"t":"leaf","p":"leaf"}}},
			"other": {"components":{"c":{"t":"other","other":1}}}}}`)},
	}}
}

func mustBoot(t *testing.T, f *Fixture) *World {
	t.Helper()
	w, err := idleRules.NewWorld(f)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func mustStep(t *testing.T, w *World) {
	t.Helper()
	if _, err := w.Step(); err != nil {
		t.Fatal(err)
	}
}

func TestSceneLayers(t *testing.T) {
	k := mustBoot(t, sceneFixture(`
		"prefabs":{
			"parent":{"components":{"c":{"p":"parent","q":"parent"}}},
			"child":{"type":"leaf","extends":"parent","components":{"c":{"q":"child","deep":{"b":2}}}}},
		"entities":[
			{"type":"other","prefab":"child","components":{"c":{"list":[3],"gone":null},"transform":{"pos":[1,2,3]}}},
			{"id":"plain"}]`)).Keyframe()
	want := mustDecode(t, `{
		"c":{"other":1,"root":1,"t":"leaf","p":"parent","q":"child","deep":{"a":1,"b":2},"list":[3],"gone":null},
		"transform":{"pos":[1,2,3],"rot":[0,0,0,1]}}`)
	if diff := cmp.Diff(want, k.Entities["e0"]) + cmp.Diff([]string{"e0", "plain"}, k.EntityOrder); diff != "" {
		t.Error(diff)
	}
	if k.TickRate != 30 || k.Generator != NewGenerator(NumberSeed(0)) || k.Queue.LatePolicy != "rewrite" || k.NextEntitySeq != 1 {
		t.Errorf("defaults: %+v", k)
	}
}

func TestFixtureSeedReplacesTheScenes(t *testing.T) {
	f := sceneFixture(`"seed":"scene"`)
	f.Seed = new(StringSeed(""))
	if got := *mustBoot(t, f).Rand(); got != NewGenerator(*f.Seed) {
		t.Errorf("generator = %v", got)
	}
}

func TestBadScenes(t *testing.T) {
	for members, want := range map[string]string{
		`"entites":[]`:                                            "one.json: $: additional properties 'entites'",
		`"entities":[{"id":"e12"}]`:                               "$.entities[0].id: must be",
		`"entities":[{"id":"a"},{"id":"a"}]`:                      `$.entities[1].id: "a" is already taken`,
		`"entities":[{"type":"nope"}]`:                            `$.entities[0]: there is no type "nope"`,
		`"prefabs":{"a":{"extends":"b"},"b":{"extends":"a"}}`:     `prefab "a" extends itself`,
		`"scripts":[{"id":"s"}]`:                                  "$.scripts[0]: needs exactly one of code and path",
		`"commands":{"go":{"payload":{"$ref":"file:///x.json"}}}`: "no URLLoader registered",
	} {
		_, err := idleRules.NewWorld(sceneFixture(members))
		wantError(t, err, want)
	}
}

func TestBehaviourThatGoLacksCannotRun(t *testing.T) {
	f := sceneFixture(`"scripts":[{"id":"ai","code":""}],"physics":{"engine":"rapier"},"entities":[{"components":{"timer":{}}}]`)
	for want, rules := range map[string]Rules{
		`for scene "./levels/one.json"`:                  {},
		"for script:ai, physics:rapier, component:timer": idleRules,
		"for physics:rapier of":                          {[]string{"script:ai", "component:timer"}, idleRules.Install},
	} {
		_, err := rules.Boot(f)
		if wantError(t, err, want); !errors.Is(err, ErrNoRules) {
			t.Errorf("%v is not ErrNoRules", err)
		}
	}
}

func TestSceneStaysInTheFolder(t *testing.T) {
	outside, err := filepath.Abs("testdata/v1/counter.scene.json")
	dir := t.TempDir()
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "f.json"), sampleText(t), 0o666)); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(dir, "counter.scene.json")); err != nil {
		t.Skip("cannot make links:", err)
	}
	f, err := ReadFixture(filepath.Join(dir, "f.json"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = Verify(f, counterRules.Boot)
	wantError(t, err, "counter.scene.json: path escapes")
}

func TestKeyframeMustSuitItsScene(t *testing.T) {
	rules := Rules{[]string{"script:s"}, idleRules.Install}
	for members, want := range map[string]string{
		`"tickRate":60`:                    "tickRate: is 30, but the scene's is 60",
		`"scripts":[{"id":"s","code":""}]`: "cannot resume at tick 1",
	} {
		f := sceneFixture(members)
		f.InitialKeyframe = &Keyframe{Tick: 1, TickRate: 30}
		_, err := rules.NewWorld(f)
		wantError(t, err, want)
	}
}

func TestKeyframeLoadsOnlyInstalledPlugins(t *testing.T) {
	f := sceneFixture(`"lateCommands":"reject"`)
	f.InitialKeyframe = &Keyframe{TickRate: 30, Plugins: object{"figures": "saved", "unknown": true}}
	k := mustBoot(t, f).Keyframe()
	if diff := cmp.Diff(object{"$format": 1.0, "figures": "saved"}, k.Plugins); diff != "" || k.Queue.LatePolicy != "reject" {
		t.Errorf("policy %q; plugins:\n%s", k.Queue.LatePolicy, diff)
	}
}

func TestAdmission(t *testing.T) {
	for want, c := range map[string]Command{
		`$.commands[0].type: "jump" is not declared`: {Type: "jump"},
		"$.commands[0].payload[1]: got string":       {Type: "go", Payload: []any{1.0, "x"}},
	} {
		f := sceneFixture(`"commands":{"go":{"payload":{"items":{"type":"number"}}}}`)
		f.Commands = []Command{c}
		_, err := idleRules.NewWorld(f)
		wantError(t, err, want)
	}
}

func TestCommandsRunInOrderAndOnlyWhenDue(t *testing.T) {
	f := sceneFixture(`"commands":{"go":{}}`)
	f.InitialKeyframe = &Keyframe{Tick: 5, TickRate: 30}
	for _, c := range []Command{
		{Source: "\uff5e", Seq: 1, Tick: 5}, {Source: "😀", Seq: 9, Tick: 5}, {Source: "😀", Seq: 2, Tick: 5},
		{Source: "early", Tick: 4}, {Source: "late", Tick: 5, TickExecuted: new(uint64(6))},
	} {
		c.Type = "go"
		f.Commands = append(f.Commands, c)
	}
	w, ran := mustBoot(t, f), ""
	w.Handle("go", func(c Command) error {
		ran += fmt.Sprint(c.Source, c.Seq)
		return nil
	})
	mustStep(t, w)
	if queue := w.Keyframe().Queue; ran != "😀2😀9\uff5e1" || len(queue.Pending) != 2 || queue.HighestSeq["😀"] != 9 {
		t.Errorf("ran %q and left %+v", ran, queue)
	}
}

func TestChangesAreHeldUntilTheSystemEnds(t *testing.T) {
	w := mustBoot(t, sceneFixture(`"entities":[{"id":"a","components":{"x":{},"y":{}}},{"id":"b","components":{"x":{}}}]`))
	var seen []string
	look := func() {
		ids := ""
		for _, e := range w.Query("x") {
			ids += e.ID() + " "
		}
		seen = append(seen, ids)
	}
	w.AddSystem(func() error {
		a := w.Entity("a")
		a.Remove("x")
		a.Remove("y")
		w.Entity("b").Destroy()
		defer look()
		return errors.Join(a.Set("x", object{}), w.Spawn(nil).Set("x", object{}))
	})
	mustStep(t, w)
	look()
	if diff := cmp.Diff([]string{"a b ", "a e0 "}, seen); diff != "" || w.Entity("a").Has("y") || w.Entity("b") != nil {
		t.Errorf("entities %v; queries:\n%s", w.Keyframe().Entities, diff)
	}
	wantError(t, w.Entity("a").Patch("x", object{"n": math.NaN()}), `entity "a", component "x"`)
}

func TestGeneratedIDsSkipThoseInUse(t *testing.T) {
	k := &Keyframe{TickRate: 30, Entities: map[string]Components{"e0": {}}, EntityOrder: []string{"e0"}}
	w := mustBoot(t, &Fixture{InitialKeyframe: k})
	if id := w.Spawn(nil).ID(); id != "e1" || w.nextEntitySeq != 2 {
		t.Errorf("spawned %q, next is %d", id, w.nextEntitySeq)
	}
}
