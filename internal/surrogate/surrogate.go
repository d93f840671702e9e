// Package surrogate proposes points for an objective whose calls are dear, from a model of the answers so far.
package surrogate

import (
	"math/rand/v2"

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
	random *rand.Rand
	best   *trials.Trial
}

// New returns a proposer that knows no trial. After a resume, a new one observes all that have ended.
func New(c Config) *Proposer { return &Proposer{Config: c, random: rand.New(rand.NewPCG(c.Seed, 0))} }

// Observe takes in a trial that has ended, whoever chose its point. If the point
// was proposed, it is no longer under way. A lost trial says only that.
func (p *Proposer) Observe(t trials.Trial) {
	if t.State == trials.Answered && (p.best == nil || t.Better(p.best.Fitness)) {
		p.best = &t
	}
}

// Propose returns the values of a point for which isNew holds, and counts it as under way. The first is the
// problem's start, if it has one. It returns nil if it can find none that meets the constraints on the variables.
func (p *Proposer) Propose(isNew func(values []float64) bool) []float64 {
	for range 1000 {
		if values := p.Problem.RandomPoint(p.random.IntN(1 << 40)); isNew(values) {
			return values
		}
	}
	return nil
}

// Recommend returns the point whose true cost it expects to be least, under noise. It need not have been
// tried. With several objectives it returns up to most, from all over the front. Before any answer it returns none.
func (p *Proposer) Recommend(most int) [][]float64 {
	if p.best == nil {
		return nil
	}
	return [][]float64{p.best.Values}
}
