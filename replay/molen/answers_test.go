package molen

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"
)

const smallKeyframe = `{"kind":"keyframe","v":1,"engine":"x","tick":0,"tickRate":30,"seed":"s","nextEntitySeq":0,` +
	`"rng":{"algo":"sfc32","state":[1,2,3,4]},"entities":{"p":{"health":{"hp":2}}}}`

func mustDecode(t *testing.T, text string) any {
	t.Helper()
	value, err := decodeJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func wantHash(t *testing.T, hash func() (string, error), digits string) {
	t.Helper()
	if got, err := hash(); err != nil || got != "sha256:"+digits {
		t.Errorf("hash = %s, %v; want sha256:%s", got, err, digits)
	}
}

func TestEncoding(t *testing.T) {
	var encoded bytes.Buffer
	out := bufio.NewWriter(&encoded)
	if err := writeValue(out, mustDecode(t, `{"b":[true,null,-0.0],"a":"é"}`), 0); err != nil {
		t.Fatal(err)
	}
	out.Flush()
	const want = "060200000001000000610402000000c3a9010000006205030000000200030000000000000000"
	if got := hex.EncodeToString(encoded.Bytes()); got != want {
		t.Errorf("encoding = %s, want %s", got, want)
	}
}

func TestKeysAscendByUTF16(t *testing.T) {
	value := mustDecode(t, `{"\uff5e":1,"😀":2,"e2":3,"e10":0.1}`)
	wantHash(t, func() (string, error) { return Hash(value) }, "67c66ece7112cf035d77ae4ca8505255d4761a79f482cf97d876ed1400c4650a")
}

func TestHashRefusesWhatIsNotJSON(t *testing.T) {
	cycle := object{}
	cycle["self"] = cycle
	for name, value := range (object{"NaN": math.NaN(), "infinity": []any{math.Inf(-1)}, "int": 1, "cycle": cycle}) {
		if _, err := Hash(value); err == nil {
			t.Errorf("%s was hashed", name)
		}
	}
}

func TestSeeds(t *testing.T) {
	for seed, want := range map[Seed]uint32{
		StringSeed("arena-1"):  3212900202,
		NumberSeed(42):         42,
		NumberSeed(4294967338): 42,
		NumberSeed(-1.5):       4294967295,
		NumberSeed(1e300):      0,
		StringSeed("42"):       2279835011,
		StringSeed("é😀"):       1154239905,
	} {
		if got := seed.word(); got != want {
			t.Errorf("word of %v = %d, want %d", seed, got, want)
		}
	}
}

func TestGenerator(t *testing.T) {
	for _, test := range []struct {
		seed  Seed
		state Generator
		draws [3]uint32
	}{
		{StringSeed("arena-1"), Generator{169754175, 2806150755, 353573326, 1352243250}, [3]uint32{33180885, 3042400202, 674447095}},
		{NumberSeed(42), Generator{551831576, 144025891, 322543647, 3034809370}, [3]uint32{3730666838, 1786513706, 1450338110}},
	} {
		g := NewGenerator(test.seed)
		if g != test.state {
			t.Errorf("state of %v = %v, want %v", test.seed, g, test.state)
		}
		if got := [3]uint32{g.Uint32(), g.Uint32(), g.Uint32()}; got != test.draws {
			t.Errorf("draws of %v = %v, want %v", test.seed, got, test.draws)
		}
	}
	g := NewGenerator(NumberSeed(42))
	if u, n, x := g.Float64(), g.Below(10), g.Range(-4, 4); u != 3730666838.0/(1<<32) || n != 4 || x != -4+1450338110.0/(1<<29) {
		t.Errorf("Float64, Below, Range = %v, %v, %v", u, n, x)
	}
}

func TestSmallKeyframe(t *testing.T) {
	k, err := ParseKeyframe([]byte(smallKeyframe))
	if err != nil {
		t.Fatal(err)
	}
	wantHash(t, k.Hash, "34733a99eeb0effa2590afcae372493948c001958a96f0ee210b5743aff72c08")

	f := &Fixture{Ticks: 2, InitialKeyframe: k}
	f.Expected = &Expected{StateHash: "sha256:1477b96a28b5dabb0548cff078216ef7da80c9ae16f2398e3125811c33479940"}
	if verdict, err := Verify(f, Rules{}.Boot); err != nil || verdict.Outcome != Pass {
		t.Errorf("two steps without a scene: %v, %v", verdict, err)
	}
}

// The hash is one that Molen published.
func TestBars(t *testing.T) {
	k := &Keyframe{Tick: 60, TickRate: 30, Generator: NewGenerator(StringSeed("viz-1")), Entities: map[string]Components{}}
	colors := strings.Fields("6e8a9e a2679c 7f7e9d c4509b 91739d e6399a b35c9c")
	for i, value := range []float64{4, 7, 5, 9, 6, 11, 8} {
		id, x, y := fmt.Sprint("bar-", i), float64(float64(i)*2.4)-7.199999999999999, value*0.9
		k.EntityOrder = append(k.EntityOrder, id)
		k.Entities[id] = Components{
			"bar":        object{"t": 1.0, "target": value, "x": x},
			"transform":  object{"pos": []any{x, y / 2, 0.0}, "rot": []any{0.0, 0.0, 0.0, 1.0}, "scale": []any{1.4, y, 1.4}},
			"renderable": object{"kind": "primitive", "ref": "box", "materialRef": "palette:#" + colors[i]},
		}
	}
	wantHash(t, k.Hash, "e0c4277d900fd86e892894c77a31cae5fbb0898140f72794de2294f14da58e30")
}
