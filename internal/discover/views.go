package discover

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// View is a way of looking at a regression's target, in which its law may be a much smaller graph:
// the target is a product of powers of the inputs, times a function of what the graph explains.
// So m/sqrt(1 - v^2/c^2) needs only v^2/c^2. The zero View is the target as it is.
type View struct {
	link   link
	powers []float64 // multiples of a half
	sign   float64   // of the target, if the link needs it to have only one

	// Spent are the inputs on which the target seems to depend only through their powers.
	Spent []int
}

// link is the function of the target that a graph explains, as in a generalised linear model.
type link int

const (
	identity link = iota
	reciprocal
	logarithm
	square
	reciprocalSquare
)

// Targets returns what a graph is to explain, and a weight for each row that makes
// its weighted squared error that of the target itself, to the first order.
func (v View) Targets(rows Rows) (targets [][]float64, weights []float64) {
	if v.Size() == 0 {
		return rows.Targets, slices.Repeat([]float64{1}, rows.Count())
	}
	target := rows.Targets[0]
	small := 0.1 * floats.Norm(target, 2) / math.Sqrt(float64(len(target))) // Near 0, a root's slope has no bound.
	linked, weights := make([]float64, len(target)), make([]float64, len(target))
	for row, y := range target {
		factor := 1.0
		if v.sign < 0 {
			y = -y
		}
		for i, power := range v.powers {
			if power != 0 {
				factor *= math.Pow(rows.Inputs[i][row], power)
			}
		}
		var value, slope float64
		switch z := y / factor; v.link {
		case identity:
			value, slope = z, factor
		case reciprocal:
			value, slope = 1/z, y*z
		case logarithm:
			value, slope = math.Log(z), y
		case square:
			value, slope = z*z, factor*factor/(2*max(y, small))
		case reciprocalSquare:
			value, slope = 1/(z*z), y*z*z/2
		}
		if core.IsFinite(value*value*slope*slope) && (y > 0 || v.sign == 0) {
			linked[row], weights[row] = value, slope*slope
		}
	}
	return [][]float64{linked}, weights
}

// Size is the number of operations that the view adds to a graph.
func (v View) Size() int {
	size := []int{identity: 0, reciprocal: 1, logarithm: 2, square: 2, reciprocalSquare: 3}[v.link]
	for _, power := range v.powers {
		size += int(math.Ceil(math.Abs(power)))
	}
	return size
}

// undo adds the nodes that turn what a graph explains into the target.
func (v View) undo(b *genome.Builder, explained genome.Cell) genome.Cell {
	product := b.Constant(math.Copysign(1, v.sign))
	times := func(factor genome.Cell, power float64) {
		f := genome.Multiply
		if power < 0 {
			f = genome.Divide
		}
		for range int(math.Abs(power)) {
			product = b.Apply(f, product, factor)
		}
	}
	root := b.Constant(1)
	for i, power := range v.powers {
		whole, half := math.Modf(power)
		times(b.Input(i), whole)
		if half > 0 {
			root = b.Apply(genome.Multiply, root, b.Input(i))
		} else if half < 0 {
			root = b.Apply(genome.Divide, root, b.Input(i))
		}
	}
	times(b.Apply(genome.Sqrt, root, root), 1) // If that is the root of 1, the algebra removes it.
	switch v.link {
	case logarithm:
		explained = b.Apply(genome.Exp, explained, explained)
	case square, reciprocalSquare:
		explained = b.Apply(genome.Sqrt, explained, explained)
	}
	if v.link == reciprocal || v.link == reciprocalSquare {
		times(explained, -1)
	} else {
		times(explained, 1)
	}
	return product
}

// viewsOf returns views of some rows, the plainest first, that need only the given functions.
func viewsOf(rows Rows, functions []genome.Function) (views []View) {
	hasRoots, sign := slices.Contains(functions, genome.Sqrt), signOf(rows.Targets[0])
	links := []link{identity, reciprocal}
	if sign != 0 && slices.Contains(functions, genome.Exp) {
		links = append(links, logarithm)
	}
	if sign != 0 && hasRoots {
		links = append(links, square, reciprocalSquare)
	}
	for _, v := range factorsOf(rows, hasRoots) {
		for _, v.link = range links {
			if v.link >= logarithm {
				v.sign = sign
			}
			views = append(views, v)
		}
	}
	return views
}

// signOf is 1 or -1 if all that a column has of the other sign could be noise round 0, and otherwise 0.
func signOf(column []float64) float64 {
	var above, below float64
	for _, y := range column {
		above, below = math.Hypot(above, max(y, 0)), math.Hypot(below, min(y, 0))
	}
	if min(above, below) > 0.03*max(above, below) {
		return 0
	}
	return math.Copysign(1, above-below)
}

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
	linear := len(columns)
	for j := 1; j < linear && linear <= 13 && rows.Count() >= linear*(linear+1); j++ {
		for k := 1; k <= j; k++ {
			columns = append(columns, floats.MulTo(make([]float64, rows.Count()), columns[j], columns[k]))
			inputsOf = append(inputsOf, slices.Concat(inputsOf[j], inputsOf[k]))
		}
	}
	if linear > 21 || rows.Count() < 2*len(columns) {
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
	values, errors := weightedLeastSquares(columns, logs, weights)
	for j := range values {
		for _, i := range inputsOf[j] {
			if j < linear {
				slopes[i] = logSlope{values[j], errors[j], true}
			} else if math.Abs(values[j]) > 0.01+4*errors[j] {
				slopes[i].isSteady = false
			}
		}
	}
	return slopes
}

// weightedLeastSquares returns a coefficient and its standard error for each column, or nil if they are not finite.
func weightedLeastSquares(columns [][]float64, target, weights []float64) (values, errors []float64) {
	design, wanted, units := matrixOf(columns), mat.NewVecDense(len(target), nil), make([]float64, len(columns))
	for row, weight := range weights {
		floats.Scale(math.Sqrt(weight), design.RawRowView(row))
		wanted.SetVec(row, math.Sqrt(weight)*target[row])
	}
	for j := range columns {
		length := mat.Norm(design.ColView(j), 2)
		if !core.IsFinite(length) {
			return nil, nil
		} else if length > 1e-300 {
			units[j] = 1 / length
		}
	}
	for row := range weights {
		floats.Mul(design.RawRowView(row), units)
	}
	var svd mat.SVD
	if !svd.Factorize(design, mat.SVDThin) || svd.Rank(1e-9) == 0 {
		return nil, nil
	}
	var solution, fitted mat.VecDense
	var axes mat.Dense
	rank := svd.Rank(1e-9)
	svd.SolveVecTo(&solution, wanted, rank)
	svd.VTo(&axes)
	fitted.MulVec(design, &solution)
	deviation := floats.Distance(fitted.RawVector().Data, wanted.RawVector().Data, 2) / math.Sqrt(float64(max(1, len(target)-rank)))
	for j, unit := range units {
		spread := floats.DivTo(make([]float64, rank), axes.RawRowView(j)[:rank], svd.Values(nil)[:rank])
		values, errors = append(values, unit*solution.AtVec(j)), append(errors, unit*deviation*floats.Norm(spread, 2))
	}
	return values, errors
}
