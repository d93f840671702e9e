package runfolder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// SaveResults writes the result, its history, the report, the run file and some further files, each whole or not at all.
func (f *Folder) SaveResults(t *task.Task, r spec.Result, samples []convergence.Sample, files []answer.File, report func(io.Writer) error) error {
	result, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	history := bytes.NewBufferString("seconds,evaluations,objective\n")
	for _, sample := range samples {
		fmt.Fprintf(history, "%.4f,%d,%v\n", sample.Seconds, sample.Evaluations, sample.Objective)
	}
	err = f.write(resultFile, append(result, '\n'), 0o666) // It has the first claim on a disk that is nearly full.
	return cmp.Or(err, together(
		func() error { return f.write(historyFile, history.Bytes(), 0o666) },
		func() error { return f.stream(ReportFile, 0o666, report) },
		func() error { return f.saveRun(t, r) },
		func() error { return f.saveFiles(files) }))
}

func (f *Folder) saveFiles(files []answer.File) (err error) {
	for _, file := range files {
		err = cmp.Or(err, f.stream(file.Name, 0o666, file.Write))
	}
	return err
}

// ReadResult reads the result.json in a run's folder.
func ReadResult(path string) (result spec.Result, err error) {
	data, err := os.ReadFile(filepath.Join(path, resultFile))
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	return result, err
}
