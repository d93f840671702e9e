package statuspage

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

const (
	refresh = time.Second
	// patience is how long a browser may take over one view before it is dropped.
	patience = 30 * time.Second
)

// feed streams views as server-sent events. All pages share one encoding of
// each, and a slow page misses views rather than queueing them.
type feed struct {
	snapshot func() Snapshot
	closing  chan struct{} // each page then gets a last view

	mu      sync.Mutex
	message []byte
	made    time.Time
	last    bool
}

func (f *feed) latest(last bool) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.last && (last || time.Since(f.made) >= refresh*9/10) {
		data, err := json.Marshal(viewOf(f.snapshot(), last))
		if err != nil {
			return nil, err
		}
		f.message, f.made, f.last = fmt.Appendf(nil, "data: %s\n\n", data), time.Now(), last
	}
	return f.message, nil
}

func (f *feed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // for a proxy
	stream := http.NewResponseController(w)
	for last := false; ; {
		message, err := f.latest(last)
		if err == nil {
			_ = stream.SetWriteDeadline(time.Now().Add(patience)) // The write fails too.
			_, err = w.Write(message)
		}
		if err != nil || stream.Flush() != nil || last {
			return
		}
		select {
		case <-r.Context().Done():
			return
		case <-f.closing:
			last = true
		case <-time.After(refresh):
		}
	}
}
