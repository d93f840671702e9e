package operators

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// particles are ranked, and each has a velocity and is at an offset from its best point.
func particles(velocity, offset float64) func(i int) member {
	return func(i int) member {
		m := ranked(i)
		m.strategyParams = slices.Concat(filled(velocity), filled(offset), []float64{0})
		return m
	}
}

func swarm(t *testing.T, f form, settings string, overrides ...string) rig {
	return newRig(t, f, append(overrides, algorithm("name: pso, %s", settings))...)
}

func TestAParticleIsDrawnTowardsItsOwnBestAndTheSwarms(t *testing.T) {
	each(t, forms, func(t *testing.T, _ string, f form) {
		const i, velocity, offset = 1, 3, 10
		position := float64(rankOf(i) + offset)
		// moves gives the moves of particle i's genes in all demes, which draw the same numbers under any rates.
		moves := func(rates string) (all []float64) {
			r := swarm(t, f, "neighbourhood: global, "+rates).set(particles(velocity, offset)).advance(1)
			for deme := range demes {
				m := r.deme(deme)[i]
				all = append(all, m.strategyParams[:genes]...)
				if math.Abs(position+m.strategyParams[0]-m.genes[0]) > 1e-12 {
					t.Fatalf("it moved by %v to %v", m.strategyParams[0], m.genes[0])
				}
			}
			return all
		}
		if coasting := moves("inertia: 0.5, cognitive: 0, social: 0"); slices.Min(coasting) != 1.5 || slices.Max(coasting) != 1.5 {
			t.Errorf("inertia alone gave %v", coasting)
		}
		own, social := moves("inertia: 0, cognitive: 2, social: 0"), moves("inertia: 0, cognitive: 0, social: 1.5")
		if correlation := stat.Correlation(own, social, nil); math.Abs(correlation) > 0.05 {
			t.Errorf("the two pulls have the correlation %v", correlation)
		}
		testkit.HasDistribution(t, own, distuv.Uniform{Min: -2 * offset, Max: 0}.CDF)
		testkit.HasDistribution(t, social, distuv.Uniform{Min: -1.5 * position, Max: 0}.CDF)
	})
}

func TestOnARingAParticleFollowsTheBestOfFive(t *testing.T) {
	each(t, forms, func(t *testing.T, _ string, f form) {
		all := swarm(t, f, "inertia: 0, cognitive: 0, social: 1").set(particles(0, 0)).advance(1).all()
		for i := range size {
			guide, least := size, math.Inf(1)
			for k := -2; k <= 2; k++ {
				guide = min(guide, rankOf((i+k+size)%size))
			}
			for deme := range demes {
				least = min(least, slices.Min(all[deme*size+i].genes))
			}
			if least < float64(guide) || least > float64(guide)+0.1 {
				t.Errorf("particle %d got as far as %v, and its guide is at %d", i, least, guide)
			}
		}
	})
}

func TestAParticleFliesOnPastItsBest(t *testing.T) {
	t.Parallel()
	// Every point is worse than any of the particles' bests.
	r := swarm(t, native, "inertia: 1, cognitive: 0, social: 0, bounds: clip", "let.level='[100, 0, 0, 0, 0, 0, 0, 0, 0, 0]'").set(particles(400, 1))
	for _, position := range []float64{401, 801, 1000, 1000} {
		m := r.advance(1).deme(2)[size-5*size/8]
		if best := m.genes[0]; best != m.cost || min(position+best, 1000) != best+m.strategyParams[genes] {
			t.Fatalf("at %v: %+v", position, m)
		}
	}
}
