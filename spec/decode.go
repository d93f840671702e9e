package spec

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
)

// Struct tags drive reading, checking and writing:
//
//	yaml:"key"           the key in a run file
//	yaml:"key,bound"     0 is a value, not the default
//	yaml:"key,short"     a scalar in place of the whole mapping sets this key
//	yaml:"key,list"      another field has the same key, and takes a single value; this one takes the rest
//	yaml:"key,mapping"   likewise, but this one takes only a mapping
//	among:"a b"          the words that it may be, in any letter case
//	unset:"word"         a word that asks for the default

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}

func is(field reflect.StructField, option string) bool {
	return strings.HasSuffix(field.Tag.Get("yaml"), ","+option)
}

func fieldFor(t reflect.Type, key string) (reflect.StructField, bool) {
	for field := range t.Fields() {
		if key != "" && keyOf(field) == key {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

// fieldTaking is fieldFor where two fields may share a key.
func fieldTaking(t reflect.Type, key string, value *node) (reflect.StructField, bool) {
	for field := range t.Fields() {
		if keyOf(field) == key && (is(field, "list") && value.kind != scalarNode || is(field, "mapping") && value.kind == mappingNode) {
			return field, true
		}
	}
	return fieldFor(t, key)
}

// isListOfSections tells a slice of structs that is written as a list from one that is written as a mapping by name.
func isListOfSections(t reflect.Type) bool {
	if t.Kind() != reflect.Slice || t.Elem().Kind() != reflect.Struct {
		return false
	}
	return keyOf(t.Elem().Field(0)) != ""
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

// longhand rewrites a short form as the mapping that it stands for.
func longhand(n *node, t reflect.Type) {
	var keys []string
	var values []*node
	switch {
	case n.kind == nullNode:
	case t == reflect.TypeFor[Variable]() && n.kind == listNode && len(n.items) == 2:
		keys, values = []string{"min", "max"}, n.items
	case t.Kind() == reflect.Struct && t.NumField() > 0 && is(t.Field(0), "short") && n.kind == scalarNode:
		keys, values = []string{keyOf(t.Field(0))}, []*node{new(*n)}
	default:
		return
	}
	*n = node{position: n.position, kind: mappingNode}
	for i, key := range keys {
		n.put(&node{position: n.position, text: key}, values[i])
	}
}

func (o *origin) decode(n *node, into reflect.Value, path string) error {
	o.values[path] = n
	if n.kind == nullNode {
		return nil
	}
	switch into := into.Addr().Interface().(type) {
	case *[]Variable:
		return eachEntry(n, path, func(name, value *node) error {
			*into = append(*into, Variable{Name: name.text})
			longhand(value, reflect.TypeFor[Variable]())
			if value.kind != mappingNode {
				return value.errorf("%s.%s must be [min, max] or {min: …, max: …}", path, name.text)
			}
			return o.decodeVariable(value, &(*into)[len(*into)-1], join(path, name.text))
		})
	case *[]ODEState:
		return o.decodeStates(n, into, path)
	case *[]Factor:
		return o.decodeFactors(n, into, path)
	case *[]Goal:
		return o.decodeGoals(n, into, path)
	case *[]Definition:
		return eachEntry(n, path, func(name, value *node) error {
			d, key := Definition{Name: name.text}, join(path, name.text)
			if value.kind == mappingNode {
				d.Matrix = new(Matrix)
				*into = append(*into, d)
				return o.decode(value, reflect.ValueOf(d.Matrix).Elem(), key)
			}
			o.values[key], d.Formula = value, value.formula()
			*into = append(*into, d)
			return checkFormula(value, key)
		})
	case *map[string]string:
		*into = map[string]string{}
		return eachEntry(n, path, func(name, value *node) error {
			o.values[join(path, name.text)], (*into)[name.text] = value, value.text
			return wantScalar(value, join(path, name.text))
		})
	case *map[string][]string:
		return decodeLists(o, n, into, path)
	case *map[string][]float64:
		return decodeLists(o, n, into, path)
	case *[]string:
		return o.decodeList(n, path, func(item *node) error {
			*into = append(*into, item.text)
			return nil
		})
	case *[]float64:
		return decodeNumbers(o, n, into, path)
	case *[]int:
		return decodeNumbers(o, n, into, path)
	case *Objective:
		if slices.ContainsFunc(n.keys, func(key *node) bool { return key.text == "outputs" }) {
			return n.errorf(`%s takes no outputs; write "simulate: {command: [...], outputs: [drag, lift]}", and a formula of them such as "%[1]s: drag"`, path)
		}
		if n.kind == listNode {
			return n.errorf(`%s takes one formula, not a list: list several aims under objectives, add them up with weights, or put all but one under subject_to; a program is written "%[1]s: {command: [...]}"`, path)
		}
	case *Stall:
		if strings.ContainsAny(n.text, "smh") {
			return o.decode(n, reflect.ValueOf(&into.Time).Elem(), path)
		}
		return o.decode(n, reflect.ValueOf(&into.Generations).Elem(), path)
	}
	if into.Kind() == reflect.Struct {
		return o.decodeSection(n, into, path)
	}
	if isListOfSections(into.Type()) {
		return o.decodeSections(n, into, path)
	}
	return cmp.Or(wantScalar(n, path), decodeScalar(n, into, path))
}

func decodeNumbers[T int | float64](o *origin, n *node, into *[]T, path string) error {
	*into = []T{}
	return o.decodeList(n, path, func(item *node) error {
		*into = append(*into, 0)
		return decodeScalar(item, reflect.ValueOf(&(*into)[len(*into)-1]).Elem(), path)
	})
}

// decodeLists reads a mapping whose values are lists.
func decodeLists[T any](o *origin, n *node, into *map[string][]T, path string) error {
	*into = map[string][]T{}
	return eachEntry(n, path, func(name, value *node) error {
		var list []T
		err := o.decode(value, reflect.ValueOf(&list).Elem(), join(path, name.text))
		(*into)[name.text] = list
		return err
	})
}

// eachEntry visits the entries of a mapping whose value is not null.
func eachEntry(n *node, path string, visit func(key, value *node) error) error {
	if n.kind != mappingNode {
		return n.errorf("%s must be a mapping of key: value", cmp.Or(path, "a run file"))
	}
	for i, key := range n.keys {
		if value := n.items[i]; value.kind == nullNode && value.source != key.source {
			continue // An override has removed it.
		}
		if err := visit(key, n.items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (o *origin) decodeSection(n *node, into reflect.Value, path string) error {
	longhand(n, into.Type())
	var known []string
	for field := range into.Type().Fields() {
		if key := keyOf(field); key != "" && !slices.Contains(known, key) {
			known = append(known, key)
		}
	}
	return eachEntry(n, path, func(key, value *node) error {
		field, ok := fieldTaking(into.Type(), key.text, value)
		if !ok {
			return key.errorf("unknown key %q%s", join(path, key.text), suggest.HintOrList(key.text, known))
		}
		if _, ok := field.Tag.Lookup("among"); ok {
			value.text = strings.ToLower(value.text)
		}
		if word, ok := field.Tag.Lookup("unset"); ok && strings.EqualFold(value.text, word) {
			return nil
		}
		if is(field, "short") && len(n.keys) == 1 {
			o.values[path] = value
		}
		return o.decode(value, into.FieldByIndex(field.Index), join(path, key.text))
	})
}

// decodeSections reads a list of mappings, or one mapping in its place.
func (o *origin) decodeSections(n *node, into reflect.Value, path string) error {
	items := n.asList()
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := o.decode(item, into.Index(i), join(path, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	return nil
}

func (o *origin) decodeVariable(n *node, into *Variable, path string) error {
	rest, err := o.decodeTexts(n, into, path)
	if err != nil {
		return err
	}
	if err := o.decode(rest, reflect.ValueOf(into).Elem(), path); err != nil {
		return err
	}
	for _, bound := range []string{"min", "max"} {
		if into.needsBounds() && !o.gives(join(path, bound)) {
			return n.errorf("%s needs a %s", path, bound)
		}
	}
	return nil
}

func wantScalar(n *node, path string) error {
	if n.kind != scalarNode {
		return n.errorf("%s must be a single value", path)
	}
	return nil
}

func checkFormula(n *node, path string) error {
	if n.kind != listNode && n.kind != scalarNode {
		return n.errorf("%s must be a number, a formula or a list of them", path)
	}
	for _, item := range n.items {
		if err := checkFormula(item, path); err != nil {
			return err
		}
		// Joined into one formula, the "1,5" of a block list would be two numbers.
		if _, err := formula.Parse(path, item.text); item.kind == scalarNode && strings.Contains(item.text, ",") && err != nil {
			return item.errorf("%q is not one number or formula; a decimal mark is a point", item.text)
		}
	}
	return nil
}

// decodeList visits the items of a list of single values, or one value in its place.
func (o *origin) decodeList(n *node, path string, visit func(item *node) error) error {
	for i, item := range n.asList() {
		if len(item.keys) == 1 && item.items[0].kind == nullNode && strings.HasSuffix(path, ".command") {
			item = &node{position: item.position, kind: scalarNode, text: "{" + item.keys[0].text + "}"} // {x} is YAML's too.
		}
		if item.kind != scalarNode && item.kind != nullNode {
			return item.errorf("%s must be a list of single values", path)
		}
		o.values[join(path, strconv.Itoa(i))] = item
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}
