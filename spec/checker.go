package spec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/suggest"
)

// checker keeps the first fault that it is shown.
type checker struct {
	run *Run
	err *Error
}

// require refuses the value at a key unless a condition holds. The message starts with the key.
func (c *checker) require(holds bool, key, format string, args ...any) {
	if !holds && c.err == nil {
		c.err = c.run.ErrorAt(key, 0, strings.TrimSpace(key+" "+fmt.Sprintf(format, args...)))
	}
}

func (c *checker) within(key string, x *float64, lo, hi float64) {
	if x != nil {
		c.require(lo <= *x && *x <= hi, key, "must be from %v to %v, not %v", lo, hi, *x)
	}
}

func (c *checker) count(key string, n, lo, hi int) {
	c.require(lo <= n && n <= hi, key, "must be from %d to %d, not %d", lo, hi, n)
}

// words checks every word against its "among" tag, and that no count or
// duration is negative.
func (c *checker) words(section reflect.Value, path string) {
	for field, value := range section.Fields() {
		key := keyOf(field)
		value = reflect.Indirect(value)
		if key == "" || !value.IsValid() || value.IsZero() {
			continue
		}
		key = join(path, key)
		among, isWord := field.Tag.Lookup("among")
		switch {
		case isWord:
			known := strings.Fields(among)
			c.require(slices.Contains(known, value.String()), key, "cannot be %q%s", value, suggest.HintOrList(value.String(), known))
		case value.CanInt():
			c.require(value.Int() >= 0, key, "cannot be negative")
		case value.Kind() == reflect.Struct:
			c.words(value, key)
		case isListOfSections(value.Type()):
			for i := range value.Len() {
				c.words(value.Index(i), fmt.Sprint(key, ".", i))
			}
		}
	}
}
