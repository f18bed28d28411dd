package escapes

// In this file a test only seems to leave the map one entry.

func fallenInto(m map[string]int) (name string) {
	switch len(m) {
	case 3:
		fallthrough
	case 1:
		for k := range m { // want `what ends up in name`
			name = k
		}
	case 0, 2:
		for k := range m { // want `what ends up in name`
			name = k
		}
	default:
		for k := range m { // want `what ends up in name`
			name = k
		}
	}
	return name
}

func eitherTest(m map[string]int, strict bool) (name string) {
	if len(m) == 1 || strict {
		for k := range m { // want `what ends up in name`
			name = k
		}
	}
	if strict && len(m) != 1 {
		return name
	}
	for k := range m { // want `what ends up in name`
		name += k
	}
	return name
}

func grownSince(m, other map[string]int) (name string) {
	if len(m) != 1 || len(other) != 1 {
		return ""
	}
	m["gold"] = 1
	for k := range m { // want `what ends up in name`
		name = k
	}
	for range 2 {
		for k := range other { // want `what ends up in name`
			name += k
		}
		other[name] = 1
	}
	return name
}

func OnePerKey(m map[string]int) (list, other []int) {
	for k, v := range m { // want `returns them in that order`
		if k == "wood" {
			list = append(list, v)
		}
		if k == "wool" {
			list = append(list, -v)
		}
	}
	for k, v := range m { // want `returned in that order`
		switch k {
		case "wood":
			other = append(other, v)
		case "wool":
			other = append(other, -v)
		}
	}
	return list, other
}
