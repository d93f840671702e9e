package spec

import (
	"encoding/json"
	"reflect"
	"regexp"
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

// oneOfTypes allows null too, which asks for the default.
func oneOfTypes(types ...string) object { return object{"type": append(types, "null")} }

func mappingOf(value object) object {
	return object{"type": []string{"object", "null"}, "additionalProperties": value}
}

// schemaOf follows decode. Wherever a number is wanted, a formula will do.
func schemaOf(t reflect.Type, path string) object {
	switch t {
	case reflect.TypeFor[[]Variable]():
		pair := object{"type": "array", "minItems": 2, "maxItems": 2, "items": oneOfTypes("number", "string")}
		return mappingOf(object{"anyOf": []object{pair, schemaOf(t.Elem(), path)}})
	case reflect.TypeFor[[]Definition]():
		if path == "report" {
			return mappingOf(oneOfTypes("number", "string", "array"))
		}
		return mappingOf(object{"anyOf": []object{oneOfTypes("number", "string", "array"), schemaOf(reflect.TypeFor[Matrix](), path)}})
	case reflect.TypeFor[[]ODEState](), reflect.TypeFor[[]Goal]():
		return mappingOf(schemaOf(t.Elem(), path))
	case reflect.TypeFor[[]Factor]():
		return object{"anyOf": []object{oneOfTypes("string", "array"), mappingOf(oneOfTypes("array", "string", "number"))}}
	case reflect.TypeFor[Stall]():
		return oneOfTypes("integer", "string")
	case reflect.TypeFor[time.Duration]():
		return object{"type": []string{"string", "null"}, "pattern": `^([0-9.]+ *(ns|us|µs|ms|s|m|h) *)+$`}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), path)
	case reflect.Struct:
		return sectionSchema(t, path)
	case reflect.Map:
		return mappingOf(schemaOf(t.Elem(), path))
	case reflect.Slice:
		if isListOfSections(t) {
			item := schemaOf(t.Elem(), path)
			return object{"anyOf": []object{item, {"type": "array", "items": item}}}
		}
		return oneOfTypes("array", "string", "number")
	case reflect.Bool:
		return object{"anyOf": []object{oneOfTypes("boolean"), wordSchema("true false yes no on off")}}
	case reflect.String, reflect.Float64:
		return oneOfTypes("string", "number")
	default:
		return oneOfTypes("integer", "string")
	}
}

// wordSchema offers words, and accepts them in any letter case.
func wordSchema(among string) object {
	words := strings.Fields(among)
	pattern := regexp.MustCompile(`[a-z]`).ReplaceAllStringFunc(regexp.QuoteMeta(among), func(letter string) string {
		return "[" + letter + strings.ToUpper(letter) + "]"
	})
	return object{"anyOf": []object{{"enum": words}, {"type": []string{"string", "null"}, "pattern": "^(" + strings.ReplaceAll(pattern, " ", "|") + ")$"}}}
}

func sectionSchema(t reflect.Type, path string) object {
	properties := object{}
	section := object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	for field := range t.Fields() {
		key := keyOf(field)
		if key == "" {
			continue
		}
		value := schemaOf(field.Type, join(path, key))
		if among, ok := field.Tag.Lookup("among"); ok {
			value = wordSchema(among)
		}
		if is(field, "mapping") {
			value = object{"anyOf": []any{properties[key], value}}
		}
		value["description"], properties[key] = about[strings.Replace(join(path, key), "maximize.", "minimize.", 1)], value
	}
	if is(t.Field(0), "short") {
		return object{"anyOf": []any{properties[keyOf(t.Field(0))], section}}
	}
	return section
}
