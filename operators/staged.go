package operators

import (
	"math/bits"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/objective"
)

// sortRun is the number of individuals that are ranked against each other
// directly. Longer runs are merged.
const sortRun = 256

// stages are the launchers of kernels/staged.cl and kernels/sort.cl.
type stages struct {
	*population
	method *method
	host   *hostScoring // nil unless the host scores the children

	demePlans *clgpu.Buffer[uint32]
	values    clgpu.Reals
	donors    clgpu.Reals

	sortKernel, mergeKernel, scanKernel, prepareKernel *clgpu.Kernel
	donorsKernel, breedKernel                          *clgpu.Kernel
}

func newStages(p *population, m *method, e objective.Evaluator) *stages {
	s := &stages{
		population: p, method: m, demePlans: clgpu.NewBuffer[uint32](p.queue, 4*p.demes),
		values:     p.reals(int(core.Bit(e.Coded && !p.LocalGenes)) * p.demes * p.capacity() * p.genes),
		donors:     p.reals(int(core.Bit(p.copiesDonors())) * p.demes * p.capacity() * p.genes),
		sortKernel: p.kernel("sort_runs", p.group), mergeKernel: p.kernel("merge_runs", p.group),
		scanKernel: p.kernel("scan_wheels", p.group), prepareKernel: p.kernel("prepare_demes", p.items),
	}
	if p.copiesDonors() {
		s.donorsKernel = p.kernel("copy_donors", p.group)
	}
	if e.Host == nil {
		s.breedKernel = p.kernel("breed_all", p.group)
	} else {
		s.host = newHostScoring(p, m, e.Host)
	}
	return s
}

// launchPlaces gives a work-item to each vector of places in every deme.
func (s *stages) launchPlaces(k *clgpu.Kernel, args ...any) {
	places := s.demes * s.capacity() / s.Lanes
	k.Launch(core.CeilDiv(places, s.group), s.group, s.arguments(append(args, uint32(places)))...)
}

func (s *stages) groups() int { return s.demes * s.capacity() / s.groupColumns() }

// largestDeme is the size of the largest of the present searches.
func (s *stages) largestDeme() (size int) {
	for _, deme := range s.searches {
		size = max(size, deme.size)
	}
	return size
}

// rank sorts every deme. The passes alternate between two lists, so that the last one writes
// the order.
func (s *stages) rank(useEpsilon bool) {
	merges := bits.Len(uint((s.largestDeme() - 1) / sortRun))
	s.launchPlaces(s.sortKernel, core.Bit(useEpsilon), core.Bit(merges%2 == 0))
	for pass := range merges {
		s.launchPlaces(s.mergeKernel, core.Bit(useEpsilon), core.Bit((merges-pass)%2 == 1), uint32(sortRun<<pass))
	}
}

// scan turns every wheel into its running totals, in an even number of passes.
func (s *stages) scan() {
	for pass := range core.RoundUp(bits.Len(uint(s.size-1)), 2) {
		s.launchPlaces(s.scanKernel, core.Bit(pass%2 == 1), uint32(1<<pass))
	}
}

func (s *stages) warmUp() {
	idle := func(k *clgpu.Kernel, args ...any) { k.Launch(1, s.group, s.arguments(append(args, uint32(0)))...) }
	if s.turnsWholeDemes() {
		s.turn(false, false)
		return
	}
	s.launch(s.prepareKernel, 1, s.bestSoFar, s.demePlans, uint32(0))
	if s.method.scans {
		idle(s.scanKernel, uint32(0), uint32(0))
	}
	if s.copiesDonors() {
		idle(s.donorsKernel, s.donors)
	}
	if s.host == nil {
		idle(s.breedKernel, s.demePlans, s.data, s.values, s.donors, uint32(0))
	} else {
		idle(s.host.varyKernel, s.demePlans, s.host.children, uint32(0))
		idle(s.host.surviveKernel, s.demePlans, s.host.scores, uint32(0))
	}
}

func (s *stages) evolve(generations int64) (unscored int64, err error) {
	if s.turnsWholeDemes() {
		return s.evolveInTurns(generations)
	}
	for range generations {
		// Whatever the operator, a search's first scored generation is ranked, for
		// record_first_generation.
		young := slices.ContainsFunc(s.searches, func(deme search) bool { return s.generation-deme.started <= 1 })
		if s.method.ranked || young {
			s.rank(true)
		}
		if s.method.ranked || young || s.strategyParams > 0 {
			s.launch(s.prepareKernel, s.demes, s.bestSoFar, s.demePlans, uint32(s.demes))
		}
		if s.method.scans {
			s.scan()
		}
		if s.host == nil {
			s.breed()
		} else {
			unscored, err = s.breedOnHost()
		}
		s.countGenerations(1)
		if err != nil {
			break
		}
	}
	return unscored, err
}

// headStart does nothing: a round is long, and the table may be too large to copy.
func (*stages) headStart(int64) {}

// resize has nothing to do: a work-group past a deme's size ends at once.
func (*stages) resize() {}

func (s *stages) breed() {
	if s.copiesDonors() {
		s.launchPlaces(s.donorsKernel, s.donors)
	}
	for first := 0; first < s.groups(); first += s.groupsPerLaunch {
		groups := min(s.groupsPerLaunch, s.groups()-first)
		s.breedKernel.Moving(2*groups*s.groupColumns()*s.rows()*s.Bits/8).Launch(groups, s.group, s.arguments([]any{s.demePlans, s.data, s.values, s.donors, uint32(first), uint32(s.groups())})...)
	}
}
