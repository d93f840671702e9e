package operators

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/elites"
	"github.com/skerry-ea/skerry/spec"
)

// Under auto, each search of a DE deme draws a size of 32, 64 or 128, and the p of
// current-to-pbest.
const (
	largestDrawnSize = 128
	leastP           = 0.1
	greatestP        = 0.5

	// The populations of CMA-ES grow up to 48 times the square of the genes, within these limits.
	smallestGrowingSize, largestGrowingSize = 16, 1 << 14
)

// searches is the host's record of each deme's current search. It decides when a deme
// restarts, and with what settings.
type searches struct {
	demes    []search
	restarts int64
	endings  []core.Ending // since they were last taken

	elites       elites.Lineages
	learns       func(deme int) bool // nil unless the island keeps elites
	learningSize int
	largest      int // size of a deme
	isCMAES      bool
	grows        bool // CMA-ES's populations grow from one restart to the next

	reviewEvery        int64   // generations between checks for settled demes, or 0 for no restarts
	openEvery          int     // demes 0, openEvery, 2*openEvery… are open: they admit migrants
	patience           int64   // generations without a gain, after which a deme restarts
	epsilonGenerations int64   // the length of the epsilon phase, which every second search has
	roundingTolerance  float64 // the relative difference of costs that rounding alone can cause
	stream             core.Stream
	populationOf       func(number int64, word uint32) int
	p                  float64 // the share of a deme that current-to-pbest chooses from, or 0 to draw it for each search
}

// search is the settings and progress of a deme from one restart to the next.
type search struct {
	size               int
	batches            int   // the generations over which CMA-ES samples a population larger than the deme; otherwise 1
	top                int   // how many of the best current-to-pbest chooses from
	started            int64 // the generation of the restart
	epsilonGenerations int64 // how long it counts small violations as none
	unscored           bool  // no individual has been scored yet
	seeding            seeding
	hasMigrants        bool // it has admitted migrants
	closed             bool // it admits no migrants, even if its deme is open

	best, bestAtLastGain core.Fitness // the best that it has held, now and at its last gain
	lastGain             int64        // the generation of that gain

	lineage int64 // of elites, that it may start from and will add to

	// A learning search ends at the generation of its deadline, unless it has gained on toBeat by then.
	deadline int64
	toBeat   core.Fitness
	box      elites.Box // that it is to be seeded in; not kept in a snapshot
}

// seeding is where a search starts, as in kernels/seed.cl.
type seeding int

const (
	anywhere seeding = iota
	nearBest         // the deme's best-so-far
	inBox
	fromCentre // in a box, with one individual at its centre
)

// independent reports whether the search owes nothing to another.
func (s search) independent() bool { return s.seeding == anywhere && !s.hasMigrants }

func newSearches(c Config, a spec.Algorithm, s shape) searches {
	ss := searches{
		demes: make([]search, s.demes), openEvery: 1, patience: core.Patience(s.genes), roundingTolerance: 1e-14,
		stream: c.Stream, p: a.P, populationOf: func(int64, uint32) int { return s.size },
		learningSize: cmp.Or(c.Population.Size, min(s.size, learningSize)), largest: s.size, isCMAES: a.Name == "cmaes",
	}
	if c.Learns {
		ss.learns = learningDemes(a.Name)
	}
	if *a.Restarts {
		// A good migrant takes over a fresh deme at once, so most demes get none.
		ss.reviewEvery, ss.openEvery = s.review, 4
	}
	if c.SubjectTo {
		ss.epsilonGenerations = max(500, 2*ss.patience)
	}
	if s.Bits == 32 {
		ss.roundingTolerance = 3e-7
	}
	switch {
	case c.Population.Size != 0:
	case a.Name == "cmaes":
		ss.grows = true
		most := min(largestGrowingSize, core.PowerOfTwoBelow(max(64, 48*s.genes*s.genes)))
		if s.size < largestDrawnSize { // The objective is too dear for large demes.
			most = s.size
		}
		// Each size comes half as often as the one below, so all get as many
		// evaluations: 16, 32, 16, 64, 16, 32, 16, 128…
		ss.populationOf = func(number int64, _ uint32) int {
			doublings := min(16, bits.TrailingZeros64(uint64(number+1)))
			if c.Evaluator.Host != nil {
				// Each generation is a round trip to the host, so once small demes have had their turns, they grow.
				doublings = max(doublings, int(min(3, number/3)))
			}
			return min(most, smallestGrowingSize<<doublings)
		}
	default:
		ss.populationOf = func(_ int64, word uint32) int { return min(s.size, largestDrawnSize>>core.Below(word, 3)) }
	}
	return ss
}

func (ss *searches) beginAll(generation int64) (all []int) {
	for d := range ss.demes {
		ss.begin(d, int64(d), generation)
		all = append(all, d)
	}
	return all
}

// begin starts a search in deme d. number counts the searches of all the engine's demes.
func (ss *searches) begin(d int, number, generation int64) {
	words := ss.stream.Draw(d, generation, toShape)
	population, p := ss.populationOf(number, words[0]), ss.p
	size := min(population, ss.largest)
	if p == 0 {
		p = leastP + (greatestP-leastP)*float64(words[1])/(1<<32)
	}
	ss.demes[d] = search{
		size: size, batches: population / size, top: max(1, int(math.Round(p*float64(size)))), started: generation,
		epsilonGenerations: ss.epsilonGenerations * int64(1-bits.OnesCount64(uint64(number))%2), // every second one, of each size
		closed:             len(ss.demes) == 1 && number%2 == 1,                                 // A deme on its own must also explore.
		unscored:           true, best: core.Worst(), bestAtLastGain: core.Worst(), lastGain: generation,
	}
	if ss.isLearning() {
		random := rand.New(rand.NewPCG(uint64(words[2]), uint64(words[3])))
		lineage := ss.elites.Pick(random)
		ss.demes[d].lineage = lineage.Number
		if ss.learns(d) && len(lineage.Members) > 1 {
			ss.learn(&ss.demes[d], lineage.Set, number, random)
		}
	}
}

// markScored records that every deme has been through a generation.
func (ss *searches) markScored() {
	for d := range ss.demes {
		ss.demes[d].unscored = false
	}
}

// evaluationsDue counts the evaluations of the next generation, and of each after it.
func (ss *searches) evaluationsDue(kept int) (next, each int64) {
	for d := range ss.demes {
		each += int64(ss.demes[d].size - kept)
		if ss.demes[d].unscored {
			next += int64(kept)
		}
	}
	return next + each, each
}
