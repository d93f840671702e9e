package answer

import "github.com/skerry-ea/skerry/internal/core"

// PictureRows is the most rows in a picture.
const PictureRows = 400

// Picture is some rows of a fit or a regression, to be drawn. All its numbers are finite.
type Picture struct {
	Response string    `json:"response"`
	Observed []float64 `json:"observed"`
	Fitted   []float64 `json:"fitted"`

	// These are there if a fit's model uses just one column.
	Input string    `json:"input,omitempty"`
	X     []float64 `json:"x,omitempty"`
	Curve *Curve    `json:"curve,omitempty"`
	LogX  bool      `json:"log_x,omitempty"` // the input is spread over decades

	Others []*Picture `json:"others,omitempty"` // of a fit's further responses
}

// Curve is a model over the range of its input.
type Curve struct {
	X []float64 `json:"x"`
	Y []float64 `json:"y"`
}

// Add adds a row, and reports whether it could: its numbers must be finite.
func (p *Picture) Add(observed, fitted float64) (added bool) {
	added = core.IsFinite(observed - fitted)
	if added {
		p.Observed, p.Fitted = append(p.Observed, observed), append(p.Fitted, fitted)
	}
	return added
}
