package fit

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

var bandHeadings = [...]string{"confidence_low", "confidence_high", "prediction_low", "prediction_high"}

// noiseOf lists those of a response's sigma and weight that it has.
func noiseOf(r symbols.Response) []*formula.Formula {
	return slices.DeleteFunc([]*formula.Formula{r.Sigma, r.Weight}, func(f *formula.Formula) bool { return f == nil })
}

// noiseUses are the columns that sigmas and weights need of new rows. A response is not
// among them: its new observation is unknown, so its prediction stands in for it.
func (pr *predictor) noiseUses() (uses []formula.Use) {
	for _, r := range pr.all.Responses {
		uses = append(uses, symbols.ColumnUses(pr.run.Variables, pr.all.Let, noiseOf(r)...)...)
	}
	return slices.DeleteFunc(uses, func(use formula.Use) bool { return pr.curveOf(use.Name) != nil })
}

// curveOf returns the model of a response that is just this column, or nil.
func (pr *predictor) curveOf(column string) *curve {
	if at := slices.IndexFunc(pr.curves, func(c curve) bool { return c.Name == column }); at >= 0 {
		return &pr.curves[at]
	}
	return nil
}

// bands returns the confidence band of each bound curve, and for a response its prediction band.
func (pr *predictor) bands(covariance *spec.Covariance, data dataset.Data, absent []formula.Use) (columns []dataset.Computed, err error) {
	for _, c := range pr.curves {
		b := &bandBlocks{Bands: NewBands(covariance, c.Response), model: c.series, values: pr.values}
		headings := bandHeadings[:2]
		if c.Observed != nil {
			headings = bandHeadings[:]
			if b.noise, err = pr.noise(c.Response, data, absent); err != nil {
				return nil, err
			}
		}
		for end, heading := range headings {
			rows := func(from, to int) []float64 { return b.block(from, to)[end] }
			columns = append(columns, dataset.BlockColumn(heading+c.suffix, rows).Needing(c.needs).WithGaps())
		}
	}
	return columns, nil
}

// noise returns the series of a response's sigma and of its weight, or nil if the rows lack a column for those.
func (pr *predictor) noise(r symbols.Response, data dataset.Data, absent []formula.Use) (series []formula.Series, err error) {
	let, lacking := symbols.NeededByAll(noiseOf(r), pr.all.Let), symbols.Used(absent)
	data.Columns = slices.Clone(data.Columns)
	for _, use := range symbols.FreeNames(pr.run.Variables, let, noiseOf(r)...) {
		if c := pr.curveOf(use.Name); c != nil {
			data.Columns = append(data.Columns, dataset.Column{Name: use.Name, Numbers: c.series.All(pr.values)})
		} else if lacking[use.Name] {
			pr.note("the prediction band of %s is empty, since its sigma or weight needs the column %q", r.Name, use.Name)
			return nil, nil
		}
	}
	scope, err := data.RowScope(pr.run.Variables, let)
	if err != nil {
		return nil, err
	}
	for _, f := range []*formula.Formula{r.Sigma, r.Weight} {
		value := scope.Number(1)
		if f != nil {
			if value, err = scope.Bind(f); err != nil {
				return nil, err
			}
		}
		series = append(series, scope.Series(value.ForEachRow()))
	}
	return series, nil
}

// bandBlocks computes the ends of a curve's bands together, a block of rows at a time.
type bandBlocks struct {
	*Bands
	model  formula.Series
	noise  []formula.Series // the sigma and the weight, or nil for no prediction band
	values []float64

	from, to int
	ends     [len(bandHeadings)][]float64
}

func (b *bandBlocks) block(from, to int) [len(bandHeadings)][]float64 {
	if from == b.from && to == b.to {
		return b.ends
	}
	b.from, b.to, b.ends = from, to, [len(bandHeadings)][]float64{}
	var sigmas, weights []float64
	if b.noise != nil {
		sigmas, weights = b.noise[0].Rows(b.values, from, to), b.noise[1].Rows(b.values, from, to)
	}
	for model, gradient := range b.model.DifferentiateRows(b.values, from, to) {
		row, ends := len(b.ends[0]), [len(bandHeadings)]float64{2: math.NaN(), 3: math.NaN()}
		ends[0], ends[1] = b.Confidence(model, gradient.Slopes)
		if b.noise != nil {
			ends[2], ends[3] = b.Prediction(model, sigmas[row], weights[row], gradient.Slopes)
		}
		for i, end := range ends {
			b.ends[i] = append(b.ends[i], end)
		}
	}
	return b.ends
}
