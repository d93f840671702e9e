package coordinator

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

const stateFormat = 1

// storedState is all that a coordinator needs to take up a run. It is written to
// state/0.json and state/1.json in turn, so a damaged file has a fallback.
type storedState struct {
	Serial int64  `json:"serial"`
	Run    string `json:"run"`
	Digest string `json:"digest"`
	Seed   uint64 `json:"seed"`
	Epoch  int64  `json:"epoch"` // of the coordinator
	Port   int    `json:"port"`  // of the embedded server, where islands will look for it again

	Stop     spec.StopReason `json:"stop,omitempty"` // if the run has finished
	Settings string          `json:"settings"`       // a digest of those that it finished under

	Holders map[int]storedHolder `json:"holders"`
	Tracker convergence.Memo     `json:"tracker"`

	fellBack bool // the other file was damaged, and may have been the newer
}

type storedHolder struct {
	Name  string `json:"name"`
	Epoch int64  `json:"epoch"`
	Local bool   `json:"local,omitempty"`
}

// envelope is a state file.
type envelope struct {
	Format int             `json:"format"`
	SHA256 string          `json:"sha256"`
	State  json.RawMessage `json:"state"`
}

func stateFile(serial int64) string { return filepath.Join("state", fmt.Sprintf("%d.json", serial%2)) }

func (f *folder) saveState(s storedState) error {
	body, err := json.Marshal(s)
	if err != nil {
		return err
	}
	data, err := json.Marshal(envelope{stateFormat, core.Checksum(body), body})
	if err != nil {
		return err
	}
	return f.write(stateFile(s.Serial), data, 0o666)
}

// loadState returns the newest state that is whole, or nil if there has been none.
func (f *folder) loadState() (newest *storedState, err error) {
	damaged := false
	for serial := range int64(2) {
		path := f.file(stateFile(serial))
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		var e envelope
		var s storedState
		switch unread := json.Unmarshal(data, &e); {
		case unread == nil && e.Format > stateFormat:
			return nil, cli.Refuse("%v", core.FormatError{What: path, Found: e.Format, Known: stateFormat})
		case unread != nil || core.Checksum(e.State) != e.SHA256 || json.Unmarshal(e.State, &s) != nil:
			damaged = true
		case newest == nil || s.Serial > newest.Serial:
			newest = &s
		}
	}
	if newest == nil && damaged {
		return nil, cli.Refuse("the state in %s is damaged, so the run cannot resume; give another --out", f.file("state"))
	}
	if damaged {
		newest.fellBack = true
	}
	return newest, nil
}

// prepareState makes the state's folder, and clears it of what a killed writer left.
func (f *folder) prepareState() error {
	entries, _ := os.ReadDir(f.file("state")) // There may be none yet.
	for _, entry := range entries {
		if entry.Name()[0] == '.' {
			_ = os.Remove(f.file("state", entry.Name())) // It does no harm but take room.
		}
	}
	return os.MkdirAll(f.file("state"), 0o777)
}
