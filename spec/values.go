package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
)

// Values is a point: each variable's value, in the order of the run file.
// In JSON it is an object, in which NaN is null.
type Values []Value

// Value is the value of one variable.
type Value struct {
	Name    string
	Numbers []float64
	IsArray bool

	// names is nil for plain numbers. That keeps a Value small: a Go function gets a new one for each variable in each call.
	names *names
}

// names are the texts that go with a value's numbers.
type names struct{ labels, choices []string }

// Labels are those of a variable with Per. Each has one of the Numbers, or if IsArray an equal share of them.
func (v Value) Labels() []string {
	if v.names == nil {
		return nil
	}
	return v.names.labels
}

// WithLabels returns the value with other labels, or with nil, none.
func (v Value) WithLabels(labels []string) Value {
	var choices []string
	if v.names != nil {
		choices = v.names.choices
	}
	v.names = newNames(labels, choices)
	return v
}

func newNames(labels, choices []string) *names {
	if labels == nil && choices == nil {
		return nil
	}
	return &names{labels, choices}
}

// IsPerLabel reports whether the value has labels.
func (v Value) IsPerLabel() bool { return v.Labels() != nil }

// IsText reports whether the value is text. Its Numbers are then indices among the variable's
// Texts; but in a value that was read from JSON, only among the texts that it has itself.
func (v Value) IsText() bool { return v.names != nil && v.names.choices != nil }

// Text returns the text that one of the Numbers stands for, or "" if there is none.
func (v Value) Text(i int) string {
	if x := v.Numbers[i]; v.IsText() && x >= 0 && x < float64(len(v.names.choices)) {
		return v.names.choices[int(x)]
	}
	return ""
}

// Texts returns the text of each of the Numbers, or nil if the value is not text.
func (v Value) Texts() []string {
	if !v.IsText() {
		return nil
	}
	texts := make([]string, len(v.Numbers))
	for i := range texts {
		texts[i] = v.Text(i)
	}
	return texts
}

// ElementName names one of the Numbers, as Variable.ElementName does.
func (v Value) ElementName(i int) string {
	variable := Variable{Name: v.Name, Labels: v.Labels()}
	if v.IsArray {
		variable.Count = v.share()
	}
	return variable.ElementName(i)
}

// share is how many numbers each label has.
func (v Value) share() int { return len(v.Numbers) / max(1, len(v.Labels())) }

// ofLabel is the part of the value that belongs to its ith label.
func (v Value) ofLabel(i int) Value {
	part := v.WithLabels(nil)
	part.Name, part.Numbers = v.Labels()[i], v.Numbers[i*v.share():][:v.share()]
	return part
}

// Per returns the values of a variable with Per, each under its label, as in
// Per("V").Number("treated"). It is nil if there is no such variable.
func (vs Values) Per(name string) Values { return vs.named(name).byLabel() }

// named returns the value of a variable, which has no numbers if there is no such variable.
func (vs Values) named(name string) Value {
	for i := range vs {
		if vs[i].Name == name {
			return vs[i]
		}
	}
	return Value{}
}

func (v Value) byLabel() (parts Values) {
	for i := range v.Labels() {
		parts = append(parts, v.ofLabel(i))
	}
	return parts
}

// Array returns the numbers of the named variable, or nil if there is none.
func (vs Values) Array(name string) []float64 { return vs.named(name).Numbers }

// Text returns the value of the named variable, or "" unless it is one text.
func (vs Values) Text(name string) string {
	if v := vs.named(name); len(v.Numbers) == 1 {
		return v.Text(0)
	}
	return ""
}

// Texts returns the texts of the named variable, or nil unless its choices are text.
func (vs Values) Texts(name string) []string { return vs.named(name).Texts() }

// Numbers returns the numbers of all the variables, in order.
func (vs Values) Numbers() (numbers []float64) {
	for _, v := range vs {
		numbers = append(numbers, v.Numbers...)
	}
	return numbers
}

// Number returns the value of the named variable, or NaN unless it is one number.
func (vs Values) Number(name string) float64 {
	if v := vs.named(name); len(v.Numbers) == 1 && !v.IsText() {
		return v.Numbers[0]
	}
	return math.NaN()
}

// MarshalJSON keeps the order of the variables.
func (vs Values) MarshalJSON() ([]byte, error) {
	return marshalObject(len(vs), func(i int) (string, any) {
		v := vs[i]
		if v.IsPerLabel() {
			return v.Name, v.byLabel()
		}
		elements := make([]any, len(v.Numbers))
		for k, x := range v.Numbers {
			if v.IsText() {
				elements[k] = v.Text(k)
			} else if !math.IsNaN(x) {
				elements[k] = x
			}
		}
		if !v.IsArray && len(elements) == 1 {
			return v.Name, elements[0]
		}
		return v.Name, elements
	})
}

// UnmarshalJSON keeps the order of the variables.
func (vs *Values) UnmarshalJSON(text []byte) error {
	*vs = nil
	return unmarshalObject(text, func(name string, raw json.RawMessage) error {
		*vs = append(*vs, Value{Name: name})
		v := &(*vs)[len(*vs)-1]
		if raw[0] != '{' {
			return v.appendJSON(raw)
		}
		return unmarshalObject(raw, func(label string, part json.RawMessage) error {
			*v = v.WithLabels(append(v.Labels(), label))
			return v.appendJSON(part)
		})
	})
}

// appendJSON reads one number or text, or an array of them.
func (v *Value) appendJSON(raw json.RawMessage) error {
	v.IsArray = raw[0] == '['
	if !v.IsArray {
		raw = fmt.Appendf(nil, "[%s]", raw)
	}
	var elements []any
	if err := json.Unmarshal(raw, &elements); err != nil {
		return err
	}
	for _, element := range elements {
		text, isText := element.(string)
		x, isNumber := element.(float64)
		switch {
		case !isText && !isNumber && element != nil, isText != v.IsText() && len(v.Numbers) > 0:
			return fmt.Errorf("%s must hold only numbers, or only texts", v.Name)
		case isText:
			v.names = cmp.Or(v.names, new(names))
			x, v.names.choices = float64(len(v.names.choices)), append(v.names.choices, text)
		case !isNumber:
			x = math.NaN()
		}
		v.Numbers = append(v.Numbers, x)
	}
	return nil
}
