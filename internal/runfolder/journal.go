package runfolder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
)

// The journal is what a run goes by. trials.File has the same trials for people to read, and they may do with it as they like.
const journalFile = "trials.jsonl"

// Journal keeps the trials of a run on disk.
type Journal struct {
	folder *Folder
	task   *task.Task
	lines  *lineFile

	mu    sync.Mutex
	table *os.File
	rows  *trials.Writer
}

// OpenJournal makes the journal hold the run's past, and opens it to add to.
func (f *Folder) OpenJournal(t *task.Task, past Past) (j *Journal, err error) {
	if past.length == 0 {
		err = f.stream(journalFile, 0o666, func(to io.Writer) error {
			head := stored.JournalHead{Format: stored.JournalFormat, Digest: t.Digest, Unrecorded: past.Unrecorded, Notes: past.Notes}
			return cmp.Or(json.NewEncoder(to).Encode(head), writeLines(to, past.Trials))
		})
		past.recorded = len(past.Trials)
	} else {
		err = os.Truncate(f.file(journalFile), past.length)
	}
	if err != nil {
		return nil, err
	}
	j = &Journal{folder: f, task: t}
	if j.lines, err = f.openLines(journalFile); err != nil {
		return nil, err
	}
	return j, j.Record(past.Trials[past.recorded:])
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

// Record adds trials that have changed. They then outlive the process, and after Sync the machine.
func (j *Journal) Record(changed []trials.Trial) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := writeLines(j.lines, changed); err != nil {
		return fmt.Errorf("cannot record the trials: %w", err)
	}
	if j.rows != nil {
		_ = j.rows.Write(trials.Ended(changed)...) // SaveTable will mend it, or say why not.
	}
	return nil
}

// SaveTable writes the table afresh. Record adds to it from then on.
func (j *Journal) SaveTable(all []trials.Trial) (err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closeTable()
	err = j.folder.stream(trials.File, 0o666, func(to io.Writer) error { return trials.WriteTable(to, j.task.Run, j.task.Problem, all) })
	if err == nil {
		j.table, err = os.OpenFile(j.folder.file(trials.File), os.O_WRONLY|os.O_APPEND, 0)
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
func (j *Journal) Sync() error { return j.lines.Sync() }

// Close ends the recording.
func (j *Journal) Close() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closeTable()
	return j.lines.Close()
}
