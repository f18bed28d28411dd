package molen

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const projectFile = "project.json"

// A project is what a scene takes from the nearest project.json.
type project struct {
	types    object // by id
	hasSetup bool   // whether it names further game code
}

// findProject loads the nearest project at or above dir. Without one, it
// returns an empty project.
func findProject(folder fs.FS, dir string) (*project, error) {
	for {
		doc, err := readDocument(folder, path.Join(dir, projectFile), projectSchema())
		if err == nil {
			return loadProject(folder, dir, doc)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if dir != "." {
			dir = path.Dir(dir)
		} else if folder = parentFolder(folder); folder == nil {
			return &project{}, nil
		}
	}
}

// parentFolder returns nil for a file system's root, and for a folder that is not on disk.
func parentFolder(folder fs.FS) fs.FS {
	dir, onDisk := folder.(confinedDir)
	abs, err := filepath.Abs(string(dir))
	if !onDisk || err != nil || filepath.Dir(abs) == abs {
		return nil
	}
	return confinedDir(filepath.Dir(abs))
}

func loadProject(folder fs.FS, dir string, doc object) (*project, error) {
	p := &project{types: object{}, hasSetup: doc["setup"] != nil}
	for _, name := range texts(doc, "types") {
		file, err := readDocument(folder, path.Join(dir, name), typesSchema())
		if err != nil {
			return nil, fmt.Errorf("types of %s: %w", projectFile, err)
		}
		types := field[object](file, "types")
		for _, id := range sortedKeys(types) {
			if _, defined := p.types[id]; defined {
				return nil, fmt.Errorf("%s: type %q is already defined", name, id)
			}
			p.types[id] = types[id]
		}
	}
	return p, nil
}

func readDocument(folder fs.FS, name string, schema *jsonschema.Schema) (object, error) {
	data, err := readText(folder, name)
	if err != nil {
		return nil, err
	}
	doc, err := decodeDocument(data, schema)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return doc, nil
}
