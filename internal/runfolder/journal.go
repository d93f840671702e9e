package runfolder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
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

	mu       sync.Mutex
	file     *os.File // nil once it is closed
	unsynced bool
	table    *os.File
	rows     *trials.Writer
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
	if j.file, err = os.OpenFile(f.file(journalFile), os.O_WRONLY|os.O_APPEND, 0); err != nil {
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
	err = j.folder.stream(trials.File, 0o666, func(to io.Writer) error {
		rows := trials.NewWriter(to, j.task.Run, j.task.Problem)
		return cmp.Or(rows.Header(), rows.Write(inTable(all)...))
	})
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
