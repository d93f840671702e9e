// Package multistart searches a formula on the host, from many starts, with its exact
// derivatives. It needs no compiler, so it gives an island's first answer, and often its last.
//
// It does a fixed amount of work, in rounds of fixed sizes, and each search has random numbers
// of its own. So what it finds depends on neither a clock nor the number of cores.
package multistart

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// Amounts of work, in additions. A core does about 3e8 in a second.
const (
	roundWork = 3e6
	// undisturbedWork comes before the kernels are built, since a compiler would slow the search down.
	undisturbedWork = 1e7
	// usualWork is what any problem gets.
	usualWork = 5e7
	// mostWork is what one gets whose searches agree, if it is enough for them to be conclusive.
	mostWork = 7e8
)

const (
	// mostInRound bounds the searches of a round.
	mostInRound = 64
	// mostEnds is how many of the best ends are kept.
	mostEnds = 4
	// toSearch is the purpose of the random numbers, distinct from those of the engines.
	toSearch uint32 = 3 << 30
)

// Config is what a multistart is made from.
type Config struct {
	*local.Search
	Stream      core.Stream
	Cores       int
	Evaluations int64    // the most that it may make
	Target      *float64 // a cost that is good enough, or nil
	Converges   bool     // the run ends if the searches are conclusive
}

// Multistart is an island's searches on the host. It serves one goroutine at a time.
type Multistart struct {
	config    Config
	searchers []*searcher // one for each core that has been needed

	begun  int64 // searches
	spent  local.Budget
	tally  core.Tally
	census census
	ends   []local.Point // the best distinct ones, the best first
}

// Affordable reports whether a problem is cheap enough for the host to get anywhere.
func Affordable(p *problem.Problem) bool { return 4*batchWork(p, problem.BatchSize) <= usualWork }

// New returns a multistart that has not searched yet.
func New(c Config) *Multistart { return &Multistart{config: c} }

// LeastRound is the fewest evaluations in which a round gets anywhere.
const LeastRound = 2 * problem.BatchSize

// Evaluations counts those so far. One with its slopes counts once.
func (m *Multistart) Evaluations() int64 { return m.spent.Evaluations }

// Evidence is what the searches have shown so far.
func (m *Multistart) Evidence() core.HostSearches {
	evidence := core.HostSearches{Tally: m.tally, Work: m.spent.Work, Probes: int64(len(m.census.costs))}
	if m.tally.Best != nil {
		evidence.LoneProbes = m.census.lone(m.tally.Best.Cost)
	}
	return evidence
}

// Done reports whether it has done its work, or has shown all that it can.
func (m *Multistart) Done() bool {
	return m.workLeft() <= 0 || m.config.Evaluations-m.spent.Evaluations < LeastRound || m.config.Converges && conclusive(m.Evidence())
}

// NeedsDevice reports whether it is time to build the kernels, since the host is unlikely to end the run.
func (m *Multistart) NeedsDevice() bool { return m.spent.Work >= undisturbedWork && !m.promising() }

func (m *Multistart) workLeft() float64 {
	if m.promising() {
		return mostWork - m.spent.Work
	}
	return usualWork - m.spent.Work
}

// promising reports whether more searches like those so far would be conclusive within mostWork.
func (m *Multistart) promising() bool {
	e := m.Evidence()
	return m.config.Converges && mayBeConclusive(e) && m.spent.Work/float64(e.Finished)*leastSearches <= mostWork
}

// Round searches for some milliseconds, within a total of allowance evaluations, which must leave room for LeastRound.
func (m *Multistart) Round(allowance int64) {
	evaluations := min(allowance, m.config.Evaluations) - m.spent.Evaluations
	count := int64(1)
	if m.begun > 0 {
		// Each search gets room for several times the evaluations that they have needed so far.
		room := evaluations / (LeastRound + 4*m.spent.Evaluations/m.begun)
		count = max(1, min(int64(roundWork*float64(m.begun)/m.spent.Work), m.begun, mostInRound, room))
	}
	// The last searches may overspend the work a little, so that they are not cut short.
	each := local.Budget{Work: min(usualWork, max(m.workLeft(), roundWork)), Evaluations: evaluations / count}
	for _, o := range m.searchAll(int(count), each) {
		m.record(o)
	}
	m.begun += count
}

func (m *Multistart) searchAll(count int, each local.Budget) []outcome {
	goal := core.Fitness{Cost: -math.MaxFloat64}
	if m.config.Target != nil {
		goal.Cost = *m.config.Target
	}
	cores := min(count, m.config.Cores)
	for len(m.searchers) < cores {
		m.searchers = append(m.searchers, newSearcher(m.config.Search, goal))
	}
	outcomes := make([]outcome, count)
	var taken atomic.Int64
	var running sync.WaitGroup
	for _, s := range m.searchers[:cores] {
		running.Go(func() {
			for i := taken.Add(1) - 1; i < int64(count); i = taken.Add(1) - 1 {
				outcomes[i] = s.search(m.startOf(m.begun+i), (m.begun+i)%probeEvery == 1, m.randomOf(m.begun+i), each)
			}
		})
	}
	running.Wait()
	return outcomes
}

// startOf is the run file's start for the first search, and otherwise nil.
func (m *Multistart) startOf(search int64) []float64 {
	if search > 0 || m.config.Start == nil {
		return nil
	}
	return m.config.StartValues()
}

func (m *Multistart) randomOf(search int64) *rand.Rand {
	words := m.config.Stream.Draw(0, search, toSearch)
	return rand.New(rand.NewPCG(uint64(words[0])<<32|uint64(words[1]), uint64(words[2])<<32|uint64(words[3])))
}

func (m *Multistart) record(o outcome) {
	m.spent.Work, m.spent.Evaluations = m.spent.Work+max(1, o.spent.Work), m.spent.Evaluations+o.spent.Evaluations
	if !o.best.Finite() {
		return
	}
	if o.counts {
		m.tally.Add(core.Ending{Best: o.best.Fitness, Opening: o.opening})
	}
	m.keep(o.best)
	if o.probed != nil {
		m.census.add(o.probed.Fitness, o.opening)
		m.keep(*o.probed)
	}
}

func (m *Multistart) keep(end local.Point) {
	if !end.Finite() {
		return
	}
	m.tally.Offer(end.Fitness)
	m.ends = append(m.ends, end)
	slices.SortStableFunc(m.ends, local.ByFitness)
	m.ends = slices.CompactFunc(m.ends, func(a, b local.Point) bool { return !a.Gains(b.Fitness) && !b.Gains(a.Fitness) })
	m.ends = m.ends[:min(mostEnds, len(m.ends))]
}

// Ends returns the best few points at which searches have ended, the best first. Their costs all differ.
func (m *Multistart) Ends() (ends []core.Individual) {
	for _, end := range m.ends {
		ends = append(ends, core.Individual{Genes: m.searchers[0].genesOf(end.Values), Fitness: end.Fitness})
	}
	return ends
}
