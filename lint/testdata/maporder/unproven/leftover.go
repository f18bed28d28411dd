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

type archive map[string][]byte

func (a archive) put(name string, digest []byte) { a[name] = digest }

func sliceIsKept(m map[string]string, a archive) {
	var digest [2]byte
	for k, v := range m { // want `what ends up in digest`
		digest = [2]byte{v[0], v[1]}
		a.put(k, digest[:])
	}
}

func failedAssertions(m map[any]int, out map[string]int) (others int) {
	for k, v := range m { // want "maporder"
		name, _ := k.(string)
		out[name] = v
	}
	for k, v := range m { // want "maporder"
		name, ok := k.(string)
		if !ok {
			others++
		}
		out[name] = v
	}
	return others
}

func assertionsTestedTooLate(m map[any]int, other map[any]bool, out map[string]int) (n int) {
	for k, v := range m { // want "maporder"
		name, ok := k.(string)
		if out[name] = v; !ok {
			continue
		}
	}
	for k, v := range m { // want "maporder"
		name, ok := k.(string)
		if _, ok = other[k]; ok {
			out[name] = v
		}
	}
	for k, v := range m { // want "maporder"
		name, ok := k.(string)
		if !ok {
			goto store
		}
		n++
	store:
		out[name] = v
	}
	return n
}
