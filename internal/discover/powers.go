package discover

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// factorsOf guesses products of powers that the target may be a multiple of. The first is 1.
func factorsOf(rows Rows, hasRoots bool) []View {
	const most = 12
	slopes, views := logSlopesOf(rows), []View{{}}
	nearest := func(s logSlope) float64 {
		if half := math.Round(2*s.value) / 2; hasRoots && s.isPower(half) {
			return half
		}
		return math.Round(s.value)
	}
	add := func(power func(i int, s logSlope) float64) {
		var v View
		for i, s := range slopes {
			v.powers = append(v.powers, power(i, s))
			if v.powers[i] != 0 && s.isPower(v.powers[i]) {
				v.Spent = append(v.Spent, i)
			}
		}
		isKnown := slices.ContainsFunc(views, func(other View) bool { return slices.Equal(other.powers, v.powers) })
		if size := v.Size(); 0 < size && size <= 24 && !isKnown && len(views) < most {
			views = append(views, v)
		}
	}
	add(func(_ int, s logSlope) float64 { return nearest(s) })
	ifPower := func(s logSlope, otherwise float64) float64 {
		if s.isPower(nearest(s)) {
			return nearest(s)
		}
		return otherwise
	}
	add(func(_ int, s logSlope) float64 { return ifPower(s, 0) })
	add(func(_ int, s logSlope) float64 { return ifPower(s, math.Trunc(s.value)) })
	add(func(_ int, s logSlope) float64 { return ifPower(s, math.Ceil(s.value)) })
	for changed := range slopes {
		add(func(i int, s logSlope) float64 {
			if i == changed {
				return ifPower(s, nearest(s)+math.Copysign(1, s.value-nearest(s)))
			}
			return nearest(s)
		})
	}
	return views
}

// logSlope is the slope of the target's logarithm against an input's, in the middle of the rows.
type logSlope struct {
	value, standardError float64
	isSteady             bool // it seems the same in all rows
}

// isPower reports whether the target could be the input to some power, times a function of the others:
// the separability of Udrescu and Tegmark (2020).
func (s logSlope) isPower(power float64) bool {
	return s.isSteady && math.Abs(s.value-power) < min(0.25, 0.02+4*s.standardError)
}

// logSlopesOf fits a quadratic in the logarithms of the positive inputs. Other inputs have the slope 0.
func logSlopesOf(rows Rows) []logSlope {
	slopes := make([]logSlope, len(rows.Inputs))
	columns, inputsOf := [][]float64{slices.Repeat([]float64{1}, rows.Count())}, [][]int{nil}
	for i, input := range rows.Inputs {
		if least := floats.Min(input); least > 0 && floats.Max(input) > 1.001*least {
			logs := make([]float64, len(input))
			for row, x := range input {
				logs[row] = math.Log(x)
			}
			floats.AddConst(-floats.Sum(logs)/float64(len(logs)), logs)
			columns, inputsOf = append(columns, logs), append(inputsOf, []int{i})
		}
	}
	firstOrder := len(columns)
	for j := 1; j < firstOrder && firstOrder <= 13 && rows.Count() >= firstOrder*(firstOrder+1); j++ {
		for k := 1; k <= j; k++ {
			columns = append(columns, floats.MulTo(make([]float64, rows.Count()), columns[j], columns[k]))
			inputsOf = append(inputsOf, slices.Concat(inputsOf[j], inputsOf[k]))
		}
	}
	if firstOrder > 21 || rows.Count() < 2*len(columns) {
		return slopes
	}
	// Noise, and a change of sign, spoil the logarithm of a small value.
	target := rows.Targets[0]
	small, logs, weights := 0.1*floats.Norm(target, 1)/float64(len(target)), make([]float64, len(target)), make([]float64, len(target))
	for row, y := range target {
		if y != 0 {
			logs[row], weights[row] = math.Log(math.Abs(y)), min(1, y/small*y/small)
		}
	}
	fitted := weightedLeastSquares(columns, logs, weights)
	for j, value := range fitted.coefficients {
		for _, i := range inputsOf[j] {
			if j < firstOrder {
				slopes[i] = logSlope{value, fitted.standardErrors[j], true}
			} else if math.Abs(value) > 0.01+4*fitted.standardErrors[j] {
				slopes[i].isSteady = false
			}
		}
	}
	return slopes
}
