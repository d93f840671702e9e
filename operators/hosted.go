package operators

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/objective"
)

// hostScoring is what the staged layout needs to have the host score its children.
type hostScoring struct {
	*objective.Host
	varyKernel, surviveKernel *clgpu.Kernel
	turnKernel                *clgpu.Kernel // in their place, where one launch does for a generation

	children clgpu.Reals // each child's genes, and 1 if it could take a column
	scores   clgpu.Reals // each deme's violations, and then its costs

	// These are used again in each generation.
	listed []float64 // from children
	points [][]float64
	given  []float64 // for scores
	places []int     // of each point's violation in given
}

func newHostScoring(p *population, m *method, host *objective.Host) *hostScoring {
	places := p.demes * p.capacity()
	h := &hostScoring{Host: host, children: p.reals(places * (p.genes + 1)), scores: p.reals(places * 2)}
	// On a CPU a launch costs more than the work in it, unless the deme is large.
	if p.items == 1 && p.group == 1 && p.size <= core.MaxResident && !m.scans {
		h.turnKernel = p.kernel("turn_demes", p.items)
	} else {
		h.varyKernel, h.surviveKernel = p.kernel("vary_all", p.group), p.kernel("survive_all", p.group)
	}
	return h
}

func (s *stages) turnsWholeDemes() bool { return s.host != nil && s.host.turnKernel != nil }

// width is the number of columns that each deme has in the lists of children and scores.
func (s *stages) width() int { return core.RoundUp(s.largestDeme(), s.groupColumns()) }

// evolveInTurns is evolve with one launch for each generation, and one more.
func (s *stages) evolveInTurns(generations int64) (unscored int64, err error) {
	s.turn(false, true)
	for left := generations - 1; left >= 0 && err == nil; left-- {
		unscored, err = s.scoreChildren()
		s.countGenerations(1)
		s.turn(true, left > 0 && err == nil)
	}
	return unscored, err
}

func (s *stages) turn(scored, goesOn bool) {
	h := s.host
	s.launch(h.turnKernel, s.demes, s.bestSoFar, s.demePlans, h.children, h.scores, uint32(s.width()), core.Bit(scored), core.Bit(goesOn))
}

// breedOnHost is breed with the host to score the children.
func (s *stages) breedOnHost() (unscored int64, err error) {
	launch := func(k *clgpu.Kernel, list clgpu.Reals) {
		k.Launch(s.groups(), s.group, s.arguments([]any{s.demePlans, list, uint32(s.width()), uint32(s.groups())})...)
	}
	launch(s.host.varyKernel, s.host.children)
	unscored, err = s.scoreChildren()
	launch(s.host.surviveKernel, s.host.scores)
	return unscored, err
}

// scoreChildren fetches the children, and sends back their scores. If the host is
// interrupted, those that it did not reach stay unscored, and the generation can still end.
func (s *stages) scoreChildren() (unscored int64, err error) {
	h, width, record := s.host, s.width(), s.genes+1
	h.listed = resize(h.listed, s.demes*width*record)
	h.children.ReadInto(0, h.listed)
	if err := s.queue.Err(); err != nil {
		return 0, err
	}
	h.points, h.places = h.points[:0], h.places[:0]
	for d, deme := range s.searches {
		for who := range deme.size {
			if child := h.listed[(d*width+who)*record:][:record]; child[s.genes] != 0 {
				h.points, h.places = append(h.points, child[:s.genes]), append(h.places, 2*d*width+who)
			}
		}
	}

	scores, err := h.Score(h.points)
	h.given = resize(h.given, 2*s.demes*width)
	for i := range h.given {
		h.given[i] = math.Inf(1)
	}
	for i, score := range scores {
		if at := h.places[i]; score == nil {
			h.given[at+width], unscored = math.NaN(), unscored+1
		} else {
			h.given[at], h.given[at+width] = score.Violation, score.Cost
		}
	}
	h.scores.Send(0, h.given)
	return unscored, err
}

// resize returns n numbers of any value, in the same array if that has room.
func resize(numbers []float64, n int) []float64 { return slices.Grow(numbers[:0], n)[:n] }
