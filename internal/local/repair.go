package local

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// repairSteps allows for a double root, where each step only halves the distance.
	repairSteps = 60
	// RepairWork bounds one repair, in additions.
	RepairWork = 2e8
)

// Repair moves an individual that breaks constraints to the nearest point that
// meets them. It returns the best that it has seen, which may be the same.
func (s *Search) Repair(best core.Individual) core.Individual {
	if !best.Finite() || best.Feasible() {
		return best
	}
	return s.movedTo(s.Restore(s.Decode(best.Genes), RepairWork).Values, best)
}

// PolishGenes repairs and polishes an individual's real values, with so much work. The result is no worse.
func (s *Search) PolishGenes(genes []float64, work float64) core.Individual {
	best := s.Repair(s.Score(genes))
	if !best.Feasible() {
		return best
	}
	return s.movedTo(s.Polish(s.At(s.Decode(best.Genes)), work).Values, best)
}

// movedTo gives an individual other real values, if that makes it better.
func (s *Search) movedTo(values []float64, best core.Individual) core.Individual {
	genes := slices.Clone(best.Genes)
	for _, j := range s.Continuous() {
		genes[j], _ = s.Codings[j].Encode(values[j]) // It is within its bounds.
	}
	if moved := s.Score(genes); moved.Better(best.Fitness) {
		return moved
	}
	return best
}

// Restored is a point that has been brought to its constraints, as far as it could be.
type Restored struct {
	Point
	off  float64 // the most that an edge is off, in rounding errors
	Work float64 // what restoring it took, in additions
}

// Exact reports whether the point needs no tolerance but a stated one.
func (r Restored) Exact() bool { return r.Feasible() && r.off <= 1 }

func (r Restored) closer(than Restored) bool {
	if !r.Feasible() || !than.Feasible() {
		return r.Finite() && (!than.Finite() || r.Violation < than.Violation)
	}
	return r.off < than.off
}

// Restore takes values to the nearest point that meets the constraints, within
// so much work. A value on its bound stays there, unless the constraints cannot be met otherwise.
func (s *Search) Restore(values []float64, work float64) Restored {
	if !s.IsConstrained() {
		return Restored{Point: s.At(values), Work: s.Work()}
	}
	all := s.Continuous()
	inside := slices.DeleteFunc(slices.Clone(all), func(j int) bool { return values[j] == s.Codings[j].Min || values[j] == s.Codings[j].Max })
	if len(inside) == len(all) {
		return s.newton(values, all, work)
	}
	best := s.newton(values, inside, work/2)
	if best.Exact() {
		return best
	}
	second := s.newton(values, all, work/2)
	work = best.Work + second.Work
	if second.closer(best) {
		best = second
	}
	best.Work = work
	return best
}

// newton is Newton's method on the free values (Chootinan and Chen, 2006). One
// that a step takes to its bound stays there.
func (s *Search) newton(values []float64, free []int, work float64) (best Restored) {
	spent, idle := 0.0, 0
	for step := range repairSteps {
		here, edges, broken := Restored{Point: s.At(values)}, s.edges(values, free), 0
		for _, e := range edges {
			if e.off() > 0 {
				here.off, broken = max(here.off, e.off()), broken+1
			}
		}
		idle++
		if step == 0 || here.closer(best) {
			best, idle = here, 0
		}
		spent += 8*s.Work() + float64(len(edges)*len(free)*(1+min(broken, len(free))))
		done := best.Exact() && (idle > 0 || best.off < 0.01)
		if done || broken == 0 || idle > 5 || spent > work || !here.Finite() {
			break
		}
		values, free = s.newtonStep(values, free, edges)
	}
	best.Work = spent
	return best
}

// newtonStep makes the shortest move, in parts of each gene's range, that would
// meet the edges if they were linear. It returns the values that are still free.
func (s *Search) newtonStep(values []float64, free []int, edges []edge) (moved []float64, stillFree []int) {
	reaches, move := make([]float64, len(free)), make([]float64, len(free))
	for k, j := range free {
		reaches[k] = s.Codings[j].Reach(values[j])
	}
	slabs := make([]slab, len(edges))
	for i, e := range edges {
		slabs[i].normal = floats.MulTo(make([]float64, len(free)), e.slopes, reaches)
		slabs[i].low, slabs[i].high = e.allowed()
	}
	project(move, slabs)
	moved = slices.Clone(values)
	for k, j := range free {
		c, x := s.Codings[j], values[j]+move[k]*reaches[k]
		if c.Log {
			x = values[j] + values[j]*math.Expm1(move[k]*reaches[k]/values[j])
		}
		if c.Min <= x && x <= c.Max {
			moved[j], stillFree = x, append(stillFree, j)
		} else if !math.IsNaN(x) {
			moved[j] = min(max(x, c.Min), c.Max)
		}
	}
	return moved, stillFree
}
