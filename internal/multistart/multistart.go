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
	"sync/atomic"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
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
	effort    effort
	searchers []anySearcher // one for each core that has been needed

	begun  int64 // searches
	spent  local.Budget
	tally  core.Tally
	census census
	ends   []local.Point // the best distinct ones, the best first

	valleys []local.Valley // of a rough search; they change only between rounds
}

// anySearcher makes one search after another. Each is from the given values or, if those are nil, from random ones. A probe may follow it.
type anySearcher interface {
	search(from []float64, probes bool, random *rand.Rand, budget local.Budget) outcome
}

// New returns a multistart that has not searched yet.
func New(c Config) *Multistart { return &Multistart{config: c, effort: effortOf(c.Search)} }

// LeastRound is the fewest evaluations in which a round gets anywhere.
const LeastRound = 2 * problem.BatchSize

// Evaluations counts the evaluations so far. One with its slopes counts once.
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
	return m.workLeft() <= 0 || m.config.Evaluations-m.spent.Evaluations < LeastRound || m.config.Converges && weigh(m.config.Search, m.Evidence()).Suffices()
}

// NeedsDevice reports whether it is time to build the kernels, since the host is unlikely to end the run.
func (m *Multistart) NeedsDevice() bool {
	return m.spent.Work >= m.effort.undisturbed && !m.promising()
}

func (m *Multistart) workLeft() float64 {
	switch {
	case m.promising(), m.config.Rough != nil && m.begun < m.effort.leastSearches:
		return m.effort.most - m.spent.Work
	case m.config.Rough != nil && m.begun >= fullSearches:
		return 0
	default:
		return m.effort.usual - m.spent.Work
	}
}

// promising reports whether more searches like those so far would be conclusive within the most work.
func (m *Multistart) promising() bool {
	e := m.Evidence()
	if m.config.IsGrouped() {
		return m.config.Converges && (e.Finished > 0 || m.spent.Work < m.effort.usual)
	}
	return m.config.Converges && m.effort.mayBeConclusive(e) && m.spent.Work/float64(e.Finished)*m.effort.searchesNeeded(m.config.Search, e) <= m.effort.most
}

// Round searches for some milliseconds, within a total of allowance evaluations, which must leave room for LeastRound.
func (m *Multistart) Round(allowance int64) {
	evaluations := min(allowance, m.config.Evaluations) - m.spent.Evaluations
	count := int64(1)
	if m.begun > 0 {
		// Each search gets room for several times the evaluations that they have needed so far.
		room := evaluations / (LeastRound + 4*m.spent.Evaluations/m.begun)
		count = max(1, min(int64(m.effort.round*float64(m.begun)/m.spent.Work), m.begun, mostInRound, room))
	}
	// The last searches may overspend the work a little, so that they are not cut short.
	each := local.Budget{Work: min(m.effort.usual, max(m.workLeft(), m.effort.round)), Evaluations: evaluations / count}
	for _, o := range m.searchAll(int(count), each) {
		m.record(o)
	}
	m.begun += count
	m.reviewShortcut()
}

func (m *Multistart) searchAll(count int, each local.Budget) []outcome {
	cores := min(count, m.config.Cores)
	for len(m.searchers) < cores {
		m.searchers = append(m.searchers, m.newSearcher())
	}
	outcomes := make([]outcome, count)
	var taken atomic.Int64
	var running core.Group
	for _, s := range m.searchers[:cores] {
		running.Go(func() {
			for i := taken.Add(1) - 1; i < int64(count); i = taken.Add(1) - 1 {
				outcomes[i] = m.searchWith(s, m.begun+i, each)
			}
		})
	}
	running.Wait()
	return outcomes
}

func (m *Multistart) newSearcher() anySearcher {
	if m.config.IsGrouped() {
		return groupSearcher{m.config.Search}
	}
	if m.config.Rough != nil {
		return &roughSearcher{Search: m.config.Rough, exact: m.config.Search, valleys: &m.valleys}
	}
	goal := core.Fitness{Cost: -math.MaxFloat64}
	if m.config.Target != nil {
		goal.Cost = *m.config.Target
	}
	return newSearcher(m.config.Search, goal)
}

// startOf is the run file's start for the first search, and otherwise nil.
func (m *Multistart) startOf(search int64) []float64 {
	if search > 0 || m.config.Start == nil {
		return nil
	}
	return m.config.StartValues()
}

func (m *Multistart) randomOf(search int64) *rand.Rand {
	return m.config.Stream.Random(0, search, toSearch)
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
	m.valleys = withValleys(m.valleys, o.valleys)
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
		ends = append(ends, core.Individual{Genes: genesOf(m.config.Problem, end.Values), Fitness: end.Fitness})
	}
	return ends
}

// searchWith makes the search of a given number.
func (m *Multistart) searchWith(s anySearcher, search int64, budget local.Budget) outcome {
	from, probes, random := m.startOf(search), search%probeEvery == 1, m.randomOf(search)
	if plain, ok := s.(*searcher); ok && from == nil && m.isBrief(search) {
		return plain.searchBriefly(int(search), probes, random, budget)
	}
	return s.search(from, probes, random, budget)
}
