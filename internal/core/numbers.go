package core

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Numbers need not be finite. In JSON, one that is not is the string "NaN", "+Inf" or "-Inf".
type Numbers []float64

// MarshalJSON writes each number so that it reads back exactly.
func (n Numbers) MarshalJSON() ([]byte, error) {
	items := make([]any, len(n))
	for i, x := range n {
		items[i] = x
		if !IsFinite(x) {
			items[i] = strconv.FormatFloat(x, 'g', -1, 64)
		}
	}
	return json.Marshal(items)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (n *Numbers) UnmarshalJSON(text []byte) error {
	var items []json.RawMessage
	if err := json.Unmarshal(text, &items); err != nil {
		return err
	}
	*n = nil
	for _, item := range items {
		x, err := strconv.ParseFloat(strings.Trim(string(item), `"`), 64)
		if err != nil {
			return err
		}
		*n = append(*n, x)
	}
	return nil
}
