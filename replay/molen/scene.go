package molen

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// builtinComponents are those to which Molen itself gives behaviour.
var builtinComponents = []string{"figure", "fsm", "glass", "lifetime", "parent", "timer", "tween"}

// A Scene is a molen/scene@3 file with its prefabs and its project's types resolved.
type Scene struct {
	doc      object
	project  *project
	prefabs  *catalog
	entities []*Entity                     // an empty id is yet to be generated
	commands map[string]*jsonschema.Schema // by type; nil takes any payload
}

func loadScene(f *Fixture) (*Scene, error) {
	data, err := f.ReadScene()
	if err != nil {
		return nil, fmt.Errorf("scene: %w", err)
	}
	s := &Scene{commands: map[string]*jsonschema.Schema{}}
	if s.doc, err = decodeDocument(data, sceneSchema()); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Scene, err)
	}
	if s.project, err = findProject(f.Folder, path.Dir(f.Scene)); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.resolveEntities(), s.compileCommands()); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Scene, err)
	}
	return s, nil
}

func (s *Scene) resolveEntities() error {
	types, err := newCatalog("type", s.project.types, nil)
	if err != nil {
		return err
	}
	if s.prefabs, err = newCatalog("prefab", field[object](s.doc, "prefabs"), types); err != nil {
		return err
	}
	taken := map[string]bool{}
	for i, item := range field[[]any](s.doc, "entities") {
		definition := item.(object)
		id := field[string](definition, "id")
		if taken[id] {
			return fmt.Errorf("$.entities[%d].id: %q is already taken", i, id)
		}
		taken[id] = id != ""
		components, err := s.prefabs.stack(definition, "prefab")
		if err != nil {
			return fmt.Errorf("$.entities[%d]: %w", i, err)
		}
		s.entities = append(s.entities, &Entity{id: id, components: withDefaults(components)})
	}
	return nil
}

func (s *Scene) compileCommands() error {
	const url = schemaBase + "payload"
	commands := field[object](s.doc, "commands")
	for _, name := range sortedKeys(commands) {
		s.commands[name] = nil
		if payload, ok := field[object](commands, name)["payload"]; ok {
			schema, err := compileSchema(url, object{url: payload})
			if err != nil {
				return fmt.Errorf("%s.payload: %w", memberPath("$.commands", name), err)
			}
			s.commands[name] = schema
		}
	}
	return nil
}

// Type returns the components of one of the project's types, for [World.Spawn].
func (s *Scene) Type(id string) (Components, error) { return s.prefabs.types.resolve(id) }

// Prefab returns the components of one of the scene's prefabs, for [World.Spawn].
func (s *Scene) Prefab(name string) (Components, error) { return s.prefabs.resolve(name) }

// ScriptConfig decodes the config of one of the scene's scripts into the value
// that into points to.
func (s *Scene) ScriptConfig(id string, into any) error {
	for _, script := range field[[]any](s.doc, "scripts") {
		if script := script.(object); script["id"] == id {
			if err := convert(script["config"], into); err != nil {
				return fmt.Errorf("config of script %q: %w", id, err)
			}
			return nil
		}
	}
	return fmt.Errorf("the scene has no script %q", id)
}

// Setting decodes a top-level member of the scene, such as "physics" or
// "terrain", into the value that into points to. An absent one changes nothing.
func (s *Scene) Setting(name string, into any) error { return convert(s.doc[name], into) }

// scripts lists the scripts of the scene and of its project's types.
func (s *Scene) scripts() []object {
	itself := func(script object) object { return script }
	scripts := list(s.doc, "scripts", itself)
	for _, id := range sortedKeys(s.project.types) {
		scripts = append(scripts, list(field[object](s.project.types, id), "scripts", itself)...)
	}
	return scripts
}

// needs lists the behaviour that running the scene takes, in the terms of
// [Rules.Implements], given the entities that the run starts with.
func (s *Scene) needs(entities []*Entity) []string {
	var needs []string
	for _, script := range s.scripts() {
		needs = append(needs, "script:"+field[string](script, "id"))
	}
	if engine := field[string](field[object](s.doc, "physics"), "engine"); engine != "" && engine != "none" {
		needs = append(needs, "physics:"+engine)
	}
	if s.doc["terrain"] != nil {
		needs = append(needs, "terrain")
	}
	if s.project.hasSetup {
		needs = append(needs, "setup")
	}
	for _, name := range builtinComponents {
		if slices.ContainsFunc(entities, func(e *Entity) bool { return e.Has(name) }) {
			needs = append(needs, "component:"+name)
		}
	}
	return needs
}
