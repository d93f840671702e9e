package coordinator

import (
	"fmt"
	"strconv"

	"github.com/skerry-ea/skerry/spec"
)

// waitsToEnd is what a run that has ended waits for, until its result is final.
const waitsToEnd = "the islands' last reports, and the finishing of the answer"

// waitsFor says what keeps a run that has not ended from searching, or is empty.
func (c *Coordinator) waitsFor(islands []spec.IslandResult) string {
	counts := map[spec.State]int{}
	for _, i := range islands {
		counts[i.State]++
	}
	var missing []string
	lockstep := c.task.Run.Migration.Islands // or 0
	for slot := range lockstep {
		if !c.tracker.IsAtWork(slot) {
			missing = append(missing, strconv.Itoa(slot))
		}
	}
	switch running, starting := counts[spec.Running], counts[spec.Starting]; {
	case c.over():
		return ""
	case running+starting == 0 && counts[spec.Lost] > 0:
		return fmt.Sprintf("an island to join, since none is left (%d lost)", counts[spec.Lost])
	case running+starting == 0:
		return "an island to join"
	case missing != nil:
		return fmt.Sprintf("island(s) %s, since all %d must be there in lockstep", firstFew(missing), lockstep)
	case starting > 0 && (running == 0 || lockstep > 0):
		return fmt.Sprintf("%d island(s) to start", starting)
	case c.tracker.Building():
		return "the kernels to compile"
	case c.state != spec.Running || c.clock.Sub(c.countsUntil) > silenceIfDead:
		return "the islands to report"
	}
	return ""
}
