package serve

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	neturl "net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// clientPatience is how long a client that has reached a server waits for it to come back.
const clientPatience = 5 * time.Minute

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

// persist repeats a request while the server is away. Unless it is known to have been there, one that is not fails at once.
func persist(ctx context.Context, wasThere bool, request func() error) error {
	for began := time.Now(); ; wasThere = true {
		err := request()
		neverReached := !wasThere && errors.Is(err, errUnsent)
		if !errors.Is(err, errNoAnswer) || neverReached || time.Since(began) > clientPatience {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(250 * time.Millisecond):
		}
	}
}

func runPath(id string, more ...string) string {
	return path.Join(statuspage.RunsPath, id, path.Join(more...))
}

func checkID(id string) error {
	if !grid.IsName(id) {
		return cli.Refuse(`%q is no run's id; that is 16 hexadecimal digits, as "coordinator list" gives them`, id)
	}
	return nil
}

// List gets the runs, the oldest first.
func (r *Remote) List(ctx context.Context) (entries []statuspage.Entry, err error) {
	err = r.read(ctx, call{path: statuspage.RunsPath}, &entries)
	return entries, err
}

// Detail gets a run as it stands.
func (r *Remote) Detail(ctx context.Context, id string) (d statuspage.Detail, err error) {
	if err := checkID(id); err != nil {
		return d, err
	}
	err = r.read(ctx, call{path: runPath(id)}, &d)
	return d, err
}

// Await gets a run once it has ended. It outlasts a restart of the server. If the run lacks islands, it tells so, once.
func (r *Remote) Await(ctx context.Context, id string, tell func(string)) (d statuspage.Detail, err error) {
	var query neturl.Values // The first answer comes at once.
	for told := false; err == nil && d.Ended.IsZero(); query = (neturl.Values{"wait": {""}}) {
		d = statuspage.Detail{}
		err = persist(ctx, true, func() error {
			return r.read(ctx, call{path: runPath(id), query: query, limit: 3 * statuspage.LongestWait}, &d)
		})
		if !told && d.State == statuspage.Queued && d.Result.WaitsFor != waitsForTurn {
			tell("it waits for " + d.Result.WaitsFor)
			told = true
		}
	}
	return d, err
}

// ReportPage is the address of a run's own page, with the key. It is empty unless a server keeps one.
func (r *Remote) ReportPage(ctx context.Context, id string) string {
	c, _ := r.reader() // With no key, the request is refused.
	response, err := r.send(ctx, call{method: http.MethodHead, path: "runs/" + id + "/"}, c)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	return r.ReaderAddress("runs", id)
}

// StopRun ends a run with the best so far, and gets it as it stands.
func (r *Remote) StopRun(ctx context.Context, id string) (d statuspage.Detail, err error) {
	c, err := r.owner("stopping a run")
	if err := errors.Join(checkID(id), err); err != nil {
		return d, err
	}
	err = r.ask(ctx, call{method: http.MethodPost, path: runPath(id, "stop")}, c, &d)
	return d, err
}

// Delete removes a run that has ended.
func (r *Remote) Delete(ctx context.Context, id string) error {
	c, err := r.owner("deleting a run")
	if err := errors.Join(checkID(id), err); err != nil {
		return err
	}
	return r.ask(ctx, call{method: http.MethodDelete, path: runPath(id)}, c, new(struct{}))
}

// Fetch copies the files of a run that has ended into a folder. It writes over no file that differs.
// It returns the absolute path of the run's report, or nothing if the run has none.
func (r *Remote) Fetch(ctx context.Context, id, folder string) (report string, err error) {
	archive, err := r.files(ctx, id)
	if err != nil {
		return "", err
	}
	if err := extract(archive, folder); err != nil {
		return "", err
	}
	if _, err := fs.Stat(archive, runfolder.ReportFile); err == nil {
		report = cli.Absolute(filepath.Join(folder, runfolder.ReportFile))
	}
	return report, nil
}

func (r *Remote) files(ctx context.Context, id string) (*zip.Reader, error) {
	c, err := r.reader()
	if err := errors.Join(checkID(id), err); err != nil {
		return nil, err
	}
	response, err := r.send(ctx, call{path: runPath(id, "files"), limit: statuspage.TransferLimit}, c)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the server could not send all the run's files: %w", err)
	}
	return archive, nil
}

func extract(archive *zip.Reader, folder string) error {
	files := map[string][]byte{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name) // It opens no name that leads out of a folder.
		if err != nil {
			return err
		}
		to := filepath.Join(folder, file.Name)
		if old, err := os.ReadFile(to); err == nil && !bytes.Equal(old, content) {
			return cli.Refuse("%s is there already, and is not this run's; give another --out", to)
		}
		files[to] = content
	}
	for to, content := range files {
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(to, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
