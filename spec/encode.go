package spec

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// YAML returns the run as a run file, which Parse reads back to the same run.
func (r *Run) YAML() []byte {
	var text strings.Builder
	write(&text, entriesOf(reflect.ValueOf(*r)), "")
	return []byte(text.String())
}

// entry is a key with a scalar's text, with further entries, or with the items of a list.
type entry struct {
	key, scalar  string
	inner, items []entry
}

func entriesOf(section reflect.Value) (entries []entry) {
	for field, value := range section.Fields() {
		if key := keyOf(field); key != "" && (!value.IsZero() || is(field, "bound")) {
			entries = append(entries, entryOf(key, reflect.Indirect(value)))
		}
	}
	return entries
}

func entryOf(key string, value reflect.Value) entry {
	e := entry{key: key}
	switch v := value.Interface().(type) {
	case []Variable:
		for _, variable := range v {
			if variable.IsText() {
				e.inner = append(e.inner, textEntry(variable))
			} else {
				e.inner = append(e.inner, entryOf(variable.Name, reflect.ValueOf(variable)))
			}
		}
	case []ODEState:
		for _, state := range v {
			e.inner = append(e.inner, entryOf(state.Name, reflect.ValueOf(state)))
		}
	case []Factor:
		e.inner = factorEntries(v)
	case []Goal:
		for _, goal := range v {
			e.inner = append(e.inner, entryOf(goal.Name, reflect.ValueOf(goal)))
		}
	case []Definition:
		for _, d := range v {
			if d.Matrix != nil {
				e.inner = append(e.inner, entryOf(d.Name, reflect.ValueOf(*d.Matrix)))
			} else {
				e.inner = append(e.inner, entry{key: d.Name, scalar: quote(d.Formula)})
			}
		}
	case map[string]string:
		e.inner = entriesByName(v)
	case map[string][]string:
		e.inner = entriesByName(v)
	case map[string][]float64:
		e.inner = entriesByName(v)
	case []string:
		quoted := make([]string, len(v))
		for i, word := range v {
			quoted[i] = strconv.Quote(word)
		}
		e.scalar = "[" + strings.Join(quoted, ", ") + "]"
	case []float64, []int:
		e.scalar = strings.ReplaceAll(fmt.Sprint(v), " ", ", ")
	case Stall:
		e.scalar = fmt.Sprint(v.Generations)
		if v.Time != 0 {
			e.scalar = v.Time.String()
		}
	case time.Duration, float64, int, int64, uint64, bool:
		e.scalar = fmt.Sprint(v)
	case string, Precision:
		e.scalar = quote(value.String())
	default:
		if isListOfSections(value.Type()) {
			for i := range value.Len() {
				e.items = append(e.items, entryOf("", value.Index(i)))
			}
			break
		}
		e.inner = entriesOf(value)
		if first := value.Type().Field(0); len(e.inner) == 1 && is(first, "short") && e.inner[0].key == keyOf(first) {
			e.scalar, e.inner = e.inner[0].scalar, nil
		}
	}
	return e
}

func entriesByName[T any](values map[string]T) (entries []entry) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, entryOf(name, reflect.ValueOf(values[name])))
	}
	return entries
}

func write(text *strings.Builder, entries []entry, indent string) {
	for _, e := range entries {
		fmt.Fprintln(text, strings.TrimRight(indent+quote(e.key)+": "+e.scalar, " "))
		write(text, e.inner, indent+"  ")
		for _, item := range e.items {
			var lines strings.Builder
			write(&lines, item.inner, indent+"    ")
			fmt.Fprintln(text, indent+"  - "+item.scalar+strings.TrimSpace(lines.String()))
		}
	}
}

var plain = regexp.MustCompile(`^[\pL\pN_/(](?:[\pL\pN_/()\[\]*+\-^~.,%<>= ]*[\pL\pN_)\]])?$`)

// quote leaves text bare where YAML reads it back unchanged.
func quote(text string) string {
	if plain.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text) // Go's escapes are YAML's too.
}
