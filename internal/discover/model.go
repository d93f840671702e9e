package discover

import (
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/discover/algebra"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// draft is a graph on its way to being printed.
type draft struct {
	*algebra.Algebra
	outputs []*algebra.Expr
}

// fittingRows is the most rows that constants are fitted to.
const fittingRows = 5000

// draft simplifies a graph, with its readout. It returns nil if that is not finite.
// If final, it fits and rounds the constants too.
func (d *Discovery) draft(genes []float64, final bool) *draft {
	g, a := d.Layout.Decode(genes).Active(), algebra.New()
	features := a.Outputs(g, d.Inputs)
	if d.Kind == spec.Circuit {
		return &draft{a, append(features, slices.Repeat(features[:1], len(d.Target)-len(features))...)}
	}
	rows, solve := d.Training.First(10*fittingRows), linear
	if d.Kind == spec.Classification && final {
		rows, solve = rows.First(fittingRows), logistic
	}
	values := g.Evaluate(rows.Inputs)
	r := solve(values, rows.Targets)
	if r == nil {
		return nil
	}
	if d.Kind == spec.Classification && final {
		r = r.shortened(values, rows.Targets)
	}
	m := &draft{Algebra: a}
	for i, offset := range r.offsets {
		m.outputs = append(m.outputs, a.Combine(offset, features, r.weights[i]))
	}
	if final && d.Kind == spec.Regression {
		d.fitConstants(m, rows.First(fittingRows))
	}
	return m
}

// fitConstants fits and rounds those of a regression.
func (d *Discovery) fitConstants(m *draft, rows Rows) {
	r, g := d.newRefiner(rows), m.Graph(d.Inputs, m.outputs...)
	if d.refines() {
		g = r.Pruned(g)
	}
	m.outputs = m.Outputs(r.Rounded(g), d.Inputs)
}

// unusedPrefix lengthens a prefix until no input starts with it and a digit.
func (d *Discovery) unusedPrefix(prefix string) string {
	for slices.ContainsFunc(slices.Concat(d.Inputs, d.Target), func(name string) bool {
		rest, ok := strings.CutPrefix(name, prefix)
		return ok && strings.Trim(rest, "0123456789") == ""
	}) {
		prefix += "_"
	}
	return prefix
}

// print writes expressions as a model, and counts its operations.
func (d *Discovery) print(outputs ...*algebra.Expr) (*spec.Model, int) {
	printed, model, names := algebra.Print(d.unusedPrefix("t"), outputs...), &spec.Model{}, d.Target
	if d.Kind == spec.Classification {
		names = d.Classes
	}
	for _, let := range printed.Let {
		model.Let = append(model.Let, spec.Definition{Name: let[0], Formula: let[1]})
	}
	for i, text := range printed.Outputs {
		model.Outputs = append(model.Outputs, spec.Definition{Name: names[i], Formula: text})
	}
	return model, printed.Size
}

func (d *Discovery) dataOf(rows Rows) (data dataset.Data) {
	for i, name := range d.Inputs {
		data.Columns = append(data.Columns, dataset.Column{Name: name, Numbers: rows.Inputs[i]})
	}
	return data
}

// evaluate returns a column for each output of a model, as it is printed.
func evaluate(model *spec.Model, data dataset.Data) (outputs [][]float64, err error) {
	let, err := symbols.ParseLet(model.Let, nil)
	if err != nil {
		return nil, err
	}
	scope, err := data.RowScope(nil, let)
	if err != nil {
		return nil, err
	}
	for _, output := range model.Outputs {
		parsed, err := formula.Parse("model", output.Formula)
		if err != nil {
			return nil, err
		}
		value, err := scope.Bind(parsed)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, scope.Series(value.ForEachRow()).All(nil))
	}
	return outputs, nil
}
