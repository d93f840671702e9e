package runfolder

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// saveIdentity writes, once, what it takes to find the run's checkpoints without its state.
func (f *Folder) saveIdentity(id stored.Identity) error {
	if found, ok := f.readIdentity(); ok && found == id {
		return nil
	}
	data, _ := json.Marshal(id) // Text and a number always encode.
	return f.write(identityFile, append(data, '\n'), 0o666)
}

func (f *Folder) readIdentity() (id stored.Identity, ok bool) {
	data, _ := os.ReadFile(f.file(identityFile)) // There may be none.
	err := json.Unmarshal(data, &id)
	return id, err == nil && grid.IsName(id.Run)
}

// ReadDigest returns the digest of the problem in a run's folder, or "" if it has no identity file.
func ReadDigest(path string) string {
	id, _ := (&Folder{Path: path}).readIdentity()
	return id.Digest
}

// inferIdentity serves a folder with no identity file, such as one of format 1.
// The embedded server keeps a stream under its name, and the run file has the rest.
func (f *Folder) inferIdentity() (id stored.Identity, ok bool) {
	streams, _ := fs.Glob(os.DirFS(f.file(storeFolder)), "jetstream/*/streams/"+grid.StreamName("*")) // The pattern is good.
	run, err := ReadRun(f.Path)
	if len(streams) != 1 || err != nil || run.Seed == nil {
		return id, false
	}
	t, err := task.New(run)
	if err != nil {
		return id, false
	}
	id = stored.Identity{Run: strings.TrimPrefix(path.Base(streams[0]), grid.StreamName("")), Digest: t.Digest, Seed: *run.Seed}
	return id, grid.IsName(id.Run)
}

// rebuildState makes a state out of the folder's other files, or returns nil if
// they name no run. The islands add the rest when they restore their checkpoints.
func (f *Folder) rebuildState() *State {
	id, ok := f.readIdentity()
	if !ok {
		id, ok = f.inferIdentity()
	}
	if !ok {
		return nil
	}
	result, _ := ReadResult(f.Path) // There may be none.
	t := stored.Tracker{Elapsed: time.Duration(result.Seconds * float64(time.Second)), History: f.readHistory(), Islands: map[int]stored.Slot{}}
	t.GainedAt = t.Elapsed
	for _, i := range result.Islands {
		t.Islands[i.Slot] = stored.Slot{
			Progress: stored.Progress{Generation: i.Generations, Evaluations: i.Evaluations, Restarts: i.Restarts, Nodes: i.Nodes},
			Device:   i.Device, Precision: string(i.Precision), Layout: i.Layout, Gained: i.Generations, Saved: i.Checkpoint, Failures: i.Failures,
			Sent: i.Sent, Received: i.Received, Dropped: i.Dropped, State: string(spec.Left),
		}
	}
	return &State{State: stored.State{Identity: id, Tracker: t}, FellBack: true, Rebuilt: true}
}

// readHistory returns those rows of the history file that are whole.
func (f *Folder) readHistory() (samples []stored.Sample) {
	data, _ := os.ReadFile(f.file(historyFile)) // There may be none.
	for line := range strings.Lines(string(data)) {
		var s stored.Sample
		if _, err := fmt.Sscanf(line, "%g,%d,%g\n", &s.Seconds, &s.Evaluations, &s.Objective); err == nil {
			samples = append(samples, s)
		}
	}
	return samples
}
