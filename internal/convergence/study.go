package convergence

import (
	"cmp"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/study"
	"github.com/skerry-ea/skerry/spec"
)

// A run that has a study takes its finds, its counts of calls and its budget from there.
// The islands' reports then only say how their engines fare.

// Attach gives the run its study.
func (t *Tracker) Attach(s *study.Study) {
	t.study, t.summary.Revision = s, -1
	t.Follow()
}

// Follow catches up with the study or the ledger, if there is one.
func (t *Tracker) Follow() {
	if t.ledger != nil {
		t.followLedger()
	}
	if t.study == nil {
		return
	}
	before, now := t.summary, t.study.Summary()
	t.summary = now
	if now.Revision == before.Revision {
		return
	}
	for slot, tally := range now.Islands {
		i := t.island(slot)
		i.Evaluations, i.forfeited, i.earlier = tally.Calls, 0, 0
		i.Failures, i.Failure = tally.Failures, cmp.Or(now.Failure, i.Failure)
		if t.task.Run.Noisy || tally.Best != nil && tally.Best.Better(i.Fitness()) {
			i.Best = tally.Best
		}
	}
	frontChanged := !now.Finds.SameUndominated(before.Finds)
	if now.Finds.Best == before.Finds.Best && !frontChanged && before.Revision >= 0 {
		return
	}
	best := t.Best()
	t.archive = t.task.NewArchive()
	t.archive.Merge(now.Finds)
	if !t.concluded {
		t.answer = nil
	}
	if frontChanged {
		t.gainedAt = t.elapsed
	}
	if t.Best() != best {
		t.noteBest()
	}
}

// asStudied returns a report with the study's word in place of the island's.
func (i *island) asStudied(r core.Report) core.Report {
	r.Finds, r.Evaluations, r.Failures, r.Failure = core.Finds{Best: i.Best}, i.Evaluations, i.Failures, i.Failure
	return r
}

// studyVerdict passes a verdict on the engines to the study, which may have last calls to make.
// It closes the search in time for those calls to end within stop.time.
func (t *Tracker) studyVerdict(ofEngines spec.StopReason) spec.StopReason {
	switch stop := t.task.Run.Stop; {
	case ofEngines != "":
		t.study.Close(ofEngines)
	case stop.Time > 0 && t.elapsed+min(stop.Time/4, t.study.TimeToStop()) >= stop.Time:
		t.study.Close(spec.StopTime)
	case t.hasStalled():
		t.study.Close(spec.StopStall)
	}
	return t.study.Stop()
}
