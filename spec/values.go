package spec

import (
	"bytes"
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
	var entries [][]byte
	for _, v := range vs {
		numbers := make([]*float64, len(v.Numbers))
		for i, x := range v.Numbers {
			if !math.IsNaN(x) {
				numbers[i] = &x
			}
		}
		var value any = numbers
		if !v.IsArray && len(numbers) == 1 {
			value = numbers[0]
		}
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		name, _ := json.Marshal(v.Name) // A string always encodes.
		entries = append(entries, fmt.Appendf(nil, "%s:%s", name, text))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(entries, []byte(","))), nil
}

// UnmarshalJSON keeps the order of the variables.
func (vs *Values) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for *vs = nil; decoder.More(); {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return err
		}
		v := Value{Name: fmt.Sprint(name), IsArray: raw[0] == '['}
		if !v.IsArray {
			raw = fmt.Appendf(nil, "[%s]", raw)
		}
		var numbers []*float64
		if err := json.Unmarshal(raw, &numbers); err != nil {
			return err
		}
		for _, x := range numbers {
			v.Numbers = append(v.Numbers, *cmp.Or(x, new(math.NaN())))
		}
		*vs = append(*vs, v)
	}
	return nil
}
