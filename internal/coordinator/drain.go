package coordinator

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/trials"
)

// Drain hands out no more calls of the run's program, and no more runs of each, so that it can be suspended with none lost.
func (c *Coordinator) Drain() { c.update(func() { c.draining = true }) }

// HasCallsUnderWay reports whether suspending the run would cut a call short, or a run of each.
func (c *Coordinator) HasCallsUnderWay() bool {
	if c.ledger != nil {
		return c.ledger.UnderWay() > 0
	}
	return c.study != nil && slices.ContainsFunc(c.study.Trials(), func(t trials.Trial) bool { return t.State == trials.UnderWay })
}
