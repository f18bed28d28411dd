package fix

func first(m map[int]bool) int {
	for k := range m { // want "maporder"
		return k
	}
	return 0
}
