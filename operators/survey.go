package operators

import (
	"slices"
	"sync"

	"github.com/skerry-ea/skerry/internal/core"
)

// demeStats is what the last survey found in a deme.
type demeStats struct {
	best, worst core.Fitness // the best and the worst that it holds
	bestSoFar   core.Fitness // the best that it has ever held
	spread      float64      // the standard deviation of its costs

	initialEpsilon float64      // the violation from which its epsilon phase starts, if it has one
	firstBest      core.Fitness // the best of this search's first generation
	startedFlat    bool         // that whole generation was equally fit
}

// statsReals is the numbers of a demeStats, in kernels/survey.cl.
const statsReals = 11

// findings are what a survey found. A GPU has thousands of demes, and is surveyed every
// millisecond, so what is asked of all of them is worked out once.
type findings struct {
	demes     []demeStats
	bestDeme  int          // that holds the best individual
	bestSoFar core.Fitness // of all demes
}

func (f *findings) summarise() {
	f.bestDeme, f.bestSoFar = 0, f.demes[0].bestSoFar
	for d := range f.demes {
		if f.demes[d].best.Better(f.demes[f.bestDeme].best) {
			f.bestDeme = d
		}
		if f.demes[d].bestSoFar.Better(f.bestSoFar) {
			f.bestSoFar = f.demes[d].bestSoFar
		}
	}
}

func (p *population) survey() {
	p.layout.rank(false)
	p.launch(p.surveyKernel, p.demes, p.bestSoFar, p.stats, p.leaders, p.outbox, uint32(p.migrants))
	p.unread = true
}

// readSurvey brings the findings up to date.
func (p *population) readSurvey() {
	if !p.unread {
		return
	}
	p.numbers, p.findings.demes, p.unread = resize(p.numbers, p.demes*statsReals), p.findings.demes[:0], false
	p.stats.ReadInto(0, p.numbers)
	for s := range slices.Chunk(p.numbers, statsReals) {
		fitness := func(at int) core.Fitness { return core.Fitness{Violation: s[at], Cost: s[at+1]} }
		p.findings.demes = append(p.findings.demes, demeStats{
			best: fitness(0), worst: fitness(2), bestSoFar: fitness(4), spread: s[6], initialEpsilon: s[7], firstBest: fitness(8), startedFlat: s[10] != 0,
		})
	}
	p.findings.summarise()
}

// leaderOf returns a function that gives the genes of a deme's best at the last survey. It reads
// them all at its first call, and serves until the next reading.
func (p *population) leaderOf() func(deme int) []float64 {
	read := sync.OnceFunc(func() {
		p.numbers = resize(p.numbers, p.demes*p.record())
		p.leaders.ReadInto(0, p.numbers)
	})
	return func(deme int) []float64 {
		read()
		return slices.Clone(p.numbers[deme*p.record():][:p.genes])
	}
}

// Misranks reports whether the last survey found a deme whose ranks are not a
// permutation, which only a faulty driver or device brings about.
func (e *Engine) Misranks() bool {
	return slices.ContainsFunc(e.device.findings.demes, func(s demeStats) bool { return s.spread < 0 })
}
