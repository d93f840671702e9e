package spec

import (
	"encoding/json"
	"slices"
	"strings"
)

// Model is what a discovery has found, in the language of formulas. A
// classifier has an output for each class, and the largest wins.
type Model struct {
	Let     Definitions `json:"let"`
	Outputs Definitions `json:"outputs"`
}

// Line is the model on one line, as in "a = x*x; y = a + 1".
func (m *Model) Line() string {
	var parts []string
	for _, d := range slices.Concat(m.Let, m.Outputs) {
		parts = append(parts, d.Name+" = "+d.Formula)
	}
	return strings.Join(parts, "; ")
}

// Definitions are named formulas, in order. In JSON they are an object.
type Definitions []Definition

// MarshalJSON keeps the order.
func (ds Definitions) MarshalJSON() ([]byte, error) {
	return marshalObject(len(ds), func(i int) (string, any) { return ds[i].Name, ds[i].Formula })
}

// UnmarshalJSON keeps the order.
func (ds *Definitions) UnmarshalJSON(text []byte) error {
	*ds = nil
	return unmarshalObject(text, func(name string, raw json.RawMessage) error {
		*ds = append(*ds, Definition{Name: name})
		return json.Unmarshal(raw, &(*ds)[len(*ds)-1].Formula)
	})
}

// DiscoveryResult is how good a finished discovery's model is, and what it was chosen from.
type DiscoveryResult struct {
	Kind string `json:"kind"`
	Candidate

	// Confusion counts, for each class, its rows by the class that they were
	// given. They are the held-out rows if there are any.
	Confusion [][]int `json:"confusion,omitempty"`

	Gates map[string]int `json:"gates,omitempty"` // of a circuit, by their function

	Front  []Candidate `json:"front,omitempty"`  // the smallest first
	Reason string      `json:"reason,omitempty"` // why the model was chosen from the front, as a sentence
}

// Candidate is a model's size and scores, and on a front, the model.
type Candidate struct {
	Size     int    `json:"size"` // operations, or gates
	Training Score  `json:"training"`
	Holdout  *Score `json:"holdout,omitempty"`
	Model    *Model `json:"model,omitempty"`
}

// Score is how a model does on some rows.
type Score struct {
	Rows int `json:"rows"`

	// Error is the mean loss of a regression, the share of rows that a
	// classifier gets wrong, or the number of bits that a circuit does. It is
	// nil if the model is not finite in every row.
	Error    *float64 `json:"error"`
	RSquared *float64 `json:"r_squared,omitempty"`
	Accuracy *float64 `json:"accuracy,omitempty"`
}
