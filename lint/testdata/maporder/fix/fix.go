// Package fix has loops that -fix sorts.
//
//detlint:sim
package fix

import (
	"strings"
)

func keysAndValues(m map[string]string, b *strings.Builder) {
	for k, v := range m { // want "maporder"
		b.WriteString(k + v)
	}
}

func keysOnly(m map[string]int) (s string) {
	for k := range m { // want "maporder"
		s += k
	}
	return s
}

func valuesOnly(m map[int]string, key string) string {
	for _, v := range m { // want "maporder"
		key += v
	}
	return key
}

func deletesOthers(partner map[int]int) {
	for _, other := range partner { // want "maporder"
		delete(partner, other)
	}
}
