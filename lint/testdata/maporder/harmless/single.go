package harmless

// In this file a test leaves the map one entry.

func inCase(m map[string]int) (name string) {
	switch len(m) {
	case 0, 1:
		for k := range m {
			name = k
		}
	}
	switch {
	case len(m) < 2 && name == "":
		for k := range m {
			name += k
		}
	}
	return name
}

func inElse(m map[string]int, strict bool) (name string) {
	if strict || len(m) > 1 {
		return ""
	} else {
		for k := range m {
			name = k
		}
	}
	return name
}

func guardedFurtherOut(m map[string]int, wanted bool) (name string) {
	if m == nil || len(m) != 1 {
		return ""
	}
	if wanted {
		for k := range m {
			name = k
		}
	}
	return name
}
