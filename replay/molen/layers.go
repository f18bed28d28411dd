package molen

import (
	"fmt"
	"maps"
)

// merge lays upper over lower. Objects merge member by member; any other value
// replaces what is beneath it. Neither argument is changed.
func merge(lower, upper object) object {
	merged := make(object, max(len(lower), len(upper)))
	maps.Copy(merged, lower)
	for _, key := range sortedKeys(upper) {
		value := upper[key]
		below, belowIsObject := lower[key].(object)
		if above, ok := value.(object); ok && belowIsObject {
			value = merge(below, above)
		}
		merged[key] = value
	}
	return merged
}

// A catalog resolves named templates that extend one another: the project's
// types, or a scene's prefabs.
type catalog struct {
	noun      string
	templates object
	types     *catalog              // what a template's "type" names; nil for types themselves
	resolved  map[string]Components // nil while a template is being resolved
}

func newCatalog(noun string, templates object, types *catalog) (*catalog, error) {
	c := &catalog{noun, templates, types, map[string]Components{}}
	for _, name := range sortedKeys(templates) {
		if _, err := c.resolve(name); err != nil {
			return nil, fmt.Errorf("%s %q: %w", noun, name, err)
		}
	}
	return c, nil
}

func (c *catalog) resolve(name string) (Components, error) {
	components, visited := c.resolved[name]
	template, known := c.templates[name].(object)
	switch {
	case !known:
		return nil, fmt.Errorf("there is no %s %q", c.noun, name)
	case visited && components == nil:
		return nil, fmt.Errorf("%s %q extends itself", c.noun, name)
	case visited:
		return components, nil
	}
	c.resolved[name] = nil
	components, err := c.stack(template, "extends")
	c.resolved[name] = components
	return components, err
}

// stack merges, from the bottom: the type of a definition, the template that
// its parentKey names, and its own components.
func (c *catalog) stack(definition object, parentKey string) (Components, error) {
	var typed, parent Components
	var err error
	if name, ok := definition["type"].(string); ok && c.types != nil {
		if typed, err = c.types.resolve(name); err != nil {
			return nil, err
		}
	}
	if name, ok := definition[parentKey].(string); ok {
		if parent, err = c.resolve(name); err != nil {
			return nil, err
		}
	}
	return merge(merge(typed, parent), field[object](definition, "components")), nil
}

func withDefaults(components Components) Components {
	if _, placed := components["transform"]; !placed {
		return maps.Clone(components)
	}
	return merge(object{"transform": object{"pos": []any{0.0, 0.0, 0.0}, "rot": []any{0.0, 0.0, 0.0, 1.0}}}, components)
}
