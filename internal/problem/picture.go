package problem

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
)

// Picture is some rows of a fit or a regression, to be drawn. All its numbers are finite.
type Picture struct {
	Response string    `json:"response"`
	Observed []float64 `json:"observed"`
	Fitted   []float64 `json:"fitted"`

	// These are there if a fit's model uses just one column.
	Input string    `json:"input,omitempty"`
	X     []float64 `json:"x,omitempty"`
	Curve *Curve    `json:"curve,omitempty"`
}

// Curve is a model over the range of its input.
type Curve struct {
	X []float64 `json:"x"`
	Y []float64 `json:"y"`
}

const pictureRows, curvePoints = 400, 200

// Picture returns nil if the answer has none.
func (p *Problem) Picture(a *Answer) (picture *Picture) {
	switch {
	case a == nil:
	case p.fit != nil:
		picture = p.pictureOfFit(a.Values)
	case a.Model != nil && p.Discovery.Kind == Regression:
		picture = p.Discovery.picture(a)
	}
	if picture == nil || len(picture.Fitted) == 0 {
		return nil
	}
	return picture
}

func (picture *Picture) add(observed, fitted float64) (added bool) {
	if added = core.IsFinite(observed - fitted); added {
		picture.Observed, picture.Fitted = append(picture.Observed, observed), append(picture.Fitted, fitted)
	}
	return added
}

func (d *Discovery) picture(a *Answer) *Picture {
	picture := &Picture{Response: d.Target[0]}
	for _, rows := range []Rows{d.holdout.First(pictureRows / 2), d.Training.First(pictureRows / 2)} {
		if rows.Count() == 0 {
			continue
		}
		if outputs, err := evaluate(a.Model, d.dataOf(rows)); err == nil {
			for row, fitted := range outputs[0] {
				picture.add(rows.Targets[0][row], fitted)
			}
		}
	}
	return picture
}

func (p *Problem) pictureOfFit(values []float64) *Picture {
	response, _, _ := strings.Cut(p.Run.Fit, "~")
	picture := &Picture{Response: strings.TrimSpace(response)}
	f, _ := parseFormulas(p.Run) // They have been parsed before.
	let := neededBy(f.model, f.let)
	inputs := p.Data.only(freeNames(p.Run, let, f.model))
	for i := range min(pictureRows, p.Data.Rows()) {
		row := i * p.Data.Rows() / min(pictureRows, p.Data.Rows())
		if picture.add(p.fit.response.Rows(values, row, row+1)[0], p.fit.model.Rows(values, row, row+1)[0]) && len(inputs) == 1 {
			picture.X = append(picture.X, inputs[0].Numbers[row])
		}
	}
	if picture.X != nil {
		grid := floats.Span(make([]float64, curvePoints), slices.Min(picture.X), slices.Max(picture.X))
		picture.Input, picture.Curve = inputs[0].Name, p.curve(values, f.model, let, Column{inputs[0].Name, grid})
	}
	return picture
}

func (p *Problem) curve(values []float64, f *formula.Formula, let []definition, grid Column) *Curve {
	curve := &Curve{X: []float64{}, Y: []float64{}}
	scope, err := newScope(p.Run, let, Data{Columns: []Column{grid}})
	if err != nil {
		return curve
	}
	model, err := scope.Bind(f)
	if err != nil {
		return curve
	}
	for i, y := range scope.Series(model.ForEachRow()).All(values) {
		if core.IsFinite(y + grid.Numbers[i]) {
			curve.X, curve.Y = append(curve.X, grid.Numbers[i]), append(curve.Y, y)
		}
	}
	return curve
}
