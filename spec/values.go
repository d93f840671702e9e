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
		v, numbers := vs[i], make([]*float64, len(vs[i].Numbers))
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
