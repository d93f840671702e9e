package surrogate

import (
	"math"
	"math/rand/v2"

	"github.com/skerry-ea/skerry/internal/local"
)

const (
	// repairWork bounds the repair of one point, in additions.
	repairWork = 3e6
	// mostListed is the size of the largest space that is gone through point by point.
	mostListed = 1 << 22
	// listStride is a prime above mostListed, so its multiples reach every point of such a space, in a scattered order.
	listStride = 2654435761
)

// gate lets through the points that are new and meet the constraints on the variables.
type gate struct {
	*space
	random *rand.Rand

	listed     uint64 // how many points of a discrete space are known to be used or broken
	admissible bool   // some point has met the constraints

	isNew       func(values []float64) bool // for the present proposal
	leastBroken []float64                   // of the new points that it has turned away
	leastBreach float64
}

// open begins a proposal.
func (g *gate) open(isNew func(values []float64) bool) { g.isNew, g.leastBroken = isNew, nil }

// breach is how far values break the constraints on the variables.
func (g *gate) breach(values []float64) float64 {
	if !g.IsConstrained() {
		return 0
	}
	violation := g.Fitness(values).Violation
	if math.IsNaN(violation) {
		return math.Inf(1)
	}
	return violation
}

func (g *gate) passes(values []float64) bool {
	breach := g.breach(values)
	g.admissible = g.admissible || breach == 0
	if breach == 0 {
		return g.isNew(values)
	}
	if (g.leastBroken == nil || breach < g.leastBreach) && g.isNew(values) {
		g.leastBroken, g.leastBreach = values, breach
	}
	return false
}

// admit returns values, repaired if they need it, or nil if they do not pass.
func (g *gate) admit(values []float64) []float64 {
	values = g.repair(values)
	if g.passes(values) {
		return values
	}
	return nil
}

// repair projects the real values on the constraints. If that is not enough, it lets the others wander down the breach.
func (g *gate) repair(values []float64) []float64 {
	restore := func(values []float64) ([]float64, float64) {
		breach := g.breach(values)
		if g.reals == 0 || breach == 0 && !g.HasExactEqualities() {
			return values, breach
		}
		restored := (&local.Search{Problem: g.Problem}).Restore(values, repairWork).Values
		if genes, err := g.Encode(restored); err == nil {
			values = g.Decode(genes) // On a log scale, not every number is the value of a gene.
		}
		return values, g.breach(values)
	}
	values, breach := restore(values)
	tries := min(40*(len(g.Codings)-g.reals), 1000, int(repairWork/(1+g.Work())))
	if g.reals > 0 {
		tries /= 10
	}
	for ; breach > 0 && tries > 0; tries-- {
		if next, b := restore(g.vary(values, math.Pow(0.01, g.random.Float64())/2, g.random)); b <= breach {
			values, breach = next, b
		}
	}
	return values
}

// near returns a point that passes, from ever wider variations of some values, or nil.
func (g *gate) near(values []float64, radius float64) []float64 {
	from := values
	for try := range 24 {
		varied := g.vary(from, min(radius, 0.5), g.random)
		if admitted := g.admit(varied); admitted != nil {
			return admitted
		}
		radius *= 1.3
		if try >= 12 {
			from = varied
		}
	}
	return nil
}

// anywhere returns any point that passes. Failing that it returns the least broken
// new one, or nil if it knows that there were admissible points, and all are used.
func (g *gate) anywhere() []float64 {
	for range 24 {
		if values := g.admit(g.randomValues(g.random)); values != nil {
			return values
		}
	}
	size := g.Points()
	if size > mostListed {
		for range 1000 {
			if values := g.randomValues(g.random); g.passes(values) {
				return values
			}
		}
		return g.leastBroken
	}
	for ; g.listed < uint64(size); g.listed++ {
		if values := g.nth(g.listed * listStride % uint64(size)); g.passes(values) {
			return values
		}
	}
	if g.admissible {
		return nil
	}
	for n := uint64(0); g.leastBroken == nil && n < uint64(size); n++ {
		g.passes(g.nth(n))
	}
	return g.leastBroken
}
