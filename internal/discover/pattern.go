package discover

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// patternRows is the most rows in which a pattern is looked for.
const patternRows = 500

// leavesPattern reports whether a regression's residuals are no noise: neighbouring rows agree in their sign too often.
func (d *Discovery) leavesPattern(genes []float64) bool {
	rows := d.Training.First(patternRows)
	features := d.Layout.Decode(genes).Active().Evaluate(rows.Inputs)
	r := linear(features, rows.Targets)
	if r == nil {
		return false
	}
	residuals := r.apply(features)[0]
	floats.Sub(residuals, rows.Targets[0])
	lead := 0.0
	for row, other := range d.nearest() {
		lead += math.Copysign(1, residuals[row]) * math.Copysign(1, residuals[other])
	}
	return lead > 3*math.Sqrt(2*float64(len(residuals))) // Three deviations, if every pair counts twice.
}

// nearestRows finds each row's nearest other, with the inputs in units of their deviations.
func nearestRows(rows Rows) []int {
	nearest, distances := make([]int, rows.Count()), make([]float64, rows.Count())
	var deviations []float64
	for _, column := range rows.Inputs {
		deviations = append(deviations, max(stat.PopStdDev(column, nil), 1e-300))
	}
	for row := range nearest {
		clear(distances)
		for i, column := range rows.Inputs {
			for other, x := range column {
				step := (x - column[row]) / deviations[i]
				distances[other] += step * step
			}
		}
		distances[row] = math.Inf(1)
		nearest[row] = floats.MinIdx(distances)
	}
	return nearest
}
