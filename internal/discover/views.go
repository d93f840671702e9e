package discover

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
