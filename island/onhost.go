package island

import (
	"math"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/multistart"
)

// newMultistart returns the search that comes before the first generation, or nil if there is none.
func newMultistart(c Config) *multistart.Multistart {
	t := c.Task
	if t.Multistart == nil || c.deviceOnly {
		return nil
	}
	config := multistart.Config{Search: t.Multistart, Stream: c.stream(), Cores: c.Cores, Evaluations: math.MaxInt64, Converges: t.ConvergesOnHost}
	if budget := t.Run.Stop.Evaluations; budget > 0 {
		// Each slot gets half as much as the last, so that all together leave the devices half of the budget.
		config.Evaluations = budget >> (2 + c.Slot)
		if t.Run.Migration.Lockstep {
			config.Evaluations = t.Run.IslandBudget() / 4
		}
	}
	if target := t.Run.Stop.Target; target != nil && !t.OnSample {
		config.Target = new(t.Cost(*target))
	}
	if m := multistart.New(config); !m.Done() {
		return m
	}
	return nil
}

// stepOnHost is Step before the primary has joined.
func (i *Island) stepOnHost(allowance int64) (advanced bool, err error) {
	m := i.onHost
	if m.Done() {
		i.startPrimary()
		i.report.Building = !i.primaryBuild.ready()
		if i.report.Building {
			return true, nil
		}
		return true, i.joinPrimary()
	}
	if allowance-m.Evaluations() < multistart.LeastRound {
		return false, nil
	}
	if m.NeedsDevice() {
		i.startPrimary()
	}
	m.Round(allowance)
	i.collectOnHost()
	return true, nil
}

// collectOnHost takes the best of the search on the host. One on a sample is no evidence, and
// only its last word is worth scoring on all of the rows.
func (i *Island) collectOnHost() {
	ends := i.onHost.Ends()
	if !i.task.OnSample {
		i.report.OnHost = i.onHost.Evidence()
	}
	switch {
	case len(ends) == 0:
	case i.task.OnSample && i.onHost.Done():
		i.archive.Merge(core.Finds{Best: new(i.task.Problem.Score(ends[0].Genes))})
	case !i.task.OnSample && ends[0].Better(i.archive.Finds().Fitness()):
		i.archive.Submit(ends[:1], 0)
	}
}
