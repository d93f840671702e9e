// Package surrogate proposes points for an objective whose calls are dear, from a model of the answers so far.
//
// After a few points that fill the space, most proposals come from Gaussian processes that are fitted round one
// site, within a trust region. The rest come from a model of the whole space. See docs/surrogate.md.
package surrogate

import (
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/trials"
)

// Config is what a Proposer is made from.
type Config struct {
	Problem *problem.Problem
	Seed    uint64
	Budget  int64 // the calls that it should plan for; it may be asked for more
	Noisy   bool
}

// Proposer chooses the points of a run. It serves one goroutine at a time. What it
// proposes depends only on its Config and on the calls that it has had, never on a clock.
type Proposer struct {
	Config
	space   *space
	random  *rand.Rand
	archive *archive
	gate    *gate

	fine, local, global *modeller // of the nearest few sites, of a trust region, and of the whole space
	basins              basins    // with one objective
	front               front     // with several

	started  bool // it has been asked for a point
	pending  []proposal
	believed *site    // the best by the model, under noise
	surveyed int64    // the number of trials when that was last compared with the whole space
	plan     *plan    // the latest, which may be good for more proposals
	repeat   proposal // the latest, under noise
	repeats  int      // how many more times that is to be proposed
}

// proposal is a point that is under way.
type proposal struct {
	values, point []float64
	basin         *basin // whose search it is part of, or nil
	restores      bool   // it is a step back to the equalities
	isLong        bool   // it is a long step of that search
}

// New returns a proposer that knows no trial. After a resume, a new one observes all that have ended.
func New(c Config) *Proposer {
	s, random := newSpace(c.Problem), rand.New(rand.NewPCG(c.Seed, 0))
	a := &archive{space: s, byPoint: map[string]*site{}}
	return &Proposer{
		Config: c, space: s, random: random, archive: a, gate: &gate{space: s, random: random},
		fine: newModeller(a, c.Noisy), local: newModeller(a, c.Noisy), global: newModeller(a, c.Noisy), basins: basins{archive: a},
	}
}

// Observe takes in a trial that has ended, whoever chose its point. If the point
// was proposed, it is no longer under way. A lost trial says only that.
func (p *Proposer) Observe(t trials.Trial) {
	var from proposal
	if i := slices.IndexFunc(p.pending, func(q proposal) bool { return slices.Equal(q.values, t.Values) }); i >= 0 {
		from = p.pending[i]
		p.pending = slices.Delete(p.pending, i, i+1)
	}
	if t.State == trials.Lost {
		p.gate.listed = 0 // Its point may be new again.
		return
	}
	s := p.archive.add(t)
	p.gate.admissible = p.gate.admissible || s.Feasible()
	if len(s.Costs) > 1 {
		p.front.add(s)
	}
	if !p.Noisy {
		p.basins.observe(s, from)
	}
	if len(p.archive.sites) > mostSites {
		p.archive.thin(p.front.sites, p.random)
	}
}

// Propose returns the values of a point for which isNew holds, and counts it as under way. The first is the
// problem's start, if it has one. The point meets the constraints on the variables, unless none can be found that does.
// It returns nil if the space is discrete and has no such point left.
func (p *Proposer) Propose(isNew func(values []float64) bool) []float64 {
	p.gate.open(isNew)
	next := p.choose()
	if next.values == nil {
		next = proposal{values: p.gate.anywhere()}
	}
	if next.values == nil {
		return nil
	}
	next.point = p.space.point(next.values)
	p.pending = append(p.pending, next)
	return slices.Clone(next.values)
}

// Recommend returns the point whose true cost it expects to be least, under noise. It need not have been
// tried. With several objectives it returns up to most, from all over the front. Before any answer it returns none.
func (p *Proposer) Recommend(most int) (points [][]float64) {
	if p.archive.best == nil || most < 1 {
		return nil
	}
	p.plan = nil // Its kernels are about to be tuned to other sites.
	centres := p.front.spread(most)
	if centres == nil {
		centres = []*site{p.leader()}
	}
	for _, centre := range centres {
		values := centre.values
		if p.Noisy {
			values = p.surest(centre)
		}
		if !slices.ContainsFunc(points, func(v []float64) bool { return slices.Equal(v, values) }) {
			points = append(points, slices.Clone(values))
		}
	}
	return points
}
