package serve

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/spec"
)

// board plays a schedule whose turns last 10 s, on a clock of its own.
type board struct {
	*testing.T
	schedule
	now time.Time
}

func newBoard(t *testing.T, islands int) *board {
	b := &board{T: t, now: time.Unix(1e9, 0)}
	b.turnLength, b.promoted = 10*time.Second, b.now
	for range islands {
		b.join()
	}
	return b
}

func (b *board) join() { b.members = append(b.members, &member{name: fmt.Sprint(len(b.members))}) }

func (b *board) submit(ticket grid.Ticket) *job {
	j := &job{Ticket: ticket}
	b.queue(j, b.now)
	return j
}

// pass lets seconds go by. A turn yields within one, unless it is a program's.
func (b *board) pass(seconds int) {
	for range seconds {
		b.now = b.now.Add(time.Second)
		b.next(b.now)
		for _, t := range b.running {
			t.starting = false
			if t.yielding && !t.job.Program {
				b.end(t)
				b.queue(t.job, b.now)
			}
		}
		b.next(b.now)
	}
}

// has checks which runs have how many islands.
func (b *board) has(want string) {
	b.Helper()
	var got []string
	for _, t := range b.running {
		got = append(got, fmt.Sprint(t.job.Name, ":", len(t.members)))
	}
	slices.Sort(got)
	if strings.Join(got, " ") != want {
		b.Fatalf("the turns are %v, want %s", got, want)
	}
}

func TestANewRunGetsItsShareAndGivesItBack(t *testing.T) {
	b := newBoard(t, 4)
	b.submit(grid.Ticket{Name: "long"})
	b.pass(3)
	b.has("long:4")
	short := b.submit(grid.Ticket{Name: "short"})
	b.pass(1)
	b.has("long:2 short:2")
	b.end(short.turn)
	b.pass(10)
	b.has("long:4")
}

func TestRunsTakeTurnsOnOneIsland(t *testing.T) {
	b := newBoard(t, 1)
	for _, name := range []string{"a", "b", "c"} {
		b.submit(grid.Ticket{Name: name})
	}
	for _, want := range []string{"a:1", "b:1", "c:1", "a:1"} {
		b.pass(10)
		b.has(want)
	}
}

func TestPriorityGoesFirstButStarvesNobody(t *testing.T) {
	b := newBoard(t, 1)
	b.submit(grid.Ticket{Name: "low"})
	b.pass(1)
	b.submit(grid.Ticket{Name: "high", Priority: 5})
	b.submit(grid.Ticket{Name: "high", Priority: 5})
	for range 60 {
		b.pass(1)
		b.has("high:1")
	}
	for range 10 {
		b.pass(1)
		b.has("low:1")
	}
	b.pass(1)
	b.has("high:1")
}

func TestALongWaitCutsNoTurnShort(t *testing.T) {
	b := newBoard(t, 1)
	b.submit(grid.Ticket{Name: "slow"}).fruitless = 3
	b.submit(grid.Ticket{Name: "other"})
	for range 80 {
		b.pass(1)
		b.has("slow:1")
	}
	b.pass(1)
	b.has("other:1")
}

func TestTurnsThatKeepNothingDoubleUpToALimit(t *testing.T) {
	b := newBoard(t, 1)
	s, j := &service{schedule: b.schedule}, &job{}
	turnAfter := func(checkpoint int64) time.Duration {
		last := s.schedule.begin(j, nil, b.now) // By the real clock it is long over.
		s.judge(last, &spec.Result{Islands: []spec.IslandResult{{Checkpoint: checkpoint}}}, errSuspended, false)
		return s.schedule.begin(j, nil, b.now).length
	}
	for _, seconds := range []time.Duration{20, 40, 80, 160, 160, 160} {
		if got := turnAfter(0); got != seconds*time.Second {
			t.Fatalf("a turn lasts %v, want %d s", got, seconds)
		}
	}
	if got := turnAfter(1); got != b.turnLength {
		t.Errorf("after a checkpoint, a turn lasts %v", got)
	}
}

func TestARunOfFixedSizeGetsAllOrNone(t *testing.T) {
	b := newBoard(t, 2)
	b.submit(grid.Ticket{Name: "three", Islands: 3})
	b.submit(grid.Ticket{Name: "a", Islands: 1})
	b.pass(1)
	b.has("a:1")
	b.join()
	b.submit(grid.Ticket{Name: "later"})
	b.pass(1)
	b.has("a:1")
	b.pass(9)
	b.has("three:3")
}

func TestOnlyAnotherProgramWaitsForAProgramsCalls(t *testing.T) {
	b := newBoard(t, 1)
	first := b.submit(grid.Ticket{Name: "first", Program: true})
	b.pass(1)
	b.has("")
	b.members[0].allowCommand = true
	b.submit(grid.Ticket{Name: "second", Program: true})
	b.pass(20)
	b.has("first:1")
	formula := b.submit(grid.Ticket{Name: "formula"})
	b.end(first.turn)
	b.pass(1)
	b.has("second:1")
	b.pass(10)
	b.has("formula:1 second:1")
	if formula.turn.yielding {
		t.Error("the formula has lost its island")
	}
}

func TestSingleRunsAreCutShortOnlyForAnotherThatWaitsAndThenGetLonger(t *testing.T) {
	b := newBoard(t, 1)
	each := b.submit(grid.Ticket{Name: "each", Each: true})
	b.pass(1)
	drained := func(turns time.Duration) bool {
		each.turn.draining = b.now
		return b.cutsShort(each.turn, 0, b.now.Add(turns*b.turnLength))
	}
	b.submit(grid.Ticket{Name: "formula"})
	b.submit(grid.Ticket{Name: "program that no island starts", Program: true})
	if drained(1000) {
		t.Error("it is cut short though it holds nothing up")
	}
	b.submit(grid.Ticket{Name: "another", Each: true})
	if got := []bool{drained(59), drained(60), drained(119), drained(120)}; !slices.Equal(got, []bool{false, true, false, true}) {
		t.Errorf("after 59, 60, 119 and 120 turns, it is cut short: %v", got)
	}
}

func TestARunFailsWhenItHasFailedOnEveryIsland(t *testing.T) {
	b := newBoard(t, 2)
	j := b.submit(grid.Ticket{Name: "bad"})
	j.blame("0", maxDeathsOnAnIsland, errors.New("no memory"))
	b.pass(1)
	b.has("bad:1")
	b.end(j.turn)
	b.queue(j, b.now)
	j.blame("1", maxDeathsOnAnIsland, errors.New("no memory"))
	b.pass(1)
	b.has("bad:0")
	if j.failure == nil {
		t.Error("it has no failure to end with")
	}
}

func TestARunGoesOnWhileAnyIslandHasNotDeclinedIt(t *testing.T) {
	b := newBoard(t, 30)
	j := b.submit(grid.Ticket{Name: "choosy"})
	for _, m := range b.members[1:] {
		j.keepOff(m.name, errors.New("no such program"))
	}
	b.pass(1)
	b.has("choosy:1")
}

func TestASearchOnTheHostGetsLongerTurnsUntilItReachesACheckpoint(t *testing.T) {
	s := &service{schedule: newBoard(t, 1).schedule}
	j, result := &job{}, spec.Result{State: spec.Running, Islands: []spec.IslandResult{{State: spec.Running}}}
	wholeTurn := func() time.Duration {
		turn := s.schedule.begin(j, s.schedule.members, time.Now().Add(-time.Hour))
		result.Evaluations += 1000
		s.judge(turn, &result, errSuspended, false)
		s.schedule.end(turn)
		return turn.length / time.Second
	}
	lengths := []time.Duration{wholeTurn(), wholeTurn()}
	if !j.isStarting(result) {
		t.Error("it would give way as if it lost nothing")
	}
	result.Islands[0].Generations, result.Islands[0].Checkpoint = 5, 5
	if lengths = append(lengths, wholeTurn(), wholeTurn()); !slices.Equal(lengths, []time.Duration{10, 20, 40, 10}) || j.isStarting(result) {
		t.Errorf("its turns last %d s, and it is starting: %t", lengths, j.isStarting(result))
	}
}

func TestARunThatCrashesItsTurnIsNotTriedAgain(t *testing.T) {
	s := &service{schedule: newBoard(t, 1).schedule}
	crash := core.Catch(func() error { panic("a bad run") })
	hasEnded := s.judge(s.schedule.begin(&job{}, s.schedule.members, time.Now()), nil, crash, false)
	if end := endOf(nil, crash); !hasEnded || end.State != string(spec.Failed) || !strings.Contains(end.Error, "a bad run") {
		t.Errorf("ended: %v, as %+v", hasEnded, end)
	}
}
