package answer

import "github.com/skerry-ea/skerry/spec"

// Explanation is what the page shows of a discovery beyond its result.
type Explanation struct {
	Kind       string
	Front      []spec.Candidate // so far, with constants that are not yet fitted; nil once the result has a front, or if it would be costly
	TruthTable *TruthTable      // of a circuit
}

// TruthTableRows is the most rows that a truth table shows.
const TruthTableRows = 64

// TruthTable is a circuit's outputs beside those that are wanted.
type TruthTable struct {
	Inputs    []string `json:"inputs"`
	Outputs   []string `json:"outputs"`
	Rows      int      `json:"rows"`
	WrongRows int      `json:"wrong_rows"`
	WrongBits int      `json:"wrong_bits"`

	// Shown is in the order of the inputs' bits. If it has no room for every row, the wrong ones come first.
	Shown []TruthRow `json:"shown"`
}

// TruthRow has a character, 0 or 1, for each input or output.
type TruthRow struct {
	Inputs   string `json:"inputs"`
	Wanted   string `json:"wanted"`
	Computed string `json:"computed"`
}
