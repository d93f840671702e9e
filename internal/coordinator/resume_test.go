package coordinator

import (
	"errors"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestWorkWhoseCheckpointIsGoneStillCounts(t *testing.T) {
	path := t.TempDir()
	r := coordinatorIn(t, path, 0, "stop.evaluations=10000")
	m := join(r, nil)
	m.Report.Saved = 600
	m.reports(700, 0.25)
	testkit.Check(t, r.commit())

	r = coordinatorIn(t, path, 0, "stop.evaluations=10000")
	m = join(r, new(0))
	if stale := r.tracker.Allowance(0); stale != 0 {
		t.Errorf("before it has said where it starts from, the island may make %d evaluations", stale)
	}
	m.reports(0, 0.5)
	for generation := int64(1); generation <= 100; generation++ {
		m.reports(generation, 0.5)
	}
	testkit.Check(t, r.commit())
	got := coordinatorIn(t, path, 0, "stop.evaluations=10000").current().Result
	if got.Evaluations != 8000 || got.Islands[0].Evaluations != 8000 || got.Objective != 0.25 || !strings.Contains(strings.Join(got.Notes, ""), "checkpoints") {
		t.Errorf("%+v", got)
	}
	allowance := int64(1000)
	for range 100 {
		allowance = m.reports(allowance/10, 0.5).Allowance
	}
	if allowance != 3000 {
		t.Errorf("with 7000 of 10000 evaluations lost, the island may make %d", allowance)
	}
}

func TestABestThatUsedUpAStatedToleranceIsNotKeptAsFeasible(t *testing.T) {
	path := t.TempDir()
	r := coordinatorIn(t, path, 0, "subject_to=[x == 5e-7]", "tolerance=1e-6", "stop.generations=1")
	join(r, nil).reports(1, 0)
	r.review(func(string) bool { return true }, true)
	testkit.Check(t, r.commit())
	if before := r.current().Result; !before.Feasible || before.Stop == "" {
		t.Fatalf("%+v", before)
	}
	if after := coordinatorIn(t, path, 0, "subject_to=[x == 5e-7]", "stop.generations=1").current().Result; after.Feasible {
		t.Errorf("%+v", after)
	}
}

func TestRetractedCostsAreNotGivenAndCostNoEarlierResult(t *testing.T) {
	for _, hadResult := range []bool{false, true} {
		path, earlier := t.TempDir(), spec.Result{}
		if hadResult {
			r := coordinatorIn(t, path, 0)
			join(r, nil).reports(1, 0.75)
			r.Stop()
			result, failure, unsaved := r.Deliver(noReport)
			testkit.Check(t, errors.Join(failure, unsaved))
			earlier = result
		}
		r := coordinatorIn(t, path, 0)
		other, faulty := join(r, nil), join(r, nil)
		other.reports(2, 0.25)
		if hadResult { // The fault may show only in an island's last report.
			r.Stop()
		}
		faulty.Serial, faulty.State, faulty.Error, faulty.BadInput, faulty.Report.Retracted = 1, spec.Failed, "out of step", true, true
		testkit.Must(r.hear(faulty.Status, true))
		warned := false
		r.warn = func(string) { warned = true }
		got, failure, _ := r.Deliver(noReport)
		if failure == nil || warned != hadResult || got.State != spec.Failed || got.Variables != nil || got.Islands[other.Slot].Objective != nil || !r.stored.Retracted {
			t.Errorf("%+v, %v", got, failure)
		}
		if saved := testkit.Must(runfolder.ReadResult(path)); saved.Feasible != hadResult || hadResult && (saved.Objective != earlier.Objective || saved.Evaluations != earlier.Evaluations) {
			t.Errorf("the folder has %+v", saved)
		}
	}
}
