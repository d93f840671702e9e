package problem

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/algebra"
	"github.com/skerry-ea/skerry/internal/formula"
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
// With care, it fits and rounds the constants too.
func (d *Discovery) draft(genes []float64, care bool) *draft {
	g, a := d.Layout.Decode(genes).Active(), algebra.New()
	features := a.Outputs(g, d.Inputs)
	if d.Kind == Circuit {
		return &draft{a, append(features, slices.Repeat(features[:1], len(d.Target)-len(features))...)}
	}
	rows, solve := d.Training.First(10*fittingRows), leastSquares
	if d.Kind == Classification && care {
		rows, solve = rows.First(fittingRows), logistic
	}
	values := g.Evaluate(rows.Inputs)
	r := solve(values, rows.Targets)
	if r == nil {
		return nil
	} else if d.Kind == Classification && care {
		r = r.shortened(values, rows.Targets)
	}
	m := &draft{Algebra: a}
	for i, offset := range r.offsets {
		m.outputs = append(m.outputs, a.Combine(offset, features, r.weights[i]))
	}
	if care && d.Kind == Regression {
		d.refine(m, rows.First(fittingRows))
	}
	return m
}

func toDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // It was just written.
	return rounded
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
	if d.Kind == Classification {
		names = d.classes
	}
	for _, let := range printed.Let {
		model.Let = append(model.Let, spec.Definition{Name: let[0], Formula: let[1]})
	}
	for i, text := range printed.Outputs {
		model.Outputs = append(model.Outputs, spec.Definition{Name: names[i], Formula: text})
	}
	return model, printed.Size
}

// refine fits a regression's constants, as a fit of its own. It then gives each
// the fewest digits that leave the error as it is, and none if it can be 0.
func (d *Discovery) refine(m *draft, rows Rows) {
	values, prefix := m.Constants(m.outputs[0]), d.unusedPrefix("k")
	general, _ := d.print(m.WithNames(m.outputs[0], prefix))
	run := &spec.Run{Data: spec.Data{File: "rows"}, Let: general.Let, Loss: spec.Loss{Name: d.Loss}, Fit: prefix + " ~ " + general.Outputs[0].Formula}
	for i, x := range values {
		reach := min(1e6*math.Abs(x), 1e299)
		run.Variables = append(run.Variables, spec.Variable{Name: fmt.Sprint(prefix, i), Min: -reach, Max: reach})
	}
	data := d.dataOf(rows)
	data.Columns = append(data.Columns, Column{prefix, rows.Targets[0]})
	p, err := WithData(run, data)
	if err != nil { // It has no constants, or one that is not finite.
		return
	}
	a := &Answer{Values: values, Fitness: p.fitness(values)}
	if !a.Finite() {
		return
	}
	p.polish(a, polishWork/20)
	allowed := 1.001*a.Cost + 1e-4*d.exact()*d.spread*float64(rows.Count())
	for _, digits := range []int{0, 1, 2, 3, 4, 6, 9} {
		for i, x := range a.Values {
			if a.Values[i] = 0; digits > 0 {
				a.Values[i] = toDigits(x, digits)
			}
			if a.Values[i] != x && !(p.fitness(a.Values).Cost <= allowed) {
				a.Values[i] = x
			}
		}
	}
	m.outputs[0] = m.With(m.outputs[0], a.Values)
}

func (d *Discovery) dataOf(rows Rows) (data Data) {
	for i, name := range d.Inputs {
		data.Columns = append(data.Columns, Column{name, rows.Inputs[i]})
	}
	return data
}

// evaluate returns a column for each output of a model, as it is printed.
func evaluate(model *spec.Model, data Data) (outputs [][]float64, err error) {
	run := &spec.Run{Let: model.Let}
	f, err := parseFormulas(run)
	if err != nil {
		return nil, err
	}
	scope, err := scopeOf(run, f.let, data, true)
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
