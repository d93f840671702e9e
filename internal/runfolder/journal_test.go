package runfolder

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

func TestAJournalOutlivesTornAndDamagedLines(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, "variables: {x: [0, 9]}\nminimize: {command: [program]}", nil))
	f := testkit.Must(Lock(t.TempDir(), ""))
	defer f.Unlock()
	testkit.Check(t, f.prepareState())
	state := &State{State: stored.State{Tracker: stored.Tracker{Islands: map[int]stored.Slot{1: {Forfeited: 70}}}}}
	open := func() (*Journal, Past) {
		past := testkit.Must(f.readPast(p, state))
		j := testkit.Must(f.OpenJournal(p, past))
		t.Cleanup(func() { testkit.Check(t, j.Close()) })
		return j, past
	}
	trial := func(number int64, state trials.State, cost float64) trials.Trial {
		return trials.Trial{Number: number, Values: []float64{float64(number)}, State: state, Reply: spec.Evaluation{Cost: cost}}
	}

	j, _ := open()
	testkit.Check(t, j.Record([]trials.Trial{trial(1, trials.UnderWay, 0), trial(2, trials.UnderWay, 0), trial(3, trials.UnderWay, 0)}))
	testkit.Check(t, j.Record([]trials.Trial{trial(3, trials.Answered, math.Inf(-1)), trial(1, trials.Answered, 0.1)}))
	text := string(testkit.Must(os.ReadFile(f.file(journalFile))))
	testkit.Check(t, os.WriteFile(f.file(journalFile), []byte(strings.Replace(text, `{"number":2`, "\x00\x00", 1)+`{"number":4,"sta`), 0o600))

	j, _ = open()
	testkit.Check(t, j.Record([]trials.Trial{trial(4, trials.UnderWay, 0)}))
	_, past := open()
	all := past.Trials
	if len(all) != 4 || all[0].Reply.Cost != 0.1 || all[1].State != trials.Withdrawn || !math.IsInf(all[2].Reply.Cost, -1) || all[3].State != trials.UnderWay {
		t.Errorf("got %+v", all)
	}
	if past.calls() != 73 || len(past.Notes) != 1 || !strings.HasPrefix(past.Notes[0], "1 line(s)") {
		t.Errorf("it counts %d calls, and notes %q", past.calls(), past.Notes)
	}
}

func TestAUsersOwnTrialsAreNotOverwritten(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, "variables: {x: [0, 9]}\nminimize: {command: [program]}", nil))
	f := testkit.Must(Lock(t.TempDir(), ""))
	defer f.Unlock()
	testkit.Check(t, os.WriteFile(f.file(trials.File), []byte("mine"), 0o600))
	_, asNew := f.Open(t.Context(), p, Options{})
	if _, asResumed := f.readPast(p, &State{}); asNew == nil || asResumed == nil {
		t.Error("it would write over them")
	}
}
