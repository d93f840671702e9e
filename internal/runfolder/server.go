package runfolder

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
)

// A server's folder has a run's folder for each run, beside its own token, store and logs.
const (
	serverFile    = "server.json"
	uploadsFolder = "uploads"
	serverFormat  = 1
)

// Server is what a server keeps in its folder to find its queue and its islands again.
type Server struct {
	Format  int    `json:"format"`
	Queue   string `json:"queue"`             // the name of its store
	Outside bool   `json:"outside,omitempty"` // that is on an outside NATS server
	Port    int    `json:"port,omitempty"`    // of the embedded one
}

// OpenServer returns the folder's server, or a new one, and clears what a killed one was receiving.
// If the folder holds anything else that a server would overwrite, it refuses.
func (f *Folder) OpenServer(outside bool) (Server, error) {
	s := Server{Format: serverFormat, Queue: grid.NewName(), Outside: outside}
	data, err := os.ReadFile(f.file(serverFile))
	if errors.Is(err, fs.ErrNotExist) {
		for _, name := range []string{identityFile, resultFile, storeFolder, uploadsFolder, pageKeyFile, pageCertificateFile} {
			if _, err := os.Lstat(f.file(name)); err == nil {
				return s, cli.Refuse("%s holds a %s that is no server's; give another --out", f.Path, name)
			}
		}
	} else if err != nil {
		return s, err
	} else if err := json.Unmarshal(data, &s); err != nil {
		return s, cli.Refuse("%s is damaged: %v", f.file(serverFile), err)
	}
	switch {
	case s.Format != serverFormat:
		return s, cli.Refuse("%v", core.FormatError{What: f.file(serverFile), Found: s.Format, Known: serverFormat})
	case s.Outside && !outside:
		return s, cli.Refuse("the queue of %s is on an outside NATS server; give --nats, or another --out", f.Path)
	case !s.Outside && outside:
		return s, cli.Refuse("the queue of %s is in its own store; leave out --nats, or give another --out", f.Path)
	}
	if err := errors.Join(f.prepareState(), os.RemoveAll(f.Uploads())); err != nil {
		return s, err
	}
	return s, f.SaveServer(s)
}

// SaveServer records what OpenServer will return.
func (f *Folder) SaveServer(s Server) error {
	data, _ := json.Marshal(s) // It always encodes.
	return f.write(serverFile, append(data, '\n'), 0o666)
}

// Uploads is the folder for the files that a server is receiving.
func (f *Folder) Uploads() string { return f.file(uploadsFolder) }

// Run is the path of the folder of one of a server's runs.
func (f *Folder) Run(id string) string { return f.file(runsFolder, id) }

// IsInternal reports whether a path within a run's folder serves only to resume the run.
func IsInternal(path string) bool {
	return filepath.Dir(path) == stateFolder || path == lockFile
}
