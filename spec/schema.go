package spec

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// Schema returns a JSON Schema of run files, which gives editors completion.
// It checks keys and the shapes of their values; Load and Resolve check the rest.
func Schema() []byte {
	root := schemaOf(reflect.TypeFor[Run](), "")
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "Skerry run file"
	text, _ := json.MarshalIndent(root, "", "  ") // Maps of words always encode.
	return append(text, '\n')
}

type object = map[string]any

func oneOfTypes(types ...string) object { return object{"type": types} }

func mappingOf(value object) object { return object{"type": "object", "additionalProperties": value} }

// schemaOf follows decode. Wherever a number is wanted, a formula will do.
func schemaOf(t reflect.Type, path string) object {
	switch t {
	case reflect.TypeFor[[]Variable]():
		pair := object{"type": "array", "minItems": 2, "maxItems": 2, "items": oneOfTypes("number", "string")}
		return mappingOf(object{"anyOf": []object{pair, schemaOf(t.Elem(), path)}})
	case reflect.TypeFor[[]Definition]():
		return mappingOf(oneOfTypes("number", "string", "array"))
	case reflect.TypeFor[Stall]():
		return oneOfTypes("integer", "string")
	case reflect.TypeFor[time.Duration]():
		return object{"type": "string", "pattern": `^([0-9.]+ *(ns|us|µs|ms|s|m|h) *)+$`}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), path)
	case reflect.Struct:
		return sectionSchema(t, path)
	case reflect.Map:
		return mappingOf(schemaOf(t.Elem(), path))
	case reflect.Slice:
		return oneOfTypes("array", "string", "number")
	case reflect.Bool:
		return oneOfTypes("boolean")
	case reflect.String, reflect.Float64:
		return oneOfTypes("string", "number")
	default:
		return oneOfTypes("integer", "string")
	}
}

func sectionSchema(t reflect.Type, path string) object {
	properties := object{}
	section := object{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for field := range t.Fields() {
		key := keyOf(field)
		if key == "" {
			continue
		}
		value := schemaOf(field.Type, join(path, key))
		if among, ok := field.Tag.Lookup("among"); ok {
			value = object{"enum": strings.Fields(among)}
		}
		value["description"], properties[key] = about[join(path, key)], value
		if is(field, "required") {
			required = append(required, key)
			section["required"] = required
		}
	}
	if is(t.Field(0), "short") {
		return object{"anyOf": []any{properties[keyOf(t.Field(0))], section}}
	}
	return section
}
