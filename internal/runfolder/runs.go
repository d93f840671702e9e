package runfolder

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/task"
)

// The journal of a run file with each is a runsHead, and then a line for each outcome.
const (
	runsFile   = "runs.jsonl"
	runsFormat = 1
)

type runsHead struct {
	Format int    `json:"format"`
	Digest string `json:"digest"`
}

// PastRuns is what that journal holds.
type PastRuns struct {
	Outcomes []sweep.Outcome
	length   int64 // of its whole lines; 0 if there is no journal
}

// readRuns passes over a line that is damaged, whose run is then made again.
func (f *Folder) readRuns(t *task.Task) (past PastRuns, err error) {
	path := f.file(runsFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return past, nil
	} else if err != nil {
		return past, err
	}
	defer file.Close()
	var head runsHead
	lines := bufio.NewReader(file)
	first, _ := lines.ReadBytes('\n') // A line that is cut short is no head.
	switch err := json.Unmarshal(first, &head); {
	case err == nil && head.Format > runsFormat:
		return past, cli.Refuse("%s has format %d, and this Skerry reads format %d", path, head.Format, runsFormat)
	case err != nil || head.Digest != t.Digest:
		return past, cli.Refuse("%s is damaged, or is of another problem; move it away to make all the runs again, or give another --out", path)
	}
	length, err := readLines(lines, func(line []byte) {
		var o sweep.Outcome
		if json.Unmarshal(line, &o) == nil {
			past.Outcomes = append(past.Outcomes, o)
		}
	})
	past.length = int64(len(first)) + length
	return past, err
}

// RunJournal keeps the outcomes of the runs on disk.
type RunJournal struct{ *lineFile }

// OpenRunJournal opens the journal to add to.
func (f *Folder) OpenRunJournal(t *task.Task, past PastRuns) (j *RunJournal, err error) {
	if past.length == 0 {
		head, _ := json.Marshal(runsHead{runsFormat, t.Digest}) // Text and a number always encode.
		err = f.write(runsFile, append(head, '\n'), 0o666)
	} else {
		err = os.Truncate(f.file(runsFile), past.length)
	}
	if err != nil {
		return nil, err
	}
	lines, err := f.openLines(runsFile)
	return &RunJournal{lines}, err
}

// Record adds an outcome.
func (j *RunJournal) Record(o sweep.Outcome) error {
	if err := json.NewEncoder(j).Encode(o); err != nil {
		return fmt.Errorf("cannot record a run: %w", err)
	}
	return nil
}
