package discover

import (
	"fmt"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// refine fits a regression's constants. It then gives each the fewest digits that
// leave the error as it is, and none if it can be 0.
func (d *Discovery) refine(m *draft, rows Rows) {
	values := m.Constants(m.outputs[0])
	if len(values) == 0 || slices.ContainsFunc(values, func(x float64) bool { return !core.IsFinite(x) }) {
		return
	}
	f, err := d.fitOf(m, values, rows)
	if err != nil { // It is too long for a formula.
		return
	}
	best := f.At(values)
	if !best.Finite() {
		return
	}
	best = f.Polish(best, local.PolishWork/20)
	values, allowed := best.Values, 1.001*best.Cost+1e-4*d.exact()*d.spread*float64(rows.Count())
	for _, digits := range []int{0, 1, 2, 3, 4, 6, 9} {
		for i, x := range values {
			values[i] = 0
			if digits > 0 {
				values[i] = toDigits(x, digits)
			}
			if values[i] != x && !(f.Fitness(values).Cost <= allowed) {
				values[i] = x
			}
		}
	}
	m.outputs[0] = m.With(m.outputs[0], values)
}

// fitOf is a regression as a fit to rows, with a variable for each of its constants.
func (d *Discovery) fitOf(m *draft, constants []float64, rows Rows) (_ *fit.Fit, err error) {
	prefix := d.unusedPrefix("k") // It names the target too.
	general, _ := d.print(m.WithNames(m.outputs[0], prefix))
	var definition fit.Definition
	for i, x := range constants {
		reach := min(1e6*math.Abs(x), 1e299)
		definition.Variables = append(definition.Variables, spec.Variable{Name: fmt.Sprint(prefix, i), Min: -reach, Max: reach})
	}
	f := &definition.Formulas
	if f.Let, err = symbols.ParseLet(general.Let, definition.Variables); err != nil {
		return nil, err
	}
	model := spec.Fit{Model: prefix + " ~ " + general.Outputs[0].Formula, Loss: spec.Loss{Name: d.Loss}}
	if f.Responses, err = symbols.ParseResponses([]spec.Response{{Fit: model, ModelKey: "model"}}); err != nil {
		return nil, err
	}
	data := d.dataOf(rows)
	data.Columns = append(data.Columns, dataset.Column{Name: prefix, Numbers: rows.Targets[0]})
	return fit.New(definition, data)
}
