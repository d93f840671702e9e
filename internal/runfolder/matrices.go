package runfolder

import (
	"fmt"
	"io"
	"slices"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// saveRun copies the run's matrices into the folder, once, and saves a run file that names
// the copies. They are part of a fit's model, which must not change with the originals.
func (f *Folder) saveRun(t *task.Task, r spec.Result) error {
	kept := *t.Run
	kept.Let = slices.Clone(kept.Let)
	for i, d := range t.Run.Let {
		if d.Matrix == nil {
			continue
		}
		name := fmt.Sprintf("matrix-%d-%.8s.csv", i+1, t.Digest)
		kept.Let[i].Matrix = &spec.Matrix{File: name, Header: new(false)}
		if !modified(f.file(name)).IsZero() {
			continue
		}
		if err := f.stream(name, 0o666, func(to io.Writer) error { return dataset.WriteMatrix(to, d.Matrix) }); err != nil {
			return err
		}
	}
	return f.saveRunFile(&kept, r)
}
