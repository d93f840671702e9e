package problem

import "github.com/skerry-ea/skerry/internal/core"

// Reconsider checks a stored best, which may be nil, against the constraints.
// Two runs of one problem can differ in an equality's tolerance, if only one
// states it. If the best's violation is now larger than was stored, it is returned
// with the new one, and everything that was stored beside it is outdated. One that lacks its outputs cannot be checked.
func (p *Problem) Reconsider(best *core.Individual) (_ *core.Individual, outdated bool) {
	if best == nil || len(p.constraints) == 0 || len(best.Outputs) < len(p.Outputs) {
		return best, false
	}
	now := *best
	now.Violation = p.Reassess(*best).Violation
	if !best.GainsBy(0, now.Fitness) {
		return best, false
	}
	return &now, true
}
