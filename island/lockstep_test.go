package island

import (
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// meetings gives an island one migrant at each meeting, and stops it at the last.
type meetings struct {
	last     int64
	arrivals []Arrival
}

func (m *meetings) Meet(a Arrival) (Departure, error) {
	m.arrivals = append(m.arrivals, a)
	return Departure{Stop: a.Meeting == m.last, Sent: int64(len(a.Travellers.Migrants)), Travellers: core.Travellers{Migrants: [][]float64{{0.5}}}}, nil
}

func (*meetings) Proceed(core.Report) bool { return true }

func meetUpTo(t *testing.T, i *Island, last int64) []Arrival {
	m := &meetings{last: last}
	testkit.Check(t, i.RunInLockstep(m))
	return m.arrivals
}

func TestLegsEndAtFixedGenerations(t *testing.T) {
	for override, want := range map[string]struct{ generations, sending []int64 }{
		"seed=1":                   {[]int64{0, 32, 64, 96}, []int64{32, 64, 96}},
		"migration.generations=40": {[]int64{0, 32, 40, 64}, []int64{40}},
		"stop.generations=50":      {[]int64{0, 32, 50, 50}, []int64{32}},
		"stop.evaluations=900":     {[]int64{0, 32, 45, 45}, []int64{32}}, // Each of two islands gets half.
		"stop.target=0.06":         {[]int64{0, 16, 24, 32}, []int64{32}},
	} {
		var generations, sending []int64
		for _, a := range meetUpTo(t, newFakes(0).island(t, "migration.lockstep=true", override), 3) {
			generations = append(generations, a.Report.Generation)
			if a.Travellers.Migrants != nil {
				sending = append(sending, a.Report.Generation)
			}
		}
		if !reflect.DeepEqual(generations, want.generations) || !reflect.DeepEqual(sending, want.sending) {
			t.Errorf("with %s it meets at %v, and sends at %v", override, generations, sending)
		}
	}
}

func TestASuccessorArrivesAsItsPredecessorWouldHave(t *testing.T) {
	island := func() *Island { return newFakes(1).island(t, "migration.lockstep=true") }
	want := meetUpTo(t, island(), 5)
	killed, successor := island(), island()
	meetUpTo(t, killed, 2)
	testkit.Check(t, successor.Restore(killed.saved()))
	if got := meetUpTo(t, successor, 5); !reflect.DeepEqual(got, want[2:]) || got[3].Report.Received != 5 {
		t.Errorf("got %+v\nwant %+v", got, want[2:])
	}
}

func TestOptimizeRefusesLockstep(t *testing.T) {
	if _, err := optimize(t.Context(), newFakes(0).config("migration.lockstep=true"), nil); err == nil || !strings.Contains(err.Error(), "needs a coordinator") {
		t.Errorf("got %v", err)
	}
}
