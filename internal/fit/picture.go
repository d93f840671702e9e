package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/symbols"
)

const curvePoints = 200

// Picture returns some rows at an answer, with the model's curve if it uses just one column.
func (f *Fit) Picture(a *answer.Answer) *answer.Picture {
	picture, values := &answer.Picture{Response: f.responseText()}, a.Variables.Numbers()
	model := f.definition.Formulas.Responses[0].Model
	let := symbols.NeededBy(model, f.definition.Formulas.Let)
	inputs := f.Data.Only(symbols.FreeNames(f.Variables, let, model))
	for i := range min(answer.PictureRows, f.Data.Rows()) {
		row := i * f.Data.Rows() / min(answer.PictureRows, f.Data.Rows())
		added := picture.Add(at(f.response, values, row), at(f.model, values, row))
		if added && len(inputs) == 1 {
			picture.X = append(picture.X, inputs[0].Numbers[row])
		}
	}
	if picture.X != nil {
		grid := floats.Span(make([]float64, curvePoints), slices.Min(picture.X), slices.Max(picture.X))
		picture.Input, picture.Curve = inputs[0].Name, f.curve(values, let, dataset.Column{Name: inputs[0].Name, Numbers: grid})
	}
	return picture
}

func (f *Fit) curve(values []float64, let []symbols.Definition, grid dataset.Column) *answer.Curve {
	curve := &answer.Curve{X: []float64{}, Y: []float64{}}
	scope, err := dataset.Data{Columns: []dataset.Column{grid}}.RowScope(f.Variables, let)
	if err != nil {
		return curve
	}
	model, err := scope.Bind(f.definition.Formulas.Responses[0].Model)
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
