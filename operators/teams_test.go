package operators

import (
	"reflect"
	"slices"
	"testing"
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

func TestEveryKernelEvolvesTheSameInTeams(t *testing.T) {
	each(t, map[string]int{"auto": 48 << 10, "cmaes": 0}, func(t *testing.T, method string, localMemory int) {
		evolve := func(smallestTeam int) rig {
			return newRig(t, func(s *shape) {
				s.Lanes, s.items, s.smallestTeam, s.localMemory = 1, s.size, smallestTeam, localMemory
			}, "algorithm="+method, bowl, "population={demes: 9}").advance(3)
		}
		shared, alone := evolve(warp), evolve(0)
		if groups := shared.device.layout.(*resident).groups; groups >= 9 {
			t.Errorf("9 demes take %d work-groups", groups)
		}
		if !reflect.DeepEqual(shared.all(), alone.all()) || !reflect.DeepEqual(shared.device.readStates(), alone.device.readStates()) {
			t.Error("the populations differ")
		}
	})
}
