package runfolder

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
)

// The journal is what a run goes by. The table has the same trials for people to read, and they may do with it as they like.
const journalFile, trialsFile = "trials.jsonl", "trials.csv"

// Journal is the trials of a run, on disk.
type Journal struct {
	Unrecorded map[int]stored.Calls // each slot's calls from before there was a journal

	folder *Folder
	task   *task.Task

	mu       sync.Mutex
	file     *os.File // nil once it is closed
	unsynced bool
	table    *os.File
	rows     *trials.Writer
}

// HasJournal reports whether the run has begun one.
func (f *Folder) HasJournal() bool { return Exists(f.file(journalFile)) }

// StartJournal begins one with the trials of earlier runs, and the counts of this run's own calls so far.
func (f *Folder) StartJournal(t *task.Task, earlier []trials.Trial, unrecorded map[int]stored.Calls) error {
	if Exists(f.file(trialsFile)) {
		return cli.Refuse("%s holds a %s without its %s, and this run would overwrite it; move it, or give another --out", f.Path, trialsFile, journalFile)
	}
	return f.stream(journalFile, 0o666, func(to io.Writer) error {
		head := stored.JournalHead{Format: stored.JournalFormat, Digest: t.Digest, Unrecorded: unrecorded}
		return cmp.Or(json.NewEncoder(to).Encode(head), writeLines(to, earlier))
	})
}

func writeLines(to io.Writer, changed []trials.Trial) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, t := range changed {
		if err := encoder.Encode(t.Stored()); err != nil {
			return err
		}
	}
	_, err := to.Write(lines.Bytes())
	return err
}

// OpenJournal reads the run's journal, to add to it. It warns of lines that are damaged.
func (f *Folder) OpenJournal(t *task.Task, warn func(string)) (_ *Journal, past []trials.Trial, err error) {
	j := &Journal{folder: f, task: t}
	if j.file, err = os.OpenFile(f.file(journalFile), os.O_RDWR|os.O_APPEND, 0); err != nil {
		return nil, nil, err
	}
	if past, err = j.read(warn); err != nil {
		return nil, nil, errors.Join(err, j.file.Close())
	}
	return j, past, nil
}

func (j *Journal) read(warn func(string)) (past []trials.Trial, err error) {
	lines, path := bufio.NewReader(j.file), j.file.Name()
	var head stored.JournalHead
	line, _ := lines.ReadBytes('\n') // A line that is cut short is no head.
	switch err := json.Unmarshal(line, &head); {
	case err == nil && head.Format > stored.JournalFormat:
		return nil, cli.Refuse("%s has format %d, and this Skerry reads format %d", path, head.Format, stored.JournalFormat)
	case err != nil || head.Digest != j.task.Digest:
		return nil, cli.Refuse("%s is damaged, or is of another problem; give another --out, with start_from: %s", path, j.folder.file(trialsFile))
	}
	j.Unrecorded = head.Unrecorded
	whole, damaged := int64(len(line)), 0
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		whole += int64(len(line))
		t, ok := j.parse(line)
		if !ok || t.Number > int64(len(past)+damaged+1) {
			damaged++
			continue
		}
		for int64(len(past)) < t.Number { // Only the number is known of one whose lines are all damaged.
			past = append(past, trials.Trial{Number: int64(len(past) + 1), Values: t.Values, Purpose: trials.Search, Island: t.Island, State: trials.Withdrawn})
		}
		past[t.Number-1] = t
	}
	if damaged > 0 {
		warn(fmt.Sprintf("%d line(s) of %s are damaged, so some points may be tried again", damaged, path))
	}
	return past, j.file.Truncate(whole) // A writer that was killed may have left a part of a line.
}

func (j *Journal) parse(line []byte) (t trials.Trial, ok bool) {
	var saved stored.Trial
	if json.Unmarshal(line, &saved) != nil {
		return t, false
	}
	t = trials.Load(saved)
	_, err := j.task.Problem.Encode(t.Values)
	return t, err == nil && t.Number > 0 && (t.State == trials.UnderWay || t.State.HasEnded())
}

// Record adds trials that have changed. They then outlive the process, and after Sync the machine.
func (j *Journal) Record(changed []trials.Trial) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file == nil {
		return fs.ErrClosed
	}
	j.unsynced = true
	if err := writeLines(j.file, changed); err != nil {
		return fmt.Errorf("cannot record the trials: %w", err)
	}
	if j.rows != nil {
		_ = j.rows.Write(inTable(changed)...) // SaveTable will mend it, or say why not.
	}
	return nil
}

// inTable leaves out the trials that are under way, or were never made.
func inTable(all []trials.Trial) (rows []trials.Trial) {
	for _, t := range all {
		if t.State.HasEnded() && t.State != trials.Withdrawn {
			rows = append(rows, t)
		}
	}
	return rows
}

// SaveTable writes the table afresh. Record adds to it from then on.
func (j *Journal) SaveTable(all []trials.Trial) (err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closeTable()
	err = j.folder.stream(trialsFile, 0o666, func(to io.Writer) error {
		rows := trials.NewWriter(to, j.task.Run, j.task.Problem)
		return cmp.Or(rows.Header(), rows.Write(inTable(all)...))
	})
	if err == nil {
		j.table, err = os.OpenFile(j.folder.file(trialsFile), os.O_WRONLY|os.O_APPEND, 0)
	}
	if err == nil {
		j.rows = trials.NewWriter(j.table, j.task.Run, j.task.Problem)
	}
	return err
}

func (j *Journal) closeTable() {
	if j.table != nil {
		_ = j.table.Close() // The journal has all that it has.
	}
	j.table, j.rows = nil, nil
}

// Sync waits until the disk has what was recorded.
func (j *Journal) Sync() error {
	j.mu.Lock()
	file, unsynced := j.file, j.unsynced
	j.unsynced = false
	j.mu.Unlock()
	if file == nil || !unsynced {
		return nil
	}
	return file.Sync()
}

// Close ends the recording.
func (j *Journal) Close() error {
	err := j.Sync()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closeTable()
	if j.file != nil {
		err, j.file = cmp.Or(err, j.file.Close()), nil
	}
	return err
}
