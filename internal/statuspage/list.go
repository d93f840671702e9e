package statuspage

import (
	_ "embed"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/spec"
)

//go:embed web/list.html
var listSource string

var listTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("list").Funcs(template.FuncMap{
		"comma": humanize.Comma, "ago": humanize.Time,
		"number": func(x *float64) string { return strconv.FormatFloat(*x, 'g', 8, 64) },
	}).Parse(listSource))
})

// mostEndedShown keeps the page of a long-lived server small.
const mostEndedShown = 500

// writeList writes a server's front page: the runs that have not ended, and then the latest of the others.
func writeList(w http.ResponseWriter, entries []Entry, key string) {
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
	shown := ended[:min(len(ended), mostEndedShown)]
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = listTemplate().Execute(w, map[string]any{ // The client has gone.
		"Style": template.CSS(thePage().style), "Key": key, "Runs": slices.Concat(running, queued, shown),
		"Running": len(running), "Queued": len(queued), "Ended": len(ended), "Older": len(ended) - len(shown),
	})
}
