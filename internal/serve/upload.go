package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// The limits that docs/serve.md states.
const (
	maxUploadBytes = 256 << 20
	maxUploadFiles = 256
	maxQueuedRuns  = 1000 // that have not ended
	maxQueuedBytes = 8 << 30
	maxRuns        = 20_000
	maxPriority    = 1000 // either side of zero
)

const (
	// runField names the part of an upload that is the run file. All others are the files that it names.
	runField = "run"
	// inputFolder has the uploaded files, in a run's folder.
	inputFolder = "input"
)

func refuseSize() error {
	return statuspage.Refusal{
		Status:  http.StatusRequestEntityTooLarge,
		Message: fmt.Sprintf("a run and its files may take %s together", humanize.IBytes(maxUploadBytes)),
	}
}

// Submit implements statuspage.Queue. The run is in the store when it returns.
// A client that chooses the id can repeat a request whose answer was lost, and gets the same run.
func (s *service) Submit(r *http.Request) (entry statuspage.Entry, err error) {
	ticket, err := ticketOf(r)
	if err != nil {
		return entry, err
	}
	isKnown := false
	s.update(func() {
		if j := s.jobs[ticket.ID]; j != nil {
			entry, isKnown = s.entry(j), true
		} else {
			err = s.reserve(ticket.ID, r.ContentLength)
		}
	})
	if isKnown || err != nil {
		return entry, err
	}
	err = s.accept(r, &ticket)
	s.update(func() {
		delete(s.arriving, ticket.ID)
		if err == nil {
			entry = s.entry(s.add(ticket))
			s.log.Info("submitted", zap.String("run", ticket.ID), zap.String("name", ticket.Name))
		}
	})
	s.wake()
	return entry, err
}

func ticketOf(r *http.Request) (t grid.Ticket, err error) {
	query := r.URL.Query()
	t.ID = cmp.Or(query.Get("id"), grid.NewName())
	if !grid.IsName(t.ID) {
		return t, cli.Refuse("an id is 16 hexadecimal digits")
	}
	t.Priority, err = strconv.Atoi(cmp.Or(query.Get("priority"), "0"))
	if err != nil || t.Priority < -maxPriority || t.Priority > maxPriority {
		return t, cli.Refuse("the priority must be a whole number from %d to %d", -maxPriority, maxPriority)
	}
	t.Islands, err = strconv.Atoi(cmp.Or(query.Get("islands"), "0"))
	if err != nil || t.Islands < 0 || t.Islands > core.MaxSlots {
		return t, cli.Refuse("the islands must be a whole number from 1 to %d", core.MaxSlots)
	}
	return t, nil
}

// reserve makes room for an upload before any of it is read. Its length is negative if it is not known.
func (s *service) reserve(id string, length int64) error {
	if length < 0 {
		length = maxUploadBytes
	}
	queued, bytes := len(s.arriving), length
	for _, more := range s.arriving {
		bytes += more
	}
	for _, j := range s.jobs {
		if j.live != nil {
			queued++
		}
		for _, file := range j.Files {
			bytes += file.Bytes
		}
	}
	full := func(format string, limit any) error {
		return statuspage.Refusal{Status: http.StatusTooManyRequests, Message: fmt.Sprintf(format, limit)}
	}
	_, isArriving := s.arriving[id]
	switch {
	case length > maxUploadBytes:
		return refuseSize()
	case isArriving:
		return statuspage.Refusal{Status: http.StatusServiceUnavailable, Message: "a run with this id is being received"}
	case queued >= maxQueuedRuns:
		return full("the queue is full, with %d runs that have not ended; try again later", maxQueuedRuns)
	case bytes > maxQueuedBytes:
		return full("the queue is full: the files of its runs may take %s; try again later", humanize.IBytes(maxQueuedBytes))
	case len(s.jobs)+len(s.arriving) >= maxRuns:
		return full(`the server keeps at most %d runs; "coordinator delete" removes old ones`, maxRuns)
	}
	s.arriving[id] = length
	return nil
}

// accept receives a run, checks it, and stores it under its ticket.
func (s *service) accept(r *http.Request, ticket *grid.Ticket) error {
	folder, err := filepath.Abs(filepath.Join(s.out.Uploads(), ticket.ID))
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	names, err := receive(r, folder)
	if errors.As(err, new(*http.MaxBytesError)) {
		return refuseSize()
	} else if err != nil {
		return err
	}
	if err := core.Catch(func() error { return s.check(ticket, folder, names[0]) }); errors.As(err, new(*spec.Error)) {
		return cli.Refuse("%s", strings.ReplaceAll(err.Error(), folder+string(filepath.Separator), ""))
	} else if err != nil {
		return err
	}
	ctx := context.WithoutCancel(r.Context())
	if err := s.save(ctx, ticket, folder, names); err != nil {
		// A write that seemed to fail may have landed. If these fail too, the next start sees to it.
		if s.store.Remove(ctx, ticket.ID) == nil {
			_ = s.store.Release(ctx, ticket.ID)
		}
		return fmt.Errorf("store the run: %w", err)
	}
	return nil
}

// receive writes the files of an upload into a folder, and returns their names, the run file's first.
func receive(r *http.Request, folder string) (names []string, err error) {
	r.Body = http.MaxBytesReader(nil, r.Body, maxUploadBytes)
	misshapen := cli.Refuse("send multipart/form-data, with the run file as the part %q and a part for each file that it names", runField)
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, misshapen
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	for runFiles := 0; ; {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF) && runFiles == 1:
			return names, nil
		case err != nil:
			return nil, errors.Join(misshapen, err)
		case len(names) == maxUploadFiles:
			return nil, cli.Refuse("a run may have %d files", maxUploadFiles)
		case part.FormName() == runField:
			names, runFiles = slices.Insert(names, 0, part.FileName()), runFiles+1
		default:
			names = append(names, part.FileName())
		}
		if err := receiveFile(part, folder); err != nil {
			return nil, err
		}
	}
}

func receiveFile(part *multipart.Part, folder string) error {
	name := part.FileName() // It has no folders.
	if !filepath.IsLocal(name) {
		return cli.Refuse("the part %.60q needs the name of a file", part.FormName())
	}
	file, err := os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return cli.Refuse("two files are named %q", name)
	} else if err != nil {
		return err
	}
	_, err = io.Copy(file, part)
	return errors.Join(err, file.Close())
}

// check reads an uploaded run as its turns will, and notes on the ticket what it needs.
func (s *service) check(ticket *grid.Ticket, folder, runFile string) error {
	s.reading <- struct{}{}
	defer func() { <-s.reading }()
	t, err := s.readTask(folder, runFile)
	if err != nil {
		return err
	}
	if _, _, err := t.EarlierTrials(); err != nil {
		return err
	}
	ticket.Name, ticket.Program, ticket.Each = fmt.Sprintf("%.200s", t.Run.Name), t.Program != nil, t.Sweep != nil
	if m := t.Run.Migration; m.Lockstep && !ticket.Each {
		if ticket.Islands > 0 && ticket.Islands != m.Islands {
			return refuseOtherIslands(ticket.Islands, m.Islands)
		}
		ticket.Islands = m.Islands
	}
	hasTakers := s.AllowCommand
	s.update(func() {
		hasTakers = hasTakers || slices.ContainsFunc(s.schedule.members, func(m *member) bool { return m.allowCommand })
	})
	if ticket.Program && !hasTakers {
		return cli.Refuse("the run starts the program %q, and neither the server nor any of its islands was given --allow-command", t.Program.Command[0])
	}
	return nil
}

// readTask reads a run file in an absolute folder, and refuses one that names any file outside it.
func (s *service) readTask(folder, runFile string) (*task.Task, error) {
	run, err := spec.Load(filepath.Join(folder, runFile))
	if err != nil {
		return nil, err
	}
	for _, path := range run.Files() {
		if *path != filepath.Join(folder, filepath.Base(*path)) || !isFile(*path) {
			return nil, cli.Refuse("%s names a file that did not come with it: send %q too, and name it without a folder", runFile, filepath.Base(*path))
		}
	}
	for _, programFolder := range []*string{&run.Minimize.Folder, &run.Maximize.Folder, &run.Simulate.Folder} {
		if s.AllowCommand && *programFolder != "" && !isFolder(*programFolder) {
			*programFolder = "." // It is on the submitter's machine alone, so the server's islands take their own.
		}
	}
	return task.New(run)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// save writes the files and then the ticket, with which the run is accepted.
func (s *service) save(ctx context.Context, ticket *grid.Ticket, folder string, names []string) error {
	for _, name := range names {
		file, err := os.Open(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		if err := errors.Join(s.store.PutFile(ctx, ticket, name, file), file.Close()); err != nil {
			return err
		}
	}
	ticket.Submitted = time.Now().Round(0)
	return s.store.Save(ctx, *ticket)
}
