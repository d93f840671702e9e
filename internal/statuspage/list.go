package statuspage

import (
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/spec"
)

// listPage is a server's front page.
var listPage = sync.OnceValue(func() page {
	return newPage(thePage().style, webFiles("list.html"), webFiles("dom.js", "numbers.js", "list.js"))
})

// mostEndedShown keeps the page of a long-lived server small.
const mostEndedShown = 500

// listView is what that page's script is given: the runs that have not ended, and then the latest of the others.
type listView struct {
	Runs    []listedRun `json:"runs"`
	Running int         `json:"running"`
	Queued  int         `json:"queued"`
	Ended   int         `json:"ended"`
}

type listedRun struct {
	Entry
	Standing string `json:"standing"`
	Age      string `json:"age"` // by the server's clock
}

func listViewOf(entries []Entry) listView {
	var running, queued, ended []Entry
	for _, e := range entries {
		switch e.State {
		case spec.Running:
			running = append(running, e)
		case Queued:
			queued = append(queued, e)
		default:
			ended = append(ended, e)
		}
	}
	slices.Reverse(ended)
	v := listView{Runs: []listedRun{}, Running: len(running), Queued: len(queued), Ended: len(ended)}
	for _, e := range slices.Concat(running, queued, ended[:min(len(ended), mostEndedShown)]) {
		v.Runs = append(v.Runs, listedRun{e, e.Standing(), humanize.Time(e.Submitted)})
	}
	return v
}

// writeList writes the page with its first view inside it.
func writeList(w http.ResponseWriter, entries []Entry) {
	data, err := json.Marshal(listViewOf(entries))
	if err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", listPage().policy+"; frame-ancestors 'none'")
	_ = listPage().write(w, dataStart+string(data)+dataEnd) // It fails only if the client has gone.
}
