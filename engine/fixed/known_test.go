package fixed_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"testing"

	"github.com/sametick/sametick/engine/fixed"
)

const (
	minRaw = math.MinInt32
	maxRaw = math.MaxInt32
)

func raw(steps int32) fixed.Scalar { return fixed.FromBits(uint32(steps)) }

func steps(s fixed.Scalar) int64 { return int64(int32(s.Bits())) }

func TestLaigeKnownAnswers(t *testing.T) {
	unit := fixed.Vec2{X: fixed.Int(3), Y: fixed.Int(4)}.LaigeNormalize()
	for name, c := range map[string]struct {
		got  fixed.Scalar
		want int64
	}{
		"mul 1 32768":        {raw(1).Mul(raw(32768)), 0},
		"mul 1 98304":        {raw(1).Mul(raw(98304)), 2},
		"mul -1 98304":       {raw(-1).Mul(raw(98304)), -2},
		"mul MIN 1":          {raw(minRaw).Mul(raw(1)), -32768},
		"div 1 131072":       {raw(1).Div(raw(131072)), 0},
		"div 3 131072":       {raw(3).Div(raw(131072)), 2},
		"div 1 6":            {raw(1).Div(raw(6)), 10923},
		"div MAX MIN":        {raw(maxRaw).Div(raw(minRaw)), -65536},
		"div -1 131072":      {raw(-1).Div(raw(131072)), 0},
		"div -5 196608":      {raw(-5).Div(raw(196608)), -2},
		"div -1 98304":       {raw(-1).Div(raw(98304)), -1}, // Laige gets the sign wrong
		"div 1 0":            {raw(1).Div(raw(0)), maxRaw},
		"div -1 0":           {raw(-1).Div(raw(0)), minRaw},
		"div 0 0":            {raw(0).Div(raw(0)), 0},
		"neg MIN":            {raw(minRaw).Neg(), maxRaw},
		"sqrt 2":             {fixed.Int(2).Sqrt(), 92682},
		"sqrt 3":             {fixed.Int(3).Sqrt(), 113512},
		"sqrt MAX":           {raw(maxRaw).Sqrt(), 11863283},
		"sqrt -1":            {fixed.Int(-1).Sqrt(), 0},
		"normalize (3, 4) x": {unit.X, 39322},
		"normalize (3, 4) y": {unit.Y, 52429},
		"length saturates":   {fixed.Vec2{X: fixed.Int(300), Y: fixed.Int(400)}.LaigeLength(), 11863283},
		"lerp MIN MAX 0.5":   {raw(minRaw).Lerp(raw(maxRaw), fixed.Ratio(1, 2)), -1073741824},
		"from NaN":           {fixed.FromFloat32(float32(math.NaN())), 0},
		"from +Inf":          {fixed.FromFloat32(float32(math.Inf(1))), maxRaw},
		"from -Inf":          {fixed.FromFloat32(float32(math.Inf(-1))), minRaw},
	} {
		if steps(c.got) != c.want {
			t.Errorf("%s = raw %d, want %d", name, steps(c.got), c.want)
		}
	}
}

func TestLaigeSequence(t *testing.T) {
	square := func(n int32) fixed.Vec2 { return fixed.Vec2{X: fixed.Int(n), Y: fixed.Int(n)} }
	p := fixed.Vec2{X: fixed.Ratio(3, 2), Y: fixed.Ratio(-9, 4)}
	v := fixed.Vec2{X: fixed.Ratio(1, 4), Y: fixed.Ratio(3, 4)}
	for tick := range 4096 {
		v.Y = v.Y.Sub(fixed.Ratio(1, 64))
		v = v.Scale(fixed.Ratio(127, 128)).Clamp(square(-16), square(16))
		p = p.Add(v).Clamp(square(-32), square(32))
		if tick%512 == 255 {
			p = p.Lerp(fixed.Vec2{X: fixed.Int(5), Y: fixed.Int(-3)}, fixed.Ratio(1, 8))
		}
		if tick%1024 == 511 {
			v = v.Add(fixed.Vec2{X: raw(6554)}).LaigeNormalize()
		}
		if tick%2048 == 1023 {
			v.X = v.X.Div(fixed.Int(2))
		}
	}
	hash := fnv.New64a()
	for _, s := range []fixed.Scalar{p.X, p.Y, v.X, v.Y} {
		hash.Write(binary.BigEndian.AppendUint32(nil, s.Bits()))
	}
	if got, want := hash.Sum64(), uint64(0xf02728762777c581); got != want {
		t.Errorf("hash = %016x, want %016x", got, want)
	}
}

func TestLandmarks(t *testing.T) {
	zero, one := fixed.Int(0), fixed.Int(1)
	for name, c := range map[string]struct{ got, want fixed.Scalar }{
		"Pi":           {fixed.Pi(), raw(205887)},
		"lowest Unit":  {fixed.Unit(0), zero},
		"highest Unit": {fixed.Unit(math.MaxUint64), raw(65535)},
		"atan2(0, 0)":  {zero.Atan2(zero), zero},
		"atan2(0, -1)": {zero.Atan2(one.Neg()), fixed.Pi()},
		"long length":  {fixed.Vec2{X: fixed.Int(18000), Y: fixed.Int(24000)}.Length(), fixed.Int(30000)},
	} {
		if c.got != c.want {
			t.Errorf("%s = %v, want %v", name, c.got, c.want)
		}
	}
}
