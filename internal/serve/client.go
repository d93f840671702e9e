package serve

import (
	"context"
	"errors"
	"net/http"
	neturl "net/url"
	"path"
	"time"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/statuspage"
)

// clientPatience is how long a client that has reached a server waits for it to come back.
const clientPatience = 5 * time.Minute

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
