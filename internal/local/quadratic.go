package local

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// quadratic is a cost near a point, in the free values each times its length.
// It has a slope and a curvature above 0 along each of its axes.
type quadratic struct {
	free               []int
	lengths            []float64
	axes               *mat.Dense // a column for each
	slopes, curvatures []float64
	jacobian           *jacobian // of a fit, if it was kept
}

// proposal is the minimum of a quadratic within the bounds and some edges.
type proposal struct {
	values      []float64
	gain        float64   // that the quadratic promises
	multipliers []float64 // of the edges
}

// propose adds Marquardt's damping to each curvature. It stretches the axes until
// the quadratic is round, since the best allowed point is then the nearest one to its centre.
func (s *Search) propose(q *quadratic, values []float64, edges []edge, damping float64) proposal {
	n := len(q.free)
	centre, moves := make([]float64, n), mat.NewDense(n, n, nil)
	for i, curvature := range q.curvatures {
		root := math.Sqrt(curvature + damping)
		centre[i] = -q.slopes[i] / root
		for k, length := range q.lengths {
			moves.Set(k, i, q.axes.At(k, i)/root/length)
		}
	}
	var slabs []slab
	for k, j := range q.free {
		slabs = append(slabs, slab{moves.RawRowView(k), s.stepTo(j, values[j], s.Codings[j].Min), s.stepTo(j, values[j], s.Codings[j].Max)})
	}
	for _, e := range edges {
		var normal mat.VecDense
		normal.MulVec(moves.T(), mat.NewVecDense(n, e.slopes))
		low, high := e.allowed()
		slabs = append(slabs, slab{normal.RawVector().Data, low, high})
	}
	least := slices.Clone(centre)
	multipliers := project(least, slabs)

	values = slices.Clone(values)
	for k, j := range q.free {
		switch c := s.Codings[j]; {
		case multipliers[k] < 0:
			values[j] = c.Min
		case multipliers[k] > 0:
			values[j] = c.Max
		default:
			values[j] = min(max(s.stepped(j, values[j], floats.Dot(moves.RawRowView(k), least)), c.Min), c.Max)
		}
	}
	return proposal{values, floats.Dot(least, centre) - floats.Dot(least, least)/2, multipliers[n:]}
}

// stepsByFactors reports whether the jth value moves along its logarithm. A model is more nearly linear in
// the logarithm of a variable that has a log scale. Constraints are more often linear in the variable itself.
func (s *Search) stepsByFactors(j int) bool {
	return s.Codings[j].Log && s.Residuals != nil && !s.IsConstrained()
}

// stepped is where a step takes the jth value from x. A short step adds itself.
func (s *Search) stepped(j int, x, step float64) float64 {
	if s.stepsByFactors(j) {
		return x + x*math.Expm1(step/x)
	}
	return x + step
}

// stepTo is the step that takes the jth value from x to another number.
func (s *Search) stepTo(j int, x, to float64) float64 {
	if s.stepsByFactors(j) {
		return x * math.Log(to/x)
	}
	return to - x
}
