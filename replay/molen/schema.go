package molen

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var (
	//go:embed schema/fixture.schema.json
	fixtureSchemaText []byte
	//go:embed schema/scene.schema.json
	sceneSchemaText []byte
)

const schemaBase = "molen:///"

var schemaDocuments = sync.OnceValue(func() object {
	return object{
		schemaBase + "fixture.schema.json": must(decodeJSON(fixtureSchemaText)),
		schemaBase + "scene.schema.json":   must(decodeJSON(sceneSchemaText)),
	}
})

var (
	fixtureSchema  = builtinSchema("fixture.schema.json")
	keyframeSchema = builtinSchema("fixture.schema.json#/$defs/keyframe")
	contentSchema  = builtinSchema("fixture.schema.json#/$defs/content")
	sceneSchema    = builtinSchema("scene.schema.json")
	projectSchema  = builtinSchema("scene.schema.json#/$defs/project")
	typesSchema    = builtinSchema("scene.schema.json#/$defs/types")
)

func builtinSchema(name string) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema {
		return must(compileSchema(schemaBase+name, schemaDocuments()))
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("molen: built-in schema: " + err.Error())
	}
	return value
}

func compileSchema(url string, documents object) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	// By default a $ref in a scene could read any file.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	for _, name := range sortedKeys(documents) {
		if err := compiler.AddResource(name, documents[name]); err != nil {
			return nil, err
		}
	}
	return compiler.Compile(url)
}

// decodeDocument parses a JSON object that must satisfy a schema.
func decodeDocument(data []byte, schema *jsonschema.Schema) (object, error) {
	doc, err := decodeJSON(data)
	if err != nil {
		return nil, err
	}
	if err := validate(schema, doc, "$"); err != nil {
		return nil, err
	}
	return doc.(object), nil
}

// validate reports the first few rules that value breaks, each with its JSON
// path. The value itself is at root.
func validate(schema *jsonschema.Schema, value any, root string) error {
	err := schema.Validate(value)
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	var problems []string
	for _, rule := range brokenRules(nil, failure) {
		problems = append(problems, jsonPath(root, value, rule.InstanceLocation)+": "+describe(rule))
	}
	// The library visits members in map order. Shorter paths are the broader problems.
	slices.SortFunc(problems, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Index(a, ": "), strings.Index(b, ": ")), cmp.Compare(a, b))
	})
	problems = slices.Compact(problems)
	const shown = 5
	if more := len(problems) - shown; more > 0 {
		problems = append(problems[:shown], fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(problems, "\n  "))
}

func brokenRules(found []*jsonschema.ValidationError, e *jsonschema.ValidationError) []*jsonschema.ValidationError {
	switch e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			found = brokenRules(found, cause)
		}
		return found
	case *kind.PropertyNames:
		// The library overwrites this error's location as it visits other members.
		// So the built-in schemas avoid the keyword, and a scene's is reported at its payload.
		e.InstanceLocation = nil
	}
	return append(found, e)
}

// describe prefers the errorMessage of a built-in schema, which editors show too.
func describe(rule *jsonschema.ValidationError) string {
	url, pointer, _ := strings.Cut(rule.SchemaURL, "#")
	node := schemaDocuments()[url]
	for _, token := range strings.Split(pointer, "/")[1:] {
		node = child(node, token)
	}
	if text, ok := child(node, "errorMessage").(string); ok {
		return text
	}
	if unknown, ok := rule.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(unknown.Properties)
	}
	return rule.ErrorKind.LocalizedString(message.NewPrinter(language.English))
}

func jsonPath(path string, value any, tokens []string) string {
	for _, token := range tokens {
		if _, isArray := value.([]any); isArray {
			path += "[" + token + "]"
		} else {
			path = memberPath(path, token)
		}
		value = child(value, token)
	}
	return path
}

// child follows one token of a JSON pointer, and gives nil if it leads nowhere.
func child(value any, token string) any {
	switch value := value.(type) {
	case object:
		return value[token]
	case []any:
		if i, err := strconv.Atoi(token); err == nil && i < len(value) {
			return value[i]
		}
	}
	return nil
}
