// Package sweep is the ledger of a run file with each. It deals the runs to workers, one at a time,
// keeps their outcomes, and writes them as tables. It has no clock and does no I/O of its own.
package sweep

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// A run is taken to be the cause once so many islands have died with it, or could not make it.
const mostLosses, mostFaults = 3, 3

// Ledger knows which runs have ended, and who makes the others. Any goroutine may call it.
type Ledger struct {
	task     *task.Task
	settings string
	record   func(Outcome) error

	mu          sync.Mutex
	outcomes    []Outcome // the newest of each run, or a blank
	ended       int       // how many of those are final
	next        int       // no run from here on has been dealt
	returned    []int     // runs whose workers have gone
	dealt       map[Worker]int
	losses      map[int]int      // the islands that have died with a run
	faults      map[int][]string // the holders that could not make a run
	holders     map[string]int   // those that are at work, with their slots
	evaluations map[int]int64    // by slot
}

// New takes up a sweep after its past outcomes. Those that were interrupted or had other settings
// are shown until their runs have been made again, and so are those that faulted, once all had ended.
// record, unless it is nil, gets each new outcome first.
func New(t *task.Task, past []Outcome, record func(Outcome) error) *Ledger {
	l := &Ledger{
		task: t, settings: SettingsOf(t), record: record, outcomes: make([]Outcome, t.Sweep.Len()),
		dealt: map[Worker]int{}, losses: map[int]int{}, faults: map[int][]string{}, holders: map[string]int{}, evaluations: map[int]int64{},
	}
	for i := range l.outcomes {
		l.outcomes[i] = Outcome{Run: i, Result: Blank(t, i)}
	}
	for _, o := range past {
		l.reopen(o.Run) // An outcome that follows a fault is of a further try.
		if l.isWanted(o) {
			l.keep(o)
		}
	}
	// A sweep that a server takes up at each turn would never end if it always began with its faults.
	if l.ended == len(l.outcomes) {
		for run := range l.outcomes {
			l.reopen(run)
		}
	}
	return l
}

// reopen gives a run another try, if it has ended in a fault.
func (l *Ledger) reopen(run int) {
	if l.has(run) && l.outcomes[run].Faulted && l.isFinal(l.outcomes[run]) {
		l.outcomes[run].Settings = ""
		l.ended--
	}
}

func (l *Ledger) has(run int) bool { return 0 <= run && run < len(l.outcomes) }

func (l *Ledger) isFinal(o Outcome) bool {
	return o.Settings == l.settings && o.Result.Stop != spec.StopInterrupted
}

// isWanted reports whether an outcome is of a run that has no final one. A run that was cut short replaces only one that is too.
func (l *Ledger) isWanted(o Outcome) bool {
	if !l.has(o.Run) || o.Result == nil || l.isFinal(l.outcomes[o.Run]) {
		return false
	}
	kept := l.outcomes[o.Run].Result
	return o.Result.Stop != spec.StopInterrupted || !kept.Feasible || kept.Stop == spec.StopInterrupted && o.Result.Evaluations > kept.Evaluations
}

func (l *Ledger) keep(o Outcome) {
	l.outcomes[o.Run] = o
	if l.isFinal(o) {
		l.ended++
	}
	for _, island := range o.Result.Islands {
		l.evaluations[island.Slot] += island.Evaluations
	}
}

func (l *Ledger) add(o Outcome) error {
	if !l.isWanted(o) {
		return nil
	}
	if l.record != nil {
		if err := l.record(o); err != nil {
			return err
		}
	}
	l.keep(o)
	return nil
}

// Exchange answers a worker. An error says that its outcome could not be recorded.
func (l *Ledger) Exchange(r Request) (Response, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holders[r.Holder] = r.Island
	isPutOff := r.Outcome != nil && r.Outcome.Faulted && l.putOff(r.Outcome.Run, r.Holder)
	if r.Outcome != nil && r.Outcome.Settings == l.settings && !isPutOff {
		if err := l.add(*r.Outcome); err != nil {
			return Response{}, err
		}
	}
	run, holds := l.dealt[r.Worker]
	isAnswered := isPutOff && r.Outcome.Run == run || l.isFinal(l.outcomes[run])
	switch {
	case holds && !r.Leaving && !isAnswered:
		return Response{Run: &run}, nil // The last response was lost.
	case holds:
		l.takeBack(r.Worker)
	}
	if r.Leaving {
		return Response{}, nil
	}
	run, found := l.pick(r.Worker)
	if !found {
		return Response{Wait: l.ended < len(l.outcomes)}, nil
	}
	l.dealt[r.Worker] = run
	return Response{Run: &run}, nil
}

// putOff notes that an island could not make a run, and reports whether another is to try.
// So an island that lacks a file, or whose device is faulty, does not fail every run that it is dealt.
func (l *Ledger) putOff(run int, holder string) bool {
	if !slices.Contains(l.faults[run], holder) {
		l.faults[run] = append(l.faults[run], holder)
	}
	return len(l.faults[run]) < mostFaults && l.hasUntried(run)
}

// hasUntried reports whether some island at work has not faulted on a run.
func (l *Ledger) hasUntried(run int) bool {
	for holder := range l.holders {
		if !slices.Contains(l.faults[run], holder) {
			return true
		}
	}
	return false
}

func (l *Ledger) takeBack(w Worker) {
	if run := l.dealt[w]; !l.isFinal(l.outcomes[run]) {
		l.returned = append(l.returned, run)
	}
	delete(l.dealt, w)
}

func (l *Ledger) pick(w Worker) (run int, found bool) {
	for {
		at := slices.IndexFunc(l.returned, func(run int) bool { return l.suits(run, w.Holder) })
		if at < 0 {
			break
		}
		run = l.returned[at]
		l.returned = slices.Delete(l.returned, at, at+1)
		if !l.isFinal(l.outcomes[run]) { // An island that was taken for lost may have ended it.
			return run, true
		}
	}
	for l.next < len(l.outcomes) {
		run, l.next = l.next, l.next+1
		if !l.isFinal(l.outcomes[run]) {
			return run, true
		}
	}
	return 0, false
}

// suits reports whether an island may have a run that was returned. None gets two that have
// been on an island that died, so a run which kills its islands takes no other with it twice.
func (l *Ledger) suits(run int, holder string) bool {
	isForAnother := slices.Contains(l.faults[run], holder) && l.hasUntried(run)
	return !isForAnother && (l.losses[run] == 0 || !l.hasSuspect(holder))
}

func (l *Ledger) hasSuspect(holder string) bool {
	for w, run := range l.dealt {
		if w.Holder == holder && l.losses[run] > 0 {
			return true
		}
	}
	return false
}

// Abandon takes back the runs of the islands that have gone. An island that goes in good order has given them back itself.
func (l *Ledger) Abandon(hasGone func(slot int, holder string) bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.holders, func(holder string, slot int) bool { return hasGone(slot, holder) })
	for w, run := range l.dealt {
		if !hasGone(w.Island, w.Holder) {
			continue
		}
		l.losses[run]++
		if l.losses[run] >= mostLosses {
			failed := Outcome{Run: run, Settings: l.settings, Result: Blank(l.task, run), Faulted: true}
			Fail(failed.Result, fmt.Errorf("%d islands died or were lost while they made this run; see their logs", mostLosses))
			if err := l.add(failed); err != nil {
				return err
			}
		}
		l.takeBack(w)
	}
	return nil
}

// Recall takes back all the runs that are under way.
func (l *Ledger) Recall() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for w := range l.dealt {
		l.takeBack(w)
	}
}

// Progress is how many of the runs have ended.
func (l *Ledger) Progress() (ended, total int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ended, len(l.outcomes)
}

// UnderWay counts the runs that workers are making.
func (l *Ledger) UnderWay() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.dealt)
}

// Evaluations counts each slot's, in all the outcomes that were ever kept.
func (l *Ledger) Evaluations() map[int]int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.evaluations)
}

// Results has that of each run, in order. They do not change afterwards.
func (l *Ledger) Results() []*spec.Result {
	l.mu.Lock()
	defer l.mu.Unlock()
	results := make([]*spec.Result, len(l.outcomes))
	for i, o := range l.outcomes {
		results[i] = o.Result
	}
	for _, run := range l.dealt {
		if results[run].State == spec.Waiting {
			results[run] = new(*results[run])
			results[run].State = spec.Running
		}
	}
	return results
}

// Outdated counts the runs whose results are from before the settings changed.
func (l *Ledger) Outdated() (count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, o := range l.outcomes {
		if o.Settings != "" && o.Settings != l.settings {
			count++
		}
	}
	return count
}

// Sketches has that of each of the first runs, or nil where one has none.
func (l *Ledger) Sketches() (sketches []*Sketch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, o := range l.outcomes[:min(MostSketches, len(l.outcomes))] {
		sketches = append(sketches, o.Sketch)
	}
	return sketches
}
