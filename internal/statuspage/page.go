package statuspage

import (
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"net/http"
	"strings"

	"github.com/skerry-ea/skerry/internal/convergence"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{"chart": newChart}).Parse(pageSource))

func writePage(w http.ResponseWriter, s Snapshot) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = page.Execute(w, s) // The client has gone.
}

// chart is the best objective against time, in a box of 600 by 200.
type chart struct {
	Path             string
	Top, Bottom, End float64
	Logarithmic      bool
}

func newChart(history []convergence.Sample) chart {
	first, last := history[0], history[len(history)-1]
	c := chart{Top: max(first.Objective, last.Objective), Bottom: min(first.Objective, last.Objective), End: last.Seconds}
	scale := func(y float64) float64 { return y / 2 } // No difference of halves overflows.
	if c.Logarithmic = c.Bottom > 0 && c.Top > 100*c.Bottom; c.Logarithmic {
		scale = math.Log
	}
	share := func(part, whole float64) float64 { return part / max(whole, math.SmallestNonzeroFloat64) }
	var path strings.Builder
	for i, s := range history {
		format := "H%.1fV%.1f"
		if i == 0 {
			format = "M%.1f %.1f"
		}
		fmt.Fprintf(&path, format, 600*share(s.Seconds, c.End), 200*share(scale(c.Top)-scale(s.Objective), scale(c.Top)-scale(c.Bottom)))
	}
	c.Path = path.String()
	return c
}
