package statuspage

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/skerry-ea/skerry/internal/trials"
)

const (
	// viewPath is the route that a live page asks, again and again.
	viewPath = "/api/v1/view"
	refresh  = time.Second
	// listingRate is the most bytes a second that go into listings, so a large one is renewed less often.
	listingRate = 200_000
)

// Home tells a live page which run it follows, and where the report will be. A server's run has none: its page has its id, and becomes its report.
type Home struct {
	Run    string `json:"run"`
	Report string `json:"report"`
}

// feed answers a page with the latest view, and with the listing unless the page has that. All pages share one encoding of each.
type feed struct {
	snapshot func() Snapshot
	home     *Home
	closing  chan struct{} // once it is closed, each request gets a fresh view

	mu         sync.Mutex
	current    encoded
	made       time.Time
	isLast     bool
	listed     *trials.Listing // what the current listing was made from
	listingDue time.Time
}

// encoded is one moment of a run, as JSON.
type encoded struct {
	view, listing []byte
	edition       string // of the listing; empty if there is none
}

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (f *feed) latest() (encoded, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isLast || !isClosed(f.closing) && time.Since(f.made) < refresh*9/10 {
		return f.current, nil
	}
	s, now := f.snapshot(), time.Now()
	data, err := json.Marshal(viewOf(s, s.Final))
	if err != nil {
		return encoded{}, err
	}
	f.current.view, f.made, f.isLast = data, now, s.Final
	if s.Trials != nil && s.Trials != f.listed && (s.Final || now.After(f.listingDue)) {
		if data, err = json.Marshal(listingOf(s)); err != nil {
			return encoded{}, err
		}
		f.current.listing, f.current.edition, f.listed = data, strconv.FormatInt(now.UnixNano(), 36), s.Trials
		f.listingDue = now.Add(time.Duration(len(data)) * time.Second / listingRate)
	}
	return f.current, nil
}

func (f *feed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e, err := f.latest()
	if err != nil {
		refuse(w, err)
		return
	}
	if e.edition == r.URL.Query().Get("edition") {
		e.listing = nil
	}
	e.write(w, f.home)
}

func (e encoded) write(w http.ResponseWriter, home *Home) {
	place, _ := json.Marshal(home) // It holds only text.
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"home":%s,"view":%s`, place, e.view)
	if e.listing != nil {
		fmt.Fprintf(w, `,"edition":%q,"listing":%s`, e.edition, e.listing)
	}
	fmt.Fprintln(w, "}")
}
