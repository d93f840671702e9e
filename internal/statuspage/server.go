// Package statuspage serves a snapshot of a run, as a page and as JSON, and
// answers a scheduler's probes.
package statuspage

import (
	"crypto/subtle"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/spec"
)

// Snapshot is a run at one moment.
type Snapshot struct {
	Result  spec.Result
	History []convergence.Sample
}

// Server is a running status server.
type Server struct {
	Scheme   string
	http     http.Server
	listener net.Listener
}

// Config is what a server is made from.
type Config struct {
	Address  string
	Token    string          // which requests need, off loopback
	TLS      *tls.Config     // used off loopback, if it is not nil
	Snapshot func() Snapshot // nil to serve the probes alone
	Ready    func() bool
}

// Serve starts to serve.
func Serve(c Config) (*Server, error) {
	listener, err := net.Listen("tcp", c.Address)
	if err != nil {
		return nil, fmt.Errorf("serve the status page: %w", err)
	}
	s := &Server{listener: listener, Scheme: "http"}
	onLoopback := s.Address().IP.IsLoopback()
	if c.TLS != nil && !onLoopback {
		s.listener, s.Scheme = tls.NewListener(listener, c.TLS), "https"
	}
	s.http.Handler, s.http.ErrorLog = handler(c, onLoopback), log.New(io.Discard, "", 0)
	s.http.ReadHeaderTimeout, s.http.WriteTimeout, s.http.IdleTimeout = 10*time.Second, 30*time.Second, time.Minute
	go func() { _ = s.http.Serve(s.listener) }() // It ends with Close.
	return s, nil
}

func handler(c Config, onLoopback bool) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { writePage(w, c.Snapshot()) })
	routes.HandleFunc("GET /api/v1/status", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(c.Snapshot().Result) // The client has gone.
	})
	open := http.NewServeMux()
	if c.Snapshot != nil {
		open.Handle("/", guard(routes, c.Token, onLoopback))
	}
	open.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	open.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !c.Ready() {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return open
}

// Address is where the server listens.
func (s *Server) Address() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Close stops the server without waiting for any browser.
func (s *Server) Close() { _ = s.http.Close() }

// guard lets in the holders of the token, and on loopback anyone who asks for
// loopback by name: a web page that has rebound its own name to it does not.
func guard(next http.Handler, token string, onLoopback bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-store")
		switch {
		case hasToken(r, token) || onLoopback && isLoopback(r.Host):
			next.ServeHTTP(w, r)
		case onLoopback:
			http.Error(w, "ask for localhost or 127.0.0.1", http.StatusForbidden)
		default:
			w.Header().Set("WWW-Authenticate", `Basic realm="any user name, and the run's token"`)
			http.Error(w, "give the run's token as a bearer token, or as the password", http.StatusUnauthorized)
		}
	})
}

func hasToken(r *http.Request, token string) bool {
	given, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		_, given, ok = r.BasicAuth()
	}
	return ok && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
}

func isLoopback(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = strings.Trim(hostPort, "[]")
	}
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
