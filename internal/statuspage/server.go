// Package statuspage serves a snapshot of a run, as a page, as JSON and as metrics, and
// answers a scheduler's probes.
package statuspage

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"
)

// Server is a running status server.
type Server struct {
	http     http.Server
	listener net.Listener
	pacer    *pacer
}

// Config is what a server is made from.
type Config struct {
	Address  string
	Key      string          // which lets a request read
	Token    string          // which lets it read, and stop the run
	TLS      *tls.Config     // offered beside plain HTTP, if it is not nil
	Snapshot func() Snapshot // nil unless the server has just one run
	Home     *Home           // likewise
	Runs     http.Handler    // what RunRoutes or QueueRoutes gives; with no Snapshot either, the probes are alone
	Ready    func() bool
	Stop     func()
}

// Serve starts to serve.
func Serve(c Config) (*Server, error) {
	listener, err := net.Listen("tcp", c.Address)
	if err != nil {
		return nil, fmt.Errorf("serve the status page: %w", err)
	}
	s := &Server{listener: listener, pacer: newPacer()}
	if c.TLS != nil {
		s.listener, s.http.ConnContext = dualListener{listener, c.TLS}, withConn
	}
	s.http.Handler, s.http.ErrorLog = handler(c, s.pacer), log.New(io.Discard, "", 0)
	s.http.ReadHeaderTimeout, s.http.WriteTimeout, s.http.IdleTimeout = 10*time.Second, 30*time.Second, time.Minute
	go func() { _ = s.http.Serve(s.listener) }() // It ends with Close.
	return s, nil
}

// Address is where the server listens.
func (s *Server) Address() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Close gives open pages a moment to take a last view, and waits for none beyond that.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	s.pacer.close()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // Its listener is closed already.
	}
}
