package operators

import (
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
)

// Where a GPU's demes differ in size, several small ones share a work-group. See evolve, in kernels/resident.cl.

func (p *population) newRoster() *clgpu.Buffer[uint32] {
	return clgpu.NewBuffer[uint32](p.queue, int(core.Bit(p.hasTeams()))*2*p.demes*p.items/max(1, p.smallestTeam))
}

func (r *resident) resize() {
	r.groups = r.demes
	if r.hasTeams() {
		roster := r.rosterOf(r.searches)
		r.roster.Send(0, roster)
		r.groups = len(roster) / 2 * r.smallestTeam / r.items
	}
}

// rosterOf gives each deme a team that is no larger than it needs, so that few work-items are idle.
// A work-group's teams are all of one size, and demes that do not fill a group move up to the next size.
// The roster has a deme and its team's size for each smallestTeam work-items, the largest first.
func (s shape) rosterOf(demes []search) []uint32 {
	roster, waiting := make([]uint32, 0, 2*len(demes)*s.items/s.smallestTeam), make([]int, 0, len(demes))
	for team := s.smallestTeam; team <= s.items; team *= 2 {
		for d := range demes {
			if max(s.smallestTeam, core.PowerOfTwoAbove(demes[d].size)) == team {
				waiting = append(waiting, d)
			}
		}
		placed := len(waiting) - len(waiting)%(s.items/team)
		for _, d := range waiting[:placed] {
			for range team / s.smallestTeam {
				roster = append(roster, uint32(team), uint32(d))
			}
		}
		waiting = slices.Delete(waiting, 0, placed)
	}
	slices.Reverse(roster) // This also puts each deme before its team's size.
	return roster
}
