package statuspage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/skerry-ea/skerry/internal/convergence"
)

func handler(c Config, p *pacer) http.Handler {
	open := http.NewServeMux()
	open.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	open.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !c.Ready() {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	guarded := c.Runs
	if c.Snapshot != nil {
		guarded = routes(c, p.closing)
	}
	if guarded != nil {
		open.Handle("/", requireTLS(guard(p.pace(guarded), c.Key, c.Token)))
	}
	return open
}

// RunPage is the page and the routes of one run of a queue. Closing ended says that its result is final.
func RunPage(snapshot func() Snapshot, stop func(), token string, ended chan struct{}) http.Handler {
	return routes(Config{Snapshot: snapshot, Stop: stop, Token: token}, ended)
}

// EndedPage is RunPage for a run that has ended. Its report, if it has one, stands in for the live page.
func EndedPage(final Snapshot, report []byte, token string) http.Handler {
	ended := make(chan struct{})
	close(ended)
	mux := http.NewServeMux()
	mux.Handle("/", RunPage(func() Snapshot { return final }, func() {}, token, ended))
	if report != nil {
		mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'") // It has the rest of its policy, which an upgrade may have changed.
			_, _ = w.Write(report)                                              // It fails only if the client has gone.
		})
	}
	// A page that is still open gets its last view from the report, which holds more than the result does.
	if _, data, found := bytes.Cut(report, []byte(dataStart)); found {
		view, _, _ := bytes.Cut(data, []byte(dataEnd))
		mux.HandleFunc("GET "+viewPath, func(w http.ResponseWriter, _ *http.Request) { encoded{view: view}.write(w, nil) })
	}
	return mux
}

func routes(c Config, closing chan struct{}) http.Handler {
	mux := http.NewServeMux()
	if c.Runs != nil {
		mux.Handle(RunsPath, c.Runs)
		mux.Handle(RunsPath+"/", c.Runs)
	}
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = thePage().write(w, "") // It fails only if the client has gone.
	})
	mux.Handle("GET "+viewPath, &feed{snapshot: c.Snapshot, home: c.Home, closing: closing})
	mux.Handle("GET /metrics", metricsHandler(c.Snapshot))
	mux.HandleFunc("GET /api/v1/status", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, c.Snapshot().Result) })
	mux.HandleFunc("GET /api/v1/variables", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, c.Snapshot().Variables) })
	mux.HandleFunc("GET /api/v1/history", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, append([]convergence.Sample{}, c.Snapshot().History...))
	})
	mux.HandleFunc("GET /api/v1/result", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("wait") && !c.Snapshot().Final {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // If this fails, so will the write.
			select {
			case <-closing:
			case <-r.Context().Done():
			}
		}
		if s := c.Snapshot(); s.Final {
			reply(w, http.StatusOK, s.Result)
		} else {
			reply(w, http.StatusAccepted, s.Result)
		}
	})
	mux.HandleFunc("POST /api/v1/stop", requireToken(c.Token, "stopping", func(w http.ResponseWriter, _ *http.Request) {
		c.Stop()
		reply(w, http.StatusOK, c.Snapshot().Result)
	}))
	return mux
}

func reply(w http.ResponseWriter, code int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(value) // It fails only if the client has gone.
}
