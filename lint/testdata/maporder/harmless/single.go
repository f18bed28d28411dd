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

type cellar struct {
	stock  map[string]int
	visits int
}

func (c *cellar) visit() { c.visits++ }

func othersChangeMeanwhile(c *cellar, ready chan bool) (name string) {
	select {
	case <-ready:
		if len(c.stock) != 1 {
			c.stock["salt"] = 1
			return ""
		}
		spare := new(cellar)
		spare.stock = map[string]int{}
		c.visit()
		delete(c.stock, "dust")
		for k := range c.stock {
			c.stock[k]++
			name = k
		}
	}
	return name
}

func fromGetter(source interface{ Labels() map[string]int }, v any) (name string) {
	if len(source.Labels()) != 1 {
		return ""
	}
	switch prefix := v.(type) {
	case string:
		for k := range source.Labels() {
			name = prefix + k
		}
	}
	return name
}

func OneKeyTestedTwice(m map[string]int) (list []int) {
	for k, v := range m {
		if k == "wood" {
			list = append(list, v)
		}
		if v > 0 && k == "wood" {
			list = append(list, -v)
		}
	}
	return list
}

func SameForTwoKeys(m map[string]int) (list []int) {
	for k := range m {
		if k == "wood" {
			list = append(list, 1)
		}
		if k == "wool" {
			list = append(list, 1)
		}
	}
	return list
}

func sendsTheOnlyOne(c *cellar, out chan string, tell func(string)) {
	if len(c.stock) == 1 {
		for k := range c.stock {
			out <- k
			tell(k)
		}
	}
}
