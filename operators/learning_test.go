package operators

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/elites"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// learner has just restarted all its demes, after it was given two elites that agree in their last gene.
func learner(t *testing.T, f form, method string) rig {
	r := newRig(t, f, "algorithm="+method, bowl, "population.demes=64")
	r.searches.learns = learningDemes(strings.Replace(method, "auto", "de", 1))
	far := append(slices.Repeat([]float64{-500}, genes-1), 900)
	r.SetElites(elites.Lineages{{Set: elites.Set{Bounds: r.bounds, Members: []core.Individual{{Genes: filled(900), Fitness: cost(1)}, {Genes: far, Fitness: cost(2)}}}}})
	r.device.seed(r.searches.beginAll(0), r.searches.demes)
	return r
}

func TestLearningDemesStartInTheirBoxesAndOthersAnywhere(t *testing.T) {
	each(t, forms, func(t *testing.T, _ string, f form) {
		r, learning := learner(t, f, "auto"), 0
		for d, s := range r.searches.demes {
			if s.independent() != !r.searches.learns(d) {
				t.Fatalf("deme %d has %+v", d, s)
			}
			for j := range genes {
				lower, upper := -1000.0, 1000.0
				if !s.independent() {
					lower, upper = max(lower, s.box.Centre[j]-s.box.Reach[j]), min(upper, s.box.Centre[j]+s.box.Reach[j])
				}
				var all []float64
				for _, m := range r.deme(d) {
					all = append(all, m.genes[j])
				}
				if slices.Min(all) < lower || slices.Max(all) > upper || slices.Max(all)-slices.Min(all) < (upper-lower)/3 {
					t.Fatalf("gene %d of deme %d is %v, for the box from %v to %v", j, d, all, lower, upper)
				}
			}
			learning += int(core.Bit(!s.independent()))
		}
		if learning != 32 {
			t.Errorf("%d of 64 learn", learning)
		}
	})
}

func TestCMAESTakesItsFirstShapeFromItsBox(t *testing.T) {
	t.Parallel()
	r, fromElite := learner(t, native, "cmaes"), 0
	for d, s := range r.searches.demes {
		fromElite += int(core.Bit(s.seeding == fromCentre && slices.Equal(r.deme(d)[0].genes, s.box.Centre)))
	}
	r.advance(2)
	for d, s := range r.searches.demes {
		if s.independent() || s.box.Reach[genes-1] > 2 {
			continue
		}
		// The elites agree in the last gene, and are far apart in the first.
		first, last := 0.0, 0.0
		for _, m := range r.deme(d) {
			first, last = max(first, math.Abs(m.genes[0]-r.deme(d)[0].genes[0])), max(last, math.Abs(m.genes[genes-1]-900))
		}
		if first < 300 || last > 8 {
			t.Errorf("deme %d spreads by %v and %v, in the box %v", d, first, last, s.box)
		}
	}
	if fromElite < 5 {
		t.Errorf("%d searches start from an elite", fromElite)
	}
}

func TestALearningSearchEndsAtItsDeadlineUnlessItHasWon(t *testing.T) {
	for name, c := range map[string]struct {
		atLastGain, best float64
		generation       int64
		ends             bool
	}{
		"before the deadline":      {20, 10, 49, false},
		"at it":                    {20, 10, 50, true},
		"ahead of its elite":       {20, 4, 50, false},
		"behind, and crawling":     {10.2, 10, 30, true},
		"the best, and only still": {1, 1, 99, false},
	} {
		ss := searches{
			demes:  []search{{batches: 1, seeding: inBox, deadline: 50, toBeat: cost(5), best: cost(c.atLastGain), bestAtLastGain: cost(c.atLastGain)}},
			elites: elites.Lineages{{Set: elites.Set{Members: make([]core.Individual, 2)}}}, learns: learningDemes("de"), patience: 100, largest: 8, populationOf: func(int64, uint32) int { return 8 },
		}
		s := demeStats{best: cost(c.best), worst: cost(30), bestSoFar: cost(c.best), spread: 3}
		ended := len(ss.restartSettled([]demeStats{s}, cost(1), c.generation, func(int) []float64 { return []float64{7} })) > 0
		if ended != c.ends || ended && (ss.endings[0].Independent || ss.endings[0].Leader.Genes[0] != 7) {
			t.Errorf("%s: ended is %v, with the endings %+v", name, ended, ss.endings)
		}
	}
}

func TestAnEndingGivesTheGenesOfItsLeader(t *testing.T) {
	t.Parallel()
	r := newRig(t, native, "algorithm=auto", bowl, "population.demes=4")
	r.searches.learns = learningDemes("de")
	var endings []core.Ending
	for len(endings) == 0 {
		endings = r.advance(core.Review).TakeEndings()
	}
	if leader := endings[0].Leader; !testkit.Near(leader.Genes[3], 3, 1e-2) || math.Abs(r.problem.Score(leader.Genes).Cost-leader.Cost) > 1e-12 {
		t.Errorf("got %+v", leader)
	}
}
