package molen

import "fmt"

// loadedContent returns the content identity of a simulation that has one.
func loadedContent(sim Simulation) map[string]Content {
	if loader, ok := sim.(interface{ Content() map[string]Content }); ok {
		return loader.Content()
	}
	return nil
}

// checkContent compares the domains that both sides name.
func checkContent(root string, recorded, loaded map[string]Content) error {
	for _, domain := range sortedKeys(recorded) {
		if have, both := loaded[domain]; both && have.Hash != recorded[domain].Hash {
			return fmt.Errorf("%s.hash: recorded with content %q, but the game loaded %q",
				memberPath(root, domain), recorded[domain].Hash, have.Hash)
		}
	}
	return nil
}

func contentFrom(domains object) map[string]Content {
	if len(domains) == 0 {
		return nil
	}
	content := make(map[string]Content, len(domains))
	for _, domain := range sortedKeys(domains) {
		o := field[object](domains, domain)
		content[domain] = Content{Hash: field[string](o, "hash"), Packs: texts(o, "packs")}
	}
	return content
}

func contentValue(content map[string]Content) object {
	domains := object{}
	for _, domain := range sortedKeys(content) {
		packs := []any{}
		for _, pack := range content[domain].Packs {
			packs = append(packs, pack)
		}
		domains[domain] = object{"hash": content[domain].Hash, "packs": packs}
	}
	return domains
}
