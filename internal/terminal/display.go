// Package terminal writes a run for a person to read: how it is going, and its answer.
package terminal

import (
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/term"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

// Display tells a person how the run is going: in one live line on a terminal,
// and elsewhere in a line every ten seconds.
type Display struct {
	to       io.Writer
	terminal *os.File
	printed  time.Time
	noted    map[string]bool
}

// NewDisplay writes to a terminal, a file or a pipe.
func NewDisplay(to io.Writer) *Display {
	d := &Display{to: to, printed: time.Now(), noted: map[string]bool{}}
	if file, ok := to.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		d.terminal = file
	}
	return d
}

// Opening is what a run says when it starts.
type Opening struct {
	Devices     []string // of each local island
	Advice      string   // on a GPU that OpenCL cannot see
	Page        string   // the status page's address, with its key
	Fingerprint string   // of its self-signed certificate, if browsers get that
	Folder      string
	HasReport   bool // the page ends with the run, and a report takes its place
	JoinCommand string
	JoinSecrets []string // the variables that the command needs
}

// Open says what runs where, given the result so far.
func (d *Display) Open(r spec.Result, o Opening) {
	var devices []string
	for _, device := range o.Devices {
		if !slices.Contains(devices, device) {
			devices = append(devices, device)
		}
	}
	what := "waiting for islands"
	if r.Stop != "" {
		what = "the run has finished already; other stop settings would take it further"
	} else if len(devices) > 0 {
		what = fmt.Sprintf("%d island(s) on %s", len(o.Devices), strings.Join(devices, ", "))
	}
	fmt.Fprintf(d.to, "%s: %s\n", Printable(r.Name), Printable(what))
	if r.Evaluations > 0 && r.Stop == "" {
		fmt.Fprintf(d.to, "resuming after %.1f s and %s evaluations\n", r.Seconds, humanize.Comma(r.Evaluations))
	}
	if o.Advice != "" {
		fmt.Fprintln(d.to, o.Advice)
	}
	writeLabelled(d.to, "status page", o.Page)
	if o.HasReport {
		writeContinued(d.to, "only until the run ends; then report.html has it all")
	}
	if o.Fingerprint != "" {
		writeLabelled(d.to, "certificate", "self-signed, with the SHA-256 fingerprint "+o.Fingerprint)
	}
	writeLabelled(d.to, "results in", Printable(o.Folder))
	writeLabelled(d.to, "to join", o.JoinCommand)
	if len(o.JoinSecrets) > 0 {
		writeContinued(d.to, "with "+english.WordSeries(o.JoinSecrets, "and")+" in its environment")
	}
}

// writeLabelled writes a line of the opening or the closing, unless its text is empty.
func writeLabelled(to io.Writer, label, text string) {
	if text != "" {
		fmt.Fprintf(to, "%-12s %s\n", label, text)
	}
}

func writeContinued(to io.Writer, text string) { writeLabelled(to, "", text) }

// counts matches the parts of a note that change as the run goes on.
var counts = regexp.MustCompile(`\d+| point\(s\).*`)

// Progress shows the result so far, and any new notes.
func (d *Display) Progress(r spec.Result) {
	for _, note := range r.Notes {
		// A note whose counts have moved on is the same note.
		if kind := counts.ReplaceAllString(note[:min(len(note), 60)], ""); !d.noted[kind] {
			d.noted[kind] = true
			d.Note(note)
		}
	}
	if d.terminal != nil {
		width, _, err := term.GetSize(int(d.terminal.Fd()))
		if err != nil || width < 2 {
			width = 80
		}
		fmt.Fprintf(d.to, "\r%.*s\x1b[K", width-1, progressLine(r))
	} else if time.Since(d.printed) >= 10*time.Second {
		d.printed = time.Now()
		fmt.Fprintln(d.to, progressLine(r))
	}
}

// Note writes a note on a line of its own.
func (d *Display) Note(note string) {
	d.Clear()
	WriteNote(d.to, note)
}

// Clear takes the live line away.
func (d *Display) Clear() {
	if d.terminal != nil {
		fmt.Fprint(d.to, "\r\x1b[K")
	}
}

func progressLine(r spec.Result) string {
	waits := "waiting for " + Printable(r.WaitsFor)
	if r.WaitsFor != "" && r.Evaluations == 0 {
		return waits
	}
	best := "best none"
	switch {
	case r.Runs != nil:
		best = runsText(&r)
	case r.Front != nil:
		best = fmt.Sprintf("%d point(s) on the front", len(r.Front))
	case r.Feasible:
		best = "best " + digits.Objective(r.Objective)
	case !math.IsNaN(r.Objective):
		best = "best not yet feasible"
	}
	if r.WaitsFor != "" {
		return fmt.Sprintf("%.1f s  %s  %s", r.Seconds, best, waits)
	}
	running := 0
	for _, island := range r.Islands {
		if island.State == spec.Running {
			running++
		}
	}
	return fmt.Sprintf("%.1f s  %s  %s evaluations (%s/s)  %d of %d islands", r.Seconds, best,
		brief(float64(r.Evaluations)), brief(float64(r.Evaluations)/max(r.Seconds, 0.001)), running, len(r.Islands))
}

func brief(x float64) string { return strings.TrimSpace(humanize.SIWithDigits(x, 1, "")) }
