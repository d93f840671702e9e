package serve

import (
	"bytes"
	"context"
	"mime/multipart"
	"net/http"
	neturl "net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// Submission is what a server is told beside a run.
type Submission struct {
	Priority int
	Islands  int // 0 for its share
}

// Submit checks a run, and sends it with its files. name is that of its file.
// If the server goes before it has answered, it is asked again, and makes no second run.
func (r *Remote) Submit(ctx context.Context, run *spec.Run, name string, s Submission) (entry statuspage.Entry, err error) {
	c, err := r.owner("submitting a run")
	if err != nil {
		return entry, err
	}
	if !run.HasEach() {
		defaultLockstepIslands(&run.Migration, s.Islands)
	}
	upload, contentType, err := pack(run, name)
	if err != nil {
		return entry, err
	}
	request := call{
		method: http.MethodPost, path: statuspage.RunsPath, body: upload, contentType: contentType, limit: statuspage.TransferLimit,
		query: neturl.Values{"id": {grid.NewName()}, "priority": {strconv.Itoa(s.Priority)}, "islands": {strconv.Itoa(s.Islands)}},
	}
	err = persist(ctx, false, func() error { return r.ask(ctx, request, c, &entry) })
	return entry, err
}

// pack makes the body of an upload: the resolved run, and the files that it names under their bare names.
func pack(run *spec.Run, name string) (upload []byte, contentType string, err error) {
	if isFolder(run.StartFrom) {
		run.StartFrom = filepath.Join(run.StartFrom, trials.File)
	}
	if err := checkSizes(run); err != nil {
		return nil, "", err
	}
	t, err := task.New(run)
	if err != nil {
		return nil, "", err
	}
	if _, _, err := t.EarlierTrials(); err != nil {
		return nil, "", err
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	add := func(field, name string, content []byte) {
		part, _ := form.CreateFormFile(field, name) // A buffer takes anything.
		_, _ = part.Write(content)
	}
	names, sent := []string{name}, map[string]string{}
	for _, path := range t.Run.Files() {
		if sent[*path] == "" {
			content, err := os.ReadFile(*path)
			if err != nil {
				return nil, "", err
			}
			bare := filepath.Base(*path)
			for slices.Contains(names, bare) {
				bare = "_" + bare
			}
			names, sent[*path] = append(names, bare), bare
			add("file", bare, content)
		}
		*path = sent[*path]
	}
	add(runField, name, t.Run.YAML())
	err = form.Close()
	return body.Bytes(), form.FormDataContentType(), err
}

// checkSizes refuses what cannot be sent, before any of it is read.
func checkSizes(run *spec.Run) error {
	total := int64(0)
	for _, path := range run.Files() {
		info, err := os.Stat(*path)
		if err != nil {
			continue // Reading it says so, with the place in the run file.
		}
		if !info.Mode().IsRegular() {
			return cli.Refuse("%s is not a plain file, so it cannot be sent", *path)
		}
		total += info.Size()
	}
	if total > maxUploadBytes {
		return cli.Refuse("%v", refuseSize())
	}
	return nil
}
