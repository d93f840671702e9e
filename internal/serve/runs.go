package serve

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/spec"
)

func refuseUnknown(id string) error {
	return statuspage.Refusal{Status: http.StatusNotFound, Message: fmt.Sprintf(`there is no run %.40q; "coordinator list" gives their ids`, id)}
}

// find returns a job, and what it has live.
func (s *service) find(id string) (*job, *live, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j := s.jobs[id]
	if j == nil {
		return nil, nil, refuseUnknown(id)
	}
	return j, j.live, nil
}

func (s *service) checkEnded(id string) error {
	_, l, err := s.find(id)
	if l != nil {
		return statuspage.Refusal{Status: http.StatusConflict, Message: fmt.Sprintf("the run %s has not ended; wait for it, or stop it", id)}
	}
	return err
}

// List implements statuspage.Runs, as do Await, Detail and Stop.
func (s *service) List() []statuspage.Entry {
	entries := []statuspage.Entry{}
	s.update(func() {
		for _, j := range s.jobs {
			entries = append(entries, s.entry(j))
		}
	})
	slices.SortFunc(entries, func(a, b statuspage.Entry) int {
		return cmp.Or(a.Submitted.Compare(b.Submitted), cmp.Compare(a.ID, b.ID))
	})
	return entries
}

func (s *service) Await(ctx context.Context, id string) {
	if _, l, _ := s.find(id); l != nil {
		select {
		case <-l.ended:
		case <-ctx.Done():
		}
	}
}

func (s *service) Detail(id string) (d statuspage.Detail, err error) {
	j, _, err := s.find(id)
	if err != nil {
		return d, err
	}
	var end *grid.TicketEnd
	s.update(func() {
		d.Entry, end = s.entry(j), j.End
		if j.live != nil {
			shown := s.show(j, j.live)
			d.Result, d.Variables = &shown.Result, shown.Variables
		}
	})
	if d.Result != nil {
		return d, nil
	}
	result, err := runfolder.ReadResult(s.out.Run(id))
	if err != nil && d.State == spec.Failed {
		return d, nil // It may never have had one.
	} else if err != nil {
		return d, err
	}
	applyEnd(&result, end)
	d.Result = &result
	if run, err := runfolder.ReadRun(s.out.Run(id)); err == nil { // Without them, values are only rounded less.
		d.Variables = run.Variables
	}
	return d, nil
}

func (s *service) Stop(id string) error {
	j, l, err := s.find(id)
	if l == nil {
		return err
	}
	defer s.wake()
	return s.change(j, func(t *grid.Ticket) { t.Stopped = true })
}

// Delete implements statuspage.Queue, as do Files and Page. The ticket goes last, so a deletion that is cut short can be repeated.
func (s *service) Delete(id string) error {
	if err := s.checkEnded(id); err != nil {
		return err
	}
	if err := os.RemoveAll(s.out.Run(id)); err != nil {
		return err
	}
	if err := s.store.Remove(context.Background(), id); err != nil {
		return err
	}
	s.update(func() { delete(s.jobs, id) })
	return nil
}

func (s *service) Files(id string) (func(*zip.Writer) error, error) {
	if err := s.checkEnded(id); err != nil {
		return nil, err
	}
	folder := os.DirFS(s.out.Run(id))
	return func(archive *zip.Writer) error {
		return fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || runfolder.IsInternal(path) {
				return err
			}
			from, err := folder.Open(path)
			if err != nil {
				return err
			}
			defer from.Close()
			to, err := archive.Create(path)
			if err == nil {
				_, err = io.Copy(to, from)
			}
			return err
		})
	}, nil
}

func (s *service) Page(id string) (http.Handler, error) {
	_, l, err := s.find(id)
	if err != nil {
		return nil, err
	} else if l != nil {
		return l.page, nil
	}
	d, err := s.Detail(id)
	if err != nil {
		return nil, err
	}
	shown := statuspage.Snapshot{Result: blankResult(d.Name), Final: true, Variables: d.Variables}
	shown.Result.State, shown.Result.Error = d.State, d.Error
	if d.Result != nil {
		shown.Result = *d.Result
	}
	report, _ := os.ReadFile(filepath.Join(s.out.Run(id), runfolder.ReportFile)) // A run that failed may have none.
	return statuspage.EndedPage(shown, report, string(s.Access.Token)), nil
}
