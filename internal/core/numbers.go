package core

import (
	"encoding/json"
	"math"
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

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// IfFinite returns nil for a number that is not finite, which JSON cannot hold.
func IfFinite(x float64) *float64 {
	if !IsFinite(x) {
		return nil
	}
	return &x
}

// ToDigits rounds a number to so many significant digits. Out of range, it is infinite.
func ToDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// RSquared is 1 less the share of the variance that a model leaves. It stays below 1 while any is left, however little.
func RSquared(unexplained float64) float64 {
	if unexplained > 0 {
		return min(1-unexplained, math.Nextafter(1, 0))
	}
	return 1 - unexplained
}
