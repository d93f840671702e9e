package problem

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	repairSteps = 8
	// repairWork bounds one repair, in additions.
	repairWork = 2e8
)

// Repair moves an individual that breaks constraints to the nearest point that
// meets them, by Newton's method on the real variables (Chootinan and Chen,
// 2006). It returns the best that it has seen, which may be the same.
func (p *Problem) Repair(best core.Individual) core.Individual {
	free, genes := p.continuous(), best.Genes
	var held []int // the comparisons that have been broken, and are kept on their edges
	for work, step := 0.0, 0; step < repairSteps && len(free) > 0 && !p.Opaque() && best.Finite() && !best.Feasible(); step++ {
		excesses := p.excesses(genes)
		for i, excess := range excesses {
			if excess > 0 && !slices.Contains(held, i) {
				held = append(held, i)
			}
		}
		n, m := float64(len(free)), float64(len(held))
		if work += n * (p.Work() + m*min(m, n)); work > repairWork || m == 0 {
			break
		}
		move := p.newtonStep(genes, free, held, excesses)
		if move == nil {
			break
		}
		genes = slices.Clone(genes)
		for k, j := range free {
			genes[j] += move[k] * (p.Bounds.Upper[j] - p.Bounds.Lower[j])
		}
		free = slices.DeleteFunc(free, func(j int) bool { return genes[j] < p.Bounds.Lower[j] || genes[j] > p.Bounds.Upper[j] })
		p.Bounds.Clamp(genes)
		if moved := p.Score(genes); moved.Better(best.Fitness) {
			best = moved
		}
	}
	return best
}

func (p *Problem) excesses(genes []float64) (all []float64) {
	values := p.Decode(genes)
	for _, c := range p.constraints {
		all = append(all, allOf(c.strict, values)...)
	}
	return all
}

// newtonStep is the shortest move, in parts of each free gene's range, that
// would just mend the held comparisons if they were linear; or nil.
func (p *Problem) newtonStep(genes []float64, free, held []int, excesses []float64) []float64 {
	slopes, wanted := mat.NewDense(len(held), len(free), nil), mat.NewVecDense(len(held), nil)
	for k, j := range free {
		// Far smaller than a tolerance, so as not to cross an equality's kink.
		nudged, span := slices.Clone(genes), p.Bounds.Upper[j]-p.Bounds.Lower[j]
		nudged[j] += math.Copysign(min(span/2, 1e-10*max(span/100, math.Abs(genes[j]))), p.Bounds.Lower[j]+span/2-genes[j])
		there := p.excesses(nudged)
		for row, i := range held {
			slopes.Set(row, k, (there[i]-excesses[i])*span/(nudged[j]-genes[j]))
		}
	}
	for row, i := range held {
		size := floats.Norm(slopes.RawRowView(row), 2)
		if !core.IsFinite(size + excesses[i]) {
			return nil
		} else if size > 0 {
			floats.Scale(1/size, slopes.RawRowView(row))
			wanted.SetVec(row, -1.001*max(0, excesses[i])/size) // A little past the edge.
		}
	}
	var svd mat.SVD
	var move mat.VecDense
	if !svd.Factorize(slopes, mat.SVDThin) || svd.Rank(1e-5) == 0 {
		return nil
	}
	svd.SolveVecTo(&move, wanted, svd.Rank(1e-5))
	return move.RawVector().Data
}
