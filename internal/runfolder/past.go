package runfolder

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
)

// Past is what a run has tried.
type Past struct {
	Trials     []trials.Trial
	Unrecorded map[int]stored.Calls // each slot's calls from before there was a journal
	Notes      []string

	recorded int   // how many of the trials the journal has
	length   int64 // of its whole lines; 0 if there is no journal
}

// calls counts those that the budget has paid for.
func (p *Past) calls() (count int64) {
	for _, calls := range p.Unrecorded {
		count += calls.Count
	}
	for _, t := range p.Trials {
		if t.Island != trials.Earlier && t.State != trials.Withdrawn {
			count++
		}
	}
	return count
}

// checkRoomToRepeat refuses to make a run noisy once its budget is spent, since it would then have no estimate.
func (p *Past) checkRoomToRepeat(budget int64) error {
	isEstimate := func(t trials.Trial) bool { return t.Purpose == trials.Estimate }
	if calls := p.calls(); budget > 0 && calls >= budget && !slices.ContainsFunc(p.Trials, isEstimate) {
		return cli.Refuse("the run has spent its budget, and noisy needs calls to repeat the best point; raise stop.evaluations, to %d or more", calls+max(4, calls/10))
	}
	return nil
}

// readPast reads the run's journal. A run with none has the trials of start_from, and the counts of its state.
func (f *Folder) readPast(t *task.Task, s *State) (past Past, err error) {
	file, err := os.Open(f.file(journalFile))
	switch {
	case err == nil:
		defer file.Close()
		return f.readJournal(t, bufio.NewReader(file))
	case !errors.Is(err, fs.ErrNotExist):
		return past, err
	case Exists(f.file(trials.File)):
		return past, cli.Refuse("%s holds a %s without its %s, and this run would overwrite it; move it, or give another --out", f.Path, trials.File, journalFile)
	}
	past.Unrecorded = map[int]stored.Calls{}
	for slot, i := range s.Tracker.Islands {
		if count := i.Evaluations + i.Forfeited + i.Earlier; count > 0 {
			past.Unrecorded[slot] = stored.Calls{Count: count, Failures: i.Failures}
		}
	}
	past.Trials, past.Notes, err = t.EarlierTrials()
	return past, err
}

func (f *Folder) readJournal(t *task.Task, lines *bufio.Reader) (past Past, err error) {
	var head stored.JournalHead
	line, _ := lines.ReadBytes('\n') // A line that is cut short is no head.
	switch path, err := f.file(journalFile), json.Unmarshal(line, &head); {
	case err == nil && head.Format > stored.JournalFormat:
		return past, cli.Refuse("%s has format %d, and this Skerry reads format %d", path, head.Format, stored.JournalFormat)
	case err != nil || head.Digest != t.Digest:
		return past, cli.Refuse("%s is damaged, or is of another problem; give another --out, with start_from: %s", path, f.file(trials.File))
	}
	past.Unrecorded, past.Notes, past.length = head.Unrecorded, head.Notes, int64(len(line))
	damaged := 0
	length, err := readLines(lines, func(line []byte) {
		trial, ok := parseTrial(t, line)
		if !ok || trial.Number > int64(len(past.Trials))+mostMissing {
			damaged++
			return
		}
		for int64(len(past.Trials)) < trial.Number { // Nothing is known of one whose lines are all damaged.
			past.Trials = append(past.Trials, trials.Trial{Values: trial.Values, Purpose: trials.Search, Island: trial.Island, State: trials.Withdrawn})
		}
		past.Trials[trial.Number-1] = trial
	})
	if err != nil {
		return past, err
	}
	past.length += length
	if damaged > 0 {
		past.Notes = append(past.Notes, fmt.Sprintf("%d line(s) of %s are damaged, so some points may have been tried again", damaged, journalFile))
	}
	past.recorded = len(past.Trials)
	return past, nil
}

// mostMissing is the longest gap in the numbers of trials that damage is taken to explain.
const mostMissing = 10_000

func parseTrial(t *task.Task, line []byte) (trial trials.Trial, ok bool) {
	var saved stored.Trial
	if json.Unmarshal(line, &saved) != nil {
		return trial, false
	}
	trial = trials.Load(saved)
	_, err := t.Problem.Encode(trial.Values)
	isWhole := trial.State != trials.Answered || len(trial.Reply.Outputs) == len(t.Run.Simulate.Outputs)
	return trial, err == nil && isWhole && trial.Number > 0 && (trial.State == trials.UnderWay || trial.State.HasEnded())
}
