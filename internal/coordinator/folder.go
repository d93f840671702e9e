package coordinator

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/google/renameio/v2"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/spec"
)

// folder is a run's --out folder.
type folder struct {
	path  string
	token grid.Token
	log   *os.File
}

func (f *folder) file(name ...string) string { return filepath.Join(f.path, filepath.Join(name...)) }
func (f *folder) store() string              { return f.file("store") }
func (f *folder) islandLog(slot int) string {
	return f.file("logs", fmt.Sprintf("island-%d.log", slot))
}

// createFolder makes the folder, with the resolved run file, and a token unless one is given.
func createFolder(path string, run *spec.Run, token grid.Token) (f *folder, err error) {
	f = &folder{path: path, token: cmp.Or(token, grid.Token(rand.Text()))}
	if path == "" {
		f.path, err = newFolder(run.Name)
	}
	if err = cmp.Or(err, os.MkdirAll(f.path, 0o777)); err != nil {
		return nil, fmt.Errorf("create the folder for the results: %w", err)
	}
	for _, name := range []string{"run.yaml", "result.json", "history.csv", "token"} {
		if _, err := os.Lstat(f.file(name)); err == nil {
			return nil, cli.Refuse("%s holds a %s already, which this run would overwrite; give another --out", f.path, name)
		}
	}
	err = cmp.Or(os.MkdirAll(f.file("logs"), 0o777), renameio.WriteFile(f.file("run.yaml"), run.YAML(), 0o666))
	if err == nil && token == "" {
		err = renameio.WriteFile(f.file("token"), []byte(string(f.token)+"\n"), 0o600)
	}
	if err == nil {
		f.log, err = os.Create(f.file("logs", "coordinator.log"))
	}
	return f, err
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_]+`)

func newFolder(name string) (string, error) {
	if err := os.MkdirAll("runs", 0o777); err != nil {
		return "", err
	}
	stem := fmt.Sprintf("runs/%.40s-%s", unsafeInName.ReplaceAllString(name, "-"), time.Now().Format("20060102-150405"))
	for n, path := 2, stem; ; n, path = n+1, fmt.Sprintf("%s-%d", stem, n) {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

func (f *folder) close() { _ = f.log.Close() }

// save writes the result and the history, each whole or not at all.
func (f *folder) save(s statuspage.Snapshot) error {
	result, err := json.MarshalIndent(s.Result, "", "  ")
	if err != nil {
		return err
	}
	history := bytes.NewBufferString("seconds,evaluations,objective\n")
	for _, sample := range s.History {
		fmt.Fprintf(history, "%.4f,%d,%v\n", sample.Seconds, sample.Evaluations, sample.Objective)
	}
	return cmp.Or(
		renameio.WriteFile(f.file("result.json"), append(result, '\n'), 0o666),
		renameio.WriteFile(f.file("history.csv"), history.Bytes(), 0o666))
}
