package statuspage

import (
	"archive/zip"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/skerry-ea/skerry/spec"
)

// RunsPath is the route that lists the runs. Each has its id below it.
const RunsPath = "/api/v1/runs"

// Queued is the state of a run that waits for its turn.
const Queued spec.State = "queued"

// LongestWait is how long a request with ?wait is held before it gets the run as it stands.
const LongestWait = 10 * time.Second

// TransferLimit is how long the files of a run may take on their way, in either direction.
const TransferLimit = 15 * time.Minute

// Entry is a run in a list.
type Entry struct {
	ID          string     `json:"id"`
	Name        string     `json:"name"`
	State       spec.State `json:"state"` // queued, running, finished or failed
	Priority    int        `json:"priority"`
	Submitted   time.Time  `json:"submitted"`
	Islands     int        `json:"islands"` // that it has now
	Evaluations int64      `json:"evaluations"`
	Objective   *float64   `json:"objective,omitempty"`

	// These are set once it has ended.
	Ended    time.Time `json:"ended,omitzero"`
	ExitCode int       `json:"exit_code,omitempty"` // that "coordinator run" would have had
	Error    string    `json:"error,omitempty"`
}

// Standing is the state as a list shows it, where a run with no feasible point must not pass for a success.
func (e Entry) Standing() string {
	const infeasible = 3 // the exit code
	if e.ExitCode == infeasible {
		return "no answer"
	}
	return string(e.State)
}

// Detail is a run with its result so far. That is nil if it failed before it had one.
type Detail struct {
	Entry
	Result    *spec.Result    `json:"result"`
	Variables []spec.Variable `json:"variables,omitempty"`
}

// Refusal is an error with the status that answers it.
type Refusal struct {
	Status  int
	Message string
}

func (r Refusal) Error() string { return r.Message }

// Runs are those of a coordinator, which may be just one.
type Runs interface {
	// List returns them, the oldest first.
	List() []Entry
	// Await returns when a run has ended, or ctx has.
	Await(ctx context.Context, id string)
	Detail(id string) (Detail, error)
	Stop(id string) error
}

// Queue is the runs of a server.
type Queue interface {
	Runs
	Submit(*http.Request) (Entry, error)
	Delete(id string) error
	// Files returns what writes the files of a run that has ended.
	Files(id string) (func(*zip.Writer) error, error)
	// Page returns the handler of a run's own page.
	Page(id string) (http.Handler, error)
}

// RunRoutes lists, shows and stops runs.
func RunRoutes(runs Runs, token string) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+RunsPath, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, runs.List()) })
	show := func(w http.ResponseWriter, r *http.Request) {
		detail, err := runs.Detail(r.PathValue("id"))
		replyOrRefuse(w, http.StatusOK, detail, err)
	}
	mux.HandleFunc("GET "+RunsPath+"/{id}", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("wait") {
			ctx, cancel := context.WithTimeout(r.Context(), LongestWait)
			defer cancel()
			runs.Await(ctx, r.PathValue("id"))
		}
		show(w, r)
	})
	mux.HandleFunc("POST "+RunsPath+"/{id}/stop", requireToken(token, "stopping", func(w http.ResponseWriter, r *http.Request) {
		if err := runs.Stop(r.PathValue("id")); err != nil {
			refuse(w, err)
			return
		}
		show(w, r)
	}))
	return mux
}

// QueueRoutes is RunRoutes with the rest that a server has: submitting, fetching, deleting, and the pages.
func QueueRoutes(q Queue, token string) http.Handler {
	mux := RunRoutes(q, token)
	mux.HandleFunc("POST "+RunsPath, requireToken(token, "submitting", func(w http.ResponseWriter, r *http.Request) {
		allowTransfer(w)
		entry, err := q.Submit(r)
		replyOrRefuse(w, http.StatusCreated, entry, err)
	}))
	mux.HandleFunc("DELETE "+RunsPath+"/{id}", requireToken(token, "deleting", func(w http.ResponseWriter, r *http.Request) {
		replyOrRefuse(w, http.StatusOK, struct{}{}, q.Delete(r.PathValue("id")))
	}))
	mux.HandleFunc("GET "+RunsPath+"/{id}/files", func(w http.ResponseWriter, r *http.Request) {
		write, err := q.Files(r.PathValue("id"))
		if err != nil {
			refuse(w, err)
			return
		}
		allowTransfer(w)
		w.Header().Set("Content-Type", "application/zip")
		archive := zip.NewWriter(w)
		if err := write(archive); err == nil { // Otherwise the archive has no index, and so cannot pass for whole.
			_ = archive.Close() // It fails only if the client has gone.
		}
	})
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { writeList(w, q.List()) })
	mux.HandleFunc("GET "+viewPath, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, listViewOf(q.List())) })
	mux.HandleFunc("/runs/{id}/", func(w http.ResponseWriter, r *http.Request) {
		page, err := q.Page(r.PathValue("id"))
		if err != nil {
			refuse(w, err)
			return
		}
		http.StripPrefix("/runs/"+r.PathValue("id"), page).ServeHTTP(w, r)
	})
	return mux
}

func allowTransfer(w http.ResponseWriter) {
	controller, deadline := http.NewResponseController(w), time.Now().Add(TransferLimit)
	_, _ = controller.SetReadDeadline(deadline), controller.SetWriteDeadline(deadline) // If these fail, so will the transfer.
}

func replyOrRefuse(w http.ResponseWriter, code int, value any, err error) {
	if err != nil {
		refuse(w, err)
		return
	}
	reply(w, code, value)
}

// refuse answers with the error's text, as JSON.
func refuse(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if refusal, ok := errors.AsType[Refusal](err); ok {
		status = refusal.Status
	} else if errors.As(err, new(*spec.Error)) {
		status = http.StatusBadRequest
	}
	reply(w, status, map[string]string{"error": err.Error()})
}
