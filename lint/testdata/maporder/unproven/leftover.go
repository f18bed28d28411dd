package unproven

// In this file a variable only seems to be each iteration's own.

func settingSkipped(m map[int]int) (sum int) {
	var n int
	for k := range m { // want `one iteration changes n`
		if k > 3 {
			goto add
		}
		n = k
	add:
		sum += n
	}
	return sum
}

func windowKept(m map[int]int, out map[int][]int) {
	var cell [1]int
	for k := range m { // want `what ends up in cell`
		cell = [1]int{k}
		out[k] = cell[:]
	}
}
