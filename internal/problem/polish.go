package problem

import (
	"math"
	"slices"
)

const (
	polishSteps = 200
	// polishWork, in additions, ends the polish after some seconds.
	polishWork = 2e9
	// mostLinearWork is the dearest linearisation that is begun at all.
	mostLinearWork = 3e10
)

func (p *Problem) linearWork(free []int) float64 {
	n := float64(len(free))
	return 2*n*p.Work() + n*n*(float64(p.Data.Rows())+20*n)
}

// polish takes a fit to the bottom of its valley, by Levenberg and Marquardt's
// method. Other losses than the squared one weigh the rows anew at each step.
// It stays within the bounds, and takes only steps that are better.
func (p *Problem) polish(a *Answer, work float64) {
	all := p.continuous()
	if len(all) == 0 || p.linearWork(all) > mostLinearWork {
		return
	}
	nudges, damping := p.nudges(a.Values, all), 1e-12
	for step := 0; step < polishSteps && float64(step)*p.linearWork(all) < work; step++ {
		l := p.lineariseInside(a, all, nudges)
		if l == nil {
			return
		}
		before := a.Fitness
		for ; damping < 1e4; damping *= 30 {
			values := slices.Clone(a.Values)
			for k, move := range l.step(damping) {
				j := l.free[k]
				values[j] = min(max(values[j]+move, p.Codings[j].Min), p.Codings[j].Max)
			}
			if fitness := p.fitness(values); fitness.Better(a.Fitness) {
				a.Values, a.Fitness = values, fitness
				break
			}
		}
		if damping = max(damping/100, 1e-20); !a.GainsBy(1e-15*before.Cost, before) {
			return
		}
	}
}

// lineariseInside leaves out the values that lie on a bound and press against it.
func (p *Problem) lineariseInside(a *Answer, free []int, nudges []float64) *linear {
	l := p.linearise(a.Values, free, nudges, p.emphasis(a))
	if l == nil {
		return nil
	}
	var inside []int
	for k, downhill := range l.step(1e12) {
		j := free[k]
		if pressing := a.Values[j] == p.Codings[j].Min && downhill < 0 || a.Values[j] == p.Codings[j].Max && downhill > 0; !pressing {
			inside = append(inside, j)
		}
	}
	switch len(inside) {
	case len(free):
		return l
	case 0:
		return nil
	default:
		return p.linearise(a.Values, inside, nudges, p.emphasis(a))
	}
}

// emphasis makes least squares agree with the run's loss at the answer's residuals.
func (p *Problem) emphasis(a *Answer) func(residual float64) float64 {
	switch loss := p.Run.Loss; loss.Name {
	case "absolute":
		tiny := 1e-9 * a.Cost / float64(p.Data.Rows())
		return func(r float64) float64 { return 1 / max(math.Abs(r), tiny) }
	case "huber":
		return func(r float64) float64 { return min(1, loss.Delta/math.Abs(r)) }
	default:
		return func(float64) float64 { return 1 }
	}
}
