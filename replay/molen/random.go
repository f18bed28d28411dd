package molen

import (
	"encoding/json"
	"math"
	"math/bits"
	"strconv"
	"unicode/utf16"
)

// A Seed is a string or a number; 42 and "42" are different seeds. The zero
// value is the number 0.
type Seed struct {
	text     string
	number   float64
	isString bool
}

// StringSeed returns the seed that is written as a JSON string.
func StringSeed(text string) Seed { return Seed{text: text, isString: true} }

// NumberSeed returns the seed that is written as a JSON number.
func NumberSeed(number float64) Seed { return Seed{number: number} }

func seedFrom(value any) Seed {
	if text, ok := value.(string); ok {
		return StringSeed(text)
	}
	number, _ := value.(float64)
	return NumberSeed(number)
}

// Value returns the seed as a string or a float64.
func (s Seed) Value() any {
	if s.isString {
		return s.text
	}
	return s.number
}

// MarshalJSON implements [json.Marshaler].
func (s Seed) MarshalJSON() ([]byte, error) { return json.Marshal(s.Value()) }

// String returns the number, or the string in quotes.
func (s Seed) String() string {
	if s.isString {
		return strconv.Quote(s.text)
	}
	return strconv.FormatFloat(s.number, 'f', -1, 64)
}

func (s Seed) word() uint32 {
	if !s.isString {
		return uint32(int64(math.Mod(s.number, 1<<32)))
	}
	// FNV-1a, but over UTF-16 code units rather than bytes.
	word := uint32(0x811C9DC5)
	for _, unit := range utf16.Encode([]rune(s.text)) {
		word = (word ^ uint32(unit)) * 0x01000193
	}
	return word
}

// A Generator is the state of Molen's variant of sfc32.
type Generator [4]uint32

// NewGenerator returns the generator that a seed starts.
func NewGenerator(seed Seed) Generator {
	var g Generator
	word := seed.word()
	for i := range g {
		word += 0x9E3779B9
		x := (word ^ word>>16) * 0x21F0AAAD
		x = (x ^ x>>15) * 0x735A2D97
		g[i] = x ^ x>>15
	}
	return g
}

// Uint32 draws 32 bits.
func (g *Generator) Uint32() uint32 {
	a, b, c, d := g[0], g[1], g[2], g[3]
	result := a + b + d + 1 // Textbook sfc32 adds the counter before raising it.
	*g = Generator{b ^ b>>9, 9 * c, bits.RotateLeft32(c, 21) + result, d + 1}
	return result
}

// Float64 draws a number in [0, 1).
func (g *Generator) Float64() float64 { return float64(float64(g.Uint32()) / (1 << 32)) }

// Below draws an integer in [0, n).
func (g *Generator) Below(n uint32) uint32 { return uint32(g.Float64() * float64(n)) }

// Range draws a number in [low, high).
func (g *Generator) Range(low, high float64) float64 { return low + float64(g.Float64()*(high-low)) }
