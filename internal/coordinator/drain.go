package coordinator

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/trials"
)

// Drain hands out no more calls of the run's program, so that it can be suspended with none lost.
func (c *Coordinator) Drain() { c.update(func() { c.draining = true }) }

// HasCallsUnderWay reports whether suspending the run would cut a call short.
func (c *Coordinator) HasCallsUnderWay() bool {
	return c.study != nil && slices.ContainsFunc(c.study.Trials(), func(t trials.Trial) bool { return t.State == trials.UnderWay })
}
