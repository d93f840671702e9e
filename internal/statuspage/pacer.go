package statuspage

import (
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	// mostHeld leaves a browser two of the six connections that it opens to a host, so that it can always stop a run or open a page.
	mostHeld = 4
	// turnaround is the time that a page has between an answer and its next request, when the server is closing.
	turnaround = 150 * time.Millisecond
)

// pacer holds a page's request for a view with ?wait until the next one is due, or the server closes. So a page
// gets the last view of a run that exits at once. A peer's further pages are answered now, and told to pause by themselves.
type pacer struct {
	closing chan struct{}

	mu       sync.Mutex
	held     map[string]int // by peer
	answered time.Time      // when a page was last answered, before the server began to close
}

func newPacer() *pacer { return &pacer{closing: make(chan struct{}), held: map[string]int{}} }

func (p *pacer) pace(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, viewPath) {
			next.ServeHTTP(w, r)
			return
		}
		if r.URL.Query().Has("wait") && !p.hold(r) {
			w.Header().Set("Retry-After", "1")
		}
		if !isClosed(p.closing) {
			p.mu.Lock()
			p.answered = time.Now()
			p.mu.Unlock()
		}
		next.ServeHTTP(w, r)
	})
}

// hold waits, and reports whether the peer had room for that.
func (p *pacer) hold(r *http.Request) bool {
	peer, _, _ := net.SplitHostPort(r.RemoteAddr) // Peers with no address count as one.
	defer p.count(peer, -1)
	if p.count(peer, 1) > mostHeld {
		return false
	}
	select {
	case <-time.After(refresh):
	case <-p.closing:
	case <-r.Context().Done():
	}
	return true
}

func (p *pacer) count(peer string, change int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held[peer] += change
	if p.held[peer] == 0 {
		delete(p.held, peer)
	}
	return p.held[peer]
}

// close lets go of the requests that are held, and waits for a page that is between two.
func (p *pacer) close() {
	close(p.closing)
	p.mu.Lock()
	answered := p.answered
	p.mu.Unlock()
	time.Sleep(time.Until(answered.Add(turnaround)))
}
