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
	testkit.Check(t, f.StartJournal(p, nil, map[int]stored.Calls{1: {Count: 70}}))
	var warnings []string
	open := func() (*Journal, []trials.Trial) {
		j, past, err := f.OpenJournal(p, func(text string) { warnings = append(warnings, text) })
		testkit.Check(t, err)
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
	j, past := open()
	if len(past) != 4 || past[0].Reply.Cost != 0.1 || past[1].State != trials.Withdrawn || !math.IsInf(past[2].Reply.Cost, -1) || past[3].State != trials.UnderWay {
		t.Errorf("got %+v", past)
	}
	if j.Unrecorded[1].Count != 70 || len(warnings) != 2 || !strings.HasPrefix(warnings[1], "1 line(s)") {
		t.Errorf("it has %v, and warned %q", j.Unrecorded, warnings)
	}
}

func TestAUsersOwnTrialsAreNotOverwritten(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, "variables: {x: [0, 9]}\nminimize: {command: [program]}", nil))
	f := testkit.Must(Lock(t.TempDir(), ""))
	defer f.Unlock()
	testkit.Check(t, os.WriteFile(f.file(trialsFile), []byte("mine"), 0o600))
	if _, err := f.Open(t.Context(), p, Options{}); err == nil || f.StartJournal(p, nil, nil) == nil {
		t.Error("it would write over them")
	}
}
