// Package nofix has findings for which no edit is certainly right.
//
//detlint:sim floats=portable
package nofix

type cell struct{ x, y int }

func unorderedKeys(m map[cell]string, f map[float64]string) (s string) {
	for _, v := range m { // want "maporder"
		s += v
	}
	for _, v := range f { // want "maporder"
		s += v
	}
	return s
}

func evaluatedOnce(load func() map[int]string) (s string) {
	for _, v := range load() { // want "maporder"
		s += v
	}
	return s
}

func replacedWhileRanging(m, next map[int]string) (s string) {
	for _, v := range m { // want "maporder"
		s, m = s+v, next
	}
	return s
}

func nameTaken(maps map[int]string) (s string) {
	for _, v := range maps { // want "maporder"
		s += v
	}
	return s
}

func shadowsTheMap(m map[string]map[string]int) (s string) {
	for m := range m { // want "maporder"
		s += m
	}
	return s
}

func conversionShadowed(x, float64 float64) bool {
	return x*x+float64 > 0 // want "can fuse"
}
