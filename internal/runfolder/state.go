package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/stored"
)

// State is the state of a run, as a coordinator finds it in its folder.
type State struct {
	stored.State
	FellBack bool // a file was damaged, and may have been the newer
	Rebuilt  bool // from the folder's other files

	Past Past     // of a task that has trials
	Runs PastRuns // of one with each

	program checksums // to record, as checkProgram has found them
}

// stateFile is state/0.json and state/1.json in turn, so that a damaged file has a fallback.
func stateFile(serial int64) string {
	return filepath.Join(stateFolder, fmt.Sprintf("%d.json", serial%2))
}

// SaveState writes a state over the older of the two files.
func (f *Folder) SaveState(s stored.State) error {
	data, err := s.Encode()
	if err != nil {
		return err
	}
	return f.write(stateFile(s.Serial), data, 0o666)
}

// loadState returns the newest state that is whole, or nil if there has been
// none. If there has and none is whole, the error is stored.ErrDamaged.
func (f *Folder) loadState() (newest *State, err error) {
	damaged := false
	for serial := range int64(2) {
		path := f.file(stateFile(serial))
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		switch s, err := stored.ReadState(path, data); {
		case errors.Is(err, stored.ErrDamaged):
			damaged = true
		case err != nil:
			return nil, cli.Refuse("%v", err)
		case newest == nil || s.Serial > newest.Serial:
			newest = &State{State: s}
		}
	}
	if newest == nil && damaged {
		return nil, stored.ErrDamaged
	}
	if damaged {
		newest.FellBack = true
	}
	return newest, nil
}
