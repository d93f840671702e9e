package statuspage

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/skerry-ea/skerry/internal/trials"
)

const (
	refresh = time.Second
	// patience is how long a browser may take over one view before it is dropped.
	patience = 30 * time.Second
	// listingRate is the most bytes a second that go into listings, so a large one is renewed less often.
	listingRate = 200_000
)

// feed streams views as server-sent events. All pages share one encoding of
// each, and a slow page misses views rather than queueing them.
type feed struct {
	snapshot func() Snapshot
	closing  chan struct{} // each page then gets a last view

	mu         sync.Mutex
	current    messages
	made       time.Time
	last       bool
	listingDue time.Time
}

// messages are the encoded events of one moment.
type messages struct {
	view, listing []byte
	listed        *trials.Listing // what that listing was made from
}

func (f *feed) latest(last bool) (messages, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.last || !last && time.Since(f.made) < refresh*9/10 {
		return f.current, nil
	}
	s, now := f.snapshot(), time.Now()
	data, err := json.Marshal(viewOf(s, last))
	if err != nil {
		return messages{}, err
	}
	f.current.view, f.made, f.last = fmt.Appendf(nil, "data: %s\n\n", data), now, last
	if s.Trials != f.current.listed && (last || s.Final || now.After(f.listingDue)) {
		if data, err = json.Marshal(listingOf(s)); err != nil {
			return messages{}, err
		}
		f.current.listing, f.current.listed = fmt.Appendf(nil, "event: listing\ndata: %s\n\n", data), s.Trials
		f.listingDue = now.Add(time.Duration(len(data)) * time.Second / listingRate)
	}
	return f.current, nil
}

func (f *feed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // for a proxy
	stream := http.NewResponseController(w)
	var listed *trials.Listing // what this page has
	for last := false; ; {
		m, err := f.latest(last)
		_ = stream.SetWriteDeadline(time.Now().Add(patience)) // The write fails too.
		if err == nil && m.listed != listed {
			listed = m.listed
			_, err = w.Write(m.listing)
		}
		if err == nil {
			_, err = w.Write(m.view)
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
