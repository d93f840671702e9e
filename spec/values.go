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

	// Labels are those of a variable with Per. Each has one of the Numbers, or if IsArray an equal share of them.
	Labels []string
}

// ElementName names one of the Numbers, as Variable.ElementName does.
func (v Value) ElementName(i int) string {
	variable := Variable{Name: v.Name, Labels: v.Labels}
	if v.IsArray {
		variable.Count = v.share()
	}
	return variable.ElementName(i)
}

// share is how many numbers each label has.
func (v Value) share() int { return len(v.Numbers) / max(1, len(v.Labels)) }

// ofLabel is the part of the value that belongs to its ith label.
func (v Value) ofLabel(i int) Value {
	return Value{Name: v.Labels[i], Numbers: v.Numbers[i*v.share():][:v.share()], IsArray: v.IsArray}
}

// Per returns the values of a variable with Per, each under its label, as in
// Per("V").Number("treated"). It is nil if there is no such variable.
func (vs Values) Per(name string) Values {
	for _, v := range vs {
		if v.Name == name {
			return v.byLabel()
		}
	}
	return nil
}

func (v Value) byLabel() (parts Values) {
	for i := range v.Labels {
		parts = append(parts, v.ofLabel(i))
	}
	return parts
}

// Array returns the numbers of the named variable, or nil if there is none.
func (vs Values) Array(name string) []float64 {
	for _, v := range vs {
		if v.Name == name {
			return v.Numbers
		}
	}
	return nil
}

// Numbers returns the numbers of all the variables, in order.
func (vs Values) Numbers() (numbers []float64) {
	for _, v := range vs {
		numbers = append(numbers, v.Numbers...)
	}
	return numbers
}

// Number returns the value of the named variable, or NaN unless it is one number.
func (vs Values) Number(name string) float64 {
	if numbers := vs.Array(name); len(numbers) == 1 {
		return numbers[0]
	}
	return math.NaN()
}

// MarshalJSON keeps the order of the variables.
func (vs Values) MarshalJSON() ([]byte, error) {
	return marshalObject(len(vs), func(i int) (string, any) {
		v := vs[i]
		if v.Labels != nil {
			return v.Name, v.byLabel()
		}
		numbers := make([]*float64, len(v.Numbers))
		for k, x := range v.Numbers {
			if !math.IsNaN(x) {
				numbers[k] = &x
			}
		}
		if !v.IsArray && len(numbers) == 1 {
			return v.Name, numbers[0]
		}
		return v.Name, numbers
	})
}

// UnmarshalJSON keeps the order of the variables.
func (vs *Values) UnmarshalJSON(text []byte) error {
	*vs = nil
	return unmarshalObject(text, func(name string, raw json.RawMessage) error {
		v := Value{Name: name, IsArray: raw[0] == '['}
		if raw[0] == '{' {
			var parts Values
			err := json.Unmarshal(raw, &parts)
			for _, part := range parts {
				v.Labels, v.Numbers, v.IsArray = append(v.Labels, part.Name), append(v.Numbers, part.Numbers...), part.IsArray
			}
			*vs = append(*vs, v)
			return err
		}
		if !v.IsArray {
			raw = fmt.Appendf(nil, "[%s]", raw)
		}
		var numbers []*float64
		err := json.Unmarshal(raw, &numbers)
		for _, x := range numbers {
			v.Numbers = append(v.Numbers, *cmp.Or(x, new(math.NaN())))
		}
		*vs = append(*vs, v)
		return err
	})
}
