package operators

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestWhenASearchEnds(t *testing.T) {
	for name, c := range map[string]struct {
		atLastGain, best, worst, islandBest float64
		waited                              int64
		ends                                bool
	}{
		"gaining":                         {10, 9, 12, 9, 100, false},
		"still, but not for long":         {10, 10, 12, 10, 99, false},
		"still for its patience":          {10, 10, 12, 10, 100, true},
		"closed in":                       {11, 10, 10 + 1e-14, 10, 1, true},
		"closed in on a worse minimum":    {11, 10, 10 + 1e-7, 5, 1, true},
		"too slow ever to catch up":       {10, 9.999, 12, 5, 100, true},
		"gaining beside a large constant": {1e9 + 2, 1e9 + 1, 1e9 + 3, 1e9 + 1, 100, false},
	} {
		l := searches{demes: []search{{batches: 1, bestAtLastGain: cost(c.atLastGain), best: cost(c.atLastGain)}}, patience: 100, largest: 8, roundingTolerance: 1e-14, populationOf: func(int64, uint32) int { return 8 }}
		s := demeStats{best: cost(c.best), worst: cost(c.worst), bestSoFar: cost(c.best), spread: (c.worst - c.best) / 3}
		if ended := len(l.restartSettled([]demeStats{s}, cost(c.islandBest), c.waited, nil)) > 0; ended != c.ends || len(l.endings) != int(core.Bit(ended)) {
			t.Errorf("%s: ended is %v, with the endings %v", name, ended, l.endings)
		}
	}
}

func TestADemeWithMigrantsIsNoEvidence(t *testing.T) {
	each(t, map[string]int{"0": 4, "16": 3}, func(t *testing.T, period string, independent int) {
		r := newRig(t, native, "algorithm=auto", bowl, "variables.x.count=2", "population.demes=4", "migration.between_demes="+period)
		endings, ended := 0, make([]int, 4)
		for range 40 {
			before := slices.Clone(r.searches.demes)
			for _, ending := range r.advance(core.Review).TakeEndings() {
				endings += int(core.Bit(ending.Independent))
			}
			for d, deme := range r.searches.demes {
				ended[d] += int(core.Bit(deme.unscored && before[d].seeding != nearBest))
			}
		}
		want := ended[1] + ended[2] + ended[3] + ended[0]*(independent-3)
		if endings != want || ended[0] == 0 {
			t.Errorf("%d endings, from so many searches in each deme: %v", endings, ended)
		}
	})
}

func TestEachValueIsAsLikelyAtTheStart(t *testing.T) {
	t.Parallel()
	r := newRig(t, native, algorithm("name: de"), "minimize=0*x", "variables={x: {min: -2, max: 2, type: integer}, y: {min: 0, max: 1, step: 0.3}, z: {choices: [1, 5, 100]}}")
	members := r.advance(1).all()
	for j, values := range []map[float64]float64{{-2: 0, -1: 1, 0: 2, 1: 3, 2: 4}, {0: 0, 0.3: 1, 0.6: 2, 0.9: 3}, {1: 0, 5: 1, 100: 2}} {
		testkit.HasFrequencies(t, tally(members, len(values), func(m member) float64 { return values[r.problem.Decode(m.genes)[j]] }),
			weights(len(values), func(float64) float64 { return 1 }))
	}
}

func TestBitsFlipAtTheMutationRate(t *testing.T) {
	t.Parallel()
	r := newRig(t, native, algorithm("name: ga, elites: 0, mutation_rate: 0.2"), "variables.x={type: binary, count: 10}").advance(1)
	r.set(func(int) member { return member{genes: []float64{0.1, 1.9, 1, 0, 2, 0.5, 0.5, 0.5, 0.5, 0.5}} })
	before := r.problem.Decode(r.deme(0)[0].genes)
	testkit.HasFrequencies(t, tally(r.advance(1).all(), genes+1, func(m member) (flips float64) {
		for j, bit := range r.problem.Decode(m.genes) {
			flips += math.Abs(bit - before[j])
		}
		return flips
	}), weights(genes+1, distuv.Binomial{N: genes, P: 0.2}.Prob))
}

func cost(x float64) core.Fitness { return core.Fitness{Cost: x} }
