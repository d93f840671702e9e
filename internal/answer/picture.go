package answer

import (
	"math"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/core"
)

// Detail is how much of an answer is drawn.
type Detail struct {
	Plots       int  // the most of each kind
	Rows        int  // the most in a plot
	CurvePoints int  // about so many, unless the curves are many
	IsSketch    bool // it has no bands and no states
}

// The details of the page's pictures, and of the sketches of many runs.
var (
	Full   = Detail{Plots: 24, Rows: 400, CurvePoints: 400}
	Sketch = Detail{Plots: 1, Rows: 60, CurvePoints: 50, IsSketch: true}
)

// LiveRows is the most rows that are searched for a picture of an answer that is not final. A page asks for one at each new best.
const LiveRows = 20_000

// Picture is what is drawn of an answer.
type Picture struct {
	Responses []*Plot `json:"responses,omitempty"` // of a fit or a regression
	States    []*Plot `json:"states,omitempty"`    // of differential equations, over time
	Columns   []*Plot `json:"columns,omitempty"`   // of data whose model cannot be seen, over the rows
}

// Plot is one quantity against another: some rows, some curves, or both.
type Plot struct {
	Name  string `json:"name"`
	Input string `json:"input,omitempty"` // if there is none, a point's X is its Fitted
	LogX  bool   `json:"log_x,omitempty"`
	LogY  bool   `json:"log_y,omitempty"`

	Points []Point `json:"points,omitempty"`
	Curves []Curve `json:"curves,omitempty"`

	// Labels name the groups, and By the columns that they are from. The rows of any other label are in one further group.
	By     string   `json:"by,omitempty"`
	Labels []string `json:"labels,omitempty"`

	Apart        Apart `json:"apart,omitempty"` // what the points that are apart are
	Standardised bool  `json:"standardised,omitempty"`
	Notes        Notes `json:"notes,omitempty"`
}

// Apart is why some rows had no part in finding the answer.
type Apart string

// The reasons.
const (
	Unweighted Apart = "weight 0"
	HeldOut    Apart = "held out"
)

// Point is a row.
type Point struct {
	Row      int    `json:"row,omitempty"` // from 1; 0 if the rows have no order
	X        Number `json:"x"`
	Y        Number `json:"y"`
	Fitted   Number `json:"fitted"`
	Residual Number `json:"residual"`
	Group    int    `json:"group,omitempty"`
	IsApart  bool   `json:"is_apart,omitempty"`
}

// Curve is a group's model or state, with X rising.
type Curve struct {
	Group int      `json:"group,omitempty"`
	X     []Number `json:"x"`
	Y     []Number `json:"y"`

	Confidence *Band `json:"confidence,omitempty"`
	Prediction *Band `json:"prediction,omitempty"`
}

// Band has two ends for each point of a curve.
type Band struct {
	Low  []Number `json:"low"`
	High []Number `json:"high"`
}

// Number is null in JSON unless it is finite.
type Number float64

// IsFinite reports whether it can be drawn.
func (n Number) IsFinite() bool { return core.IsFinite(float64(n)) }

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.IsFinite() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}

// Numbers converts each.
func Numbers(floats []float64) []Number {
	numbers := make([]Number, len(floats))
	for i, x := range floats {
		numbers[i] = Number(x)
	}
	return numbers
}

// chooseScales makes an axis logarithmic if the points are spread over decades along it.
func (p *Plot) chooseScales() {
	var x, y []float64
	for _, point := range p.Points {
		if !point.IsApart {
			x, y = append(x, float64(point.X)), append(y, float64(point.Y))
		}
	}
	p.LogX, p.LogY = SpansDecades(x), SpansDecades(y)
	if p.Input == "" {
		p.LogX = p.LogY
	}
}

// SpansDecades reports whether an even axis would crowd numbers at its start, as it does a series of dilutions.
// A few may be 0, but none below. It sorts them.
func SpansDecades(numbers []float64) bool {
	numbers = slices.DeleteFunc(numbers, math.IsNaN)
	slices.Sort(numbers)
	zeros := slices.IndexFunc(numbers, func(x float64) bool { return x > 0 })
	if zeros < 0 || numbers[0] < 0 || zeros > len(numbers)/4 {
		return false
	}
	positive := numbers[zeros:]
	low, quartile, median, high := positive[0], positive[len(positive)/4], positive[len(positive)/2], positive[len(positive)-1]
	return low <= high/100 && (median <= high/20 || quartile <= high/200)
}
