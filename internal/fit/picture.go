package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
)

const (
	curvePoints  = 200
	mostPictures = 24 // responses that are drawn
)

// Picture returns some rows of each response at an answer, with the model's curve if it uses just one column.
func (f *Fit) Picture(a *answer.Answer) *answer.Picture {
	values := a.Variables.Numbers()
	rows := make([]int, min(answer.PictureRows, f.Data.Rows()))
	for i := range rows {
		rows[i] = i * f.Data.Rows() / len(rows)
	}
	observations := f.observationsIn(values, rows)
	var pictures []*answer.Picture
	for i := range f.responses[:min(mostPictures, len(f.responses))] {
		if picture := f.pictureOf(i, observations, values); len(picture.Fitted) > 0 {
			pictures = append(pictures, picture)
		}
	}
	if pictures == nil {
		return nil
	}
	pictures[0].Others = pictures[1:]
	return pictures[0]
}

func (f *Fit) pictureOf(response int, observations []observation, values []float64) *answer.Picture {
	picture, model := &answer.Picture{Response: f.responses[response].Name}, f.responses[response].Model
	let := symbols.NeededBy(model, f.definition.Formulas.Let)
	inputs := f.Data.Only(symbols.ColumnUses(f.Variables, let, model))
	for _, o := range observations {
		added := o.response == response && picture.Add(o.observed, o.model)
		if added && len(inputs) == 1 && inputs[0].Labels == nil && core.IsFinite(inputs[0].Numbers[o.row]) {
			picture.X = append(picture.X, inputs[0].Numbers[o.row])
		}
	}
	if len(picture.X) < len(picture.Fitted) {
		picture.X = nil
	}
	if picture.X != nil {
		span := picture.X
		if f.Residuals.Integrates { // By default, a trajectory begins at the first time in the data.
			span = inputs[0].Numbers
		}
		grid, isLog := gridOver(span)
		picture.Input, picture.Curve = inputs[0].Name, f.curve(model, values, let, dataset.Column{Name: inputs[0].Name, Numbers: grid})
		picture.LogX = isLog && len(picture.Curve.X) > 0
	}
	return picture
}

// gridOver is even, unless half of the numbers would then lie in its first twentieth, as a series of dilutions does.
func gridOver(numbers []float64) (grid []float64, isLog bool) {
	grid, sorted := make([]float64, curvePoints), slices.Sorted(slices.Values(numbers))
	low, middle, high := sorted[0], sorted[len(sorted)/2], sorted[len(sorted)-1]
	if low < 0 || middle == 0 || middle > high/20 {
		return floats.Span(grid, low, high), false
	}
	return floats.LogSpan(grid, sorted[slices.IndexFunc(sorted, func(x float64) bool { return x > 0 })], high), true
}

func (f *Fit) curve(of *formula.Formula, values []float64, let []symbols.Definition, grid dataset.Column) *answer.Curve {
	curve := &answer.Curve{X: []float64{}, Y: []float64{}}
	scope, err := dataset.Data{Columns: []dataset.Column{grid}}.RowScope(f.Variables, let)
	if err != nil {
		return curve
	}
	model, err := scope.Bind(of)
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
