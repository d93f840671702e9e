package coordinator

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const lockstep = "migration.lockstep=true"

// arrives brings an island to a meeting, ten generations after the one before, with a parcel for the other of two.
func (m *member) arrives(meeting int64) *grid.Departure {
	m.Arrival = &grid.Arrival{Meeting: meeting, Parcels: [][]byte{{byte(m.Slot)}}, To: []int{1 - m.Slot}}
	return m.reports(10*meeting, 0.5).Departure
}

func TestIslandsLeaveAMeetingOnceAllHaveCome(t *testing.T) {
	r := coordinatorIn(t, t.TempDir(), 0, lockstep)
	a, b := join(r, nil), join(r, nil)
	if d := a.arrives(1); d != nil {
		t.Errorf("the first to come gets %+v", d)
	}
	toB := b.arrives(1)
	b.arrives(2)
	if toA := a.arrives(1); !reflect.DeepEqual(toA.Parcels, [][]byte{{1}}) || !reflect.DeepEqual(toB.Parcels, [][]byte{{0}}) {
		t.Errorf("they get %+v and %+v", toA, toB)
	}
}

func TestAMissingIslandHoldsUpTheOthersAndItsSuccessorTakesThemBack(t *testing.T) {
	r := coordinatorIn(t, t.TempDir(), 0, lockstep)
	a, b := join(r, nil), join(r, nil)
	if w := testkit.Must(r.admit(grid.Hello{Name: "n"})); !w.Spare {
		t.Errorf("a third island gets %+v", w)
	}
	a.arrives(7)
	r.Exited(b.Slot, "killed")
	if got := r.current().Result.WaitsFor; got != "island(s) 1, since all 2 must be there in lockstep" {
		t.Errorf("it waits for %q", got)
	}
	join(r, nil).arrives(3)
	if d := a.arrives(7); d == nil || *d.BackTo != 3 {
		t.Errorf("the island ahead gets %+v", d)
	}
	if d := a.arrives(3); d == nil || d.BackTo != nil || r.current().Result.WaitsFor != "" {
		t.Errorf("once it is back, it gets %+v", d)
	}
}

func TestOnlyAMeetingEndsARunInLockstepAndOnlyItsReportsCount(t *testing.T) {
	r := coordinatorIn(t, t.TempDir(), 0, lockstep, "stop.target=0.6")
	a, b := join(r, nil), join(r, nil)
	if end := b.reports(99, 0.1).End; end != "" {
		t.Errorf("between meetings, the run is %s", end)
	}
	b.arrives(1)
	a.arrives(1)
	b.reports(99, 0.1)
	if result := r.current().Result; result.Stop != spec.StopTarget || result.Objective != 0.5 || result.Evaluations != 200 {
		t.Errorf("got %+v", result)
	}
}

func TestARunInLockstepKeepsItsNumberOfIslands(t *testing.T) {
	r := coordinatorIn(t, t.TempDir(), 0, lockstep, "migration.islands=3")
	if _, err := r.out.Open(t.Context(), testTask(lockstep), runfolder.Options{}); err == nil || !strings.Contains(err.Error(), "3 islands in lockstep") {
		t.Errorf("got %v", err)
	}
}

func TestADeliveryFitsInAMessage(t *testing.T) {
	sending := &grid.Arrival{Parcels: [][]byte{make([]byte, maxDeliveryBytes/2)}, To: []int{0}}
	if got := deliver(slices.Repeat([]*grid.Arrival{sending}, 3)); len(got[0]) != 2 {
		t.Errorf("it has %d parcels", len(got[0]))
	}
}
