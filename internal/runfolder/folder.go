// Package runfolder keeps the files of a run: its state, its results, and what it
// takes to resume it. It touches only files that it has written.
package runfolder

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
)

// What a run keeps in its folder, beside logs/ and the report.
const (
	runFile             = "run.yaml"
	resolvedRunFile     = "run.resolved.yaml" // in place of a runFile that its user has edited
	resultFile          = "result.json"
	historyFile         = "history.csv"
	lockFile            = "lock"
	identityFile        = "identity.json"
	programFile         = "program.sha256"
	checkpointsFile     = "checkpoints.zip" // of a run whose store is on an outside server
	pageKeyFile         = "page.key"
	pageCertificateFile = "page.crt"
	tokenFile           = "token"
	storeFolder         = "store"
	stateFolder         = "state"
	pagePortFile        = stateFolder + "/page-port"
	pendingFolder       = stateFolder + "/skerry-pending" // files that are being written
)

// ReportFile is the name of the report in a run's folder.
const ReportFile = "report.html"

// runsFolder holds the folders of the runs that are given none.
const runsFolder = "runs"

// Folder is a run's --out folder, locked: two NATS servers on one store lose writes.
type Folder struct {
	Path string
	lock *flock.Flock
	made []string // by Lock: the folder, and then its parents
}

func (f *Folder) file(name ...string) string { return filepath.Join(f.Path, filepath.Join(name...)) }

// Lock makes the folder if need be; with no path, a new one named after the run.
func Lock(path, name string) (f *Folder, err error) {
	f = &Folder{Path: path, made: missing(cmp.Or(path, runsFolder))}
	if path == "" {
		f.Path, err = newFolder(name)
		f.made = slices.Insert(f.made, 0, f.Path)
	}
	if err == nil {
		err = os.MkdirAll(f.Path, 0o777)
	}
	if err != nil {
		return nil, fmt.Errorf("create the folder for the results: %w", err)
	}
	f.lock = flock.New(f.file(lockFile))
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", f.Path, err)
	} else if !locked {
		return nil, cli.Refuse("another coordinator is running in %s; stop it, or give another --out", f.Path)
	}
	return f, nil
}

// Exists reports whether Lock would find something at a path, and so make no new folder.
func Exists(path string) bool { return path != "" && len(missing(path)) == 0 }

// missing lists a path and its parents, as far as they do not exist.
func missing(path string) (paths []string) {
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		paths = append(paths, path)
	}
	return paths
}

// RemoveIfNew removes the folder if Lock made it, and the parents that Lock made if they are then empty.
func (f *Folder) RemoveIfNew() {
	if len(f.made) == 0 {
		return
	}
	_ = os.RemoveAll(f.made[0]) // What is left does no harm.
	for _, parent := range f.made[1:] {
		_ = os.Remove(parent)
	}
}

// Unlock lets another coordinator have the folder.
func (f *Folder) Unlock() { _ = f.lock.Close() } // The end of the process would do as well.

// prepareState makes the state's folder, and clears it of what a killed writer left.
func (f *Folder) prepareState() error {
	_ = os.RemoveAll(f.file(pendingFolder)) // It does no harm but take room.
	return os.MkdirAll(f.file(pendingFolder), 0o777)
}

// write replaces a file whole or not at all, and durably.
func (f *Folder) write(name string, data []byte, mode os.FileMode) error {
	return f.stream(name, mode, func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	})
}

// stream is write for what is too large to hold.
func (f *Folder) stream(name string, mode os.FileMode, fill func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(f.file(name), renameio.WithPermissions(mode), renameio.WithTempDir(f.file(pendingFolder)))
	if err == nil {
		defer func() { _ = file.Cleanup() }() // The next start clears what it leaves.
		if err = fill(file); err == nil {
			err = file.CloseAtomicallyReplace()
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.file(name), err)
	}
	return nil
}

// together makes some writes side by side, since each waits for the disk. It returns the first one's error, of those that fail.
func together(writes ...func() error) error {
	var writing core.Group
	errs := make([]error, len(writes))
	for i, write := range writes {
		writing.Go(func() { errs[i] = write() })
	}
	writing.Wait()
	return cmp.Or(errs...)
}

// Store is the folder of the embedded server's store.
func (f *Folder) Store() string { return f.file(storeFolder) }

var unsafeInName = regexp.MustCompile(`[^\pL\pN_]+`)

func newFolder(name string) (string, error) {
	if err := os.MkdirAll(runsFolder, 0o777); err != nil {
		return "", err
	}
	stem := fmt.Sprintf("%s/%.40s-%s", runsFolder, unsafeInName.ReplaceAllString(name, "-"), time.Now().Format("20060102-150405"))
	for n, path := 2, stem; ; n, path = n+1, fmt.Sprintf("%s-%d", stem, n) {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}
