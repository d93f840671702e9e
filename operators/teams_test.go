package operators

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestTheRosterFillsEveryGroupWithTeamsOfOneSize(t *testing.T) {
	var demes []search
	for _, size := range []int{16, 64, 32, 128, 32, 32, 20, 64, 32} {
		demes = append(demes, search{size: size})
	}
	// Six demes need 32 work-items. Four fill a group, and two move up to 64.
	want := []uint32{
		3, 128, 3, 128, 3, 128, 3, 128,
		7, 64, 7, 64, 1, 64, 1, 64,
		8, 64, 8, 64, 6, 64, 6, 64,
		5, 32, 4, 32, 2, 32, 0, 32,
	}
	if got := (shape{items: 128, smallestTeam: 32}).rosterOf(demes); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// inTeams has auto's table in local memory, and that of CMA-ES in global memory.
func inTeams(t *testing.T, method string, smallestTeam, demes int) rig {
	return newRig(t, func(s *shape) {
		s.Lanes, s.items, s.smallestTeam, s.localMemory = 1, s.size, smallestTeam, map[string]int{"auto": 48 << 10}[method]
	}, "algorithm="+method, bowl, fmt.Sprintf("population={demes: %d}", demes))
}

var methodsInTeams = map[string]string{"auto": "auto", "cmaes": "cmaes"}

func TestDemesEvolveTheSameInTeams(t *testing.T) {
	each(t, methodsInTeams, func(t *testing.T, _, method string) {
		shared, alone := inTeams(t, method, warp, 9).advance(3), inTeams(t, method, 0, 9).advance(3)
		if groups := shared.device.layout.(*resident).groups; groups >= 9 {
			t.Errorf("9 demes take %d work-groups", groups)
		}
		if !reflect.DeepEqual(shared.all(), alone.all()) || !reflect.DeepEqual(shared.device.readStates(), alone.device.readStates()) {
			t.Error("the populations differ")
		}
	})
}

// TestEveryKernelInTeams also runs under Oclgrind, so it has just one work-group.
func TestEveryKernelInTeams(t *testing.T) {
	each(t, methodsInTeams, func(t *testing.T, _, method string) {
		r := inTeams(t, method, warp, 2)
		r.searches.populationOf = func(int64, uint32) int { return 16 }
		r.device.seed(r.searches.beginAll(0), r.searches.demes)
		for _, m := range r.advance(3).all() {
			if want := r.problem.Score(m.genes).Cost; !testkit.Near(m.cost, want, 1e-9) || r.device.layout.(*resident).groups != 1 {
				t.Fatalf("%v costs %v, not %v", m.genes, m.cost, want)
			}
		}
	})
}
