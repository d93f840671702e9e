package terminal

import (
	"cmp"
	"io"
	"net/url"
)

// Closing is what a command says last, after its answer and its error. Any part may be empty.
type Closing struct {
	Resume, Fetch string // commands
	ReportFile    string // an absolute path
	ReportPage    string // the address of a report that is on a server
}

// Write ends with the report, as an address that can be clicked or pasted into a browser.
func (c Closing) Write(to io.Writer) {
	file := ""
	if c.ReportFile != "" {
		file = (&url.URL{Scheme: "file", Path: c.ReportFile}).String()
	}
	writeLabelled(to, "to resume", c.Resume)
	writeLabelled(to, "to fetch", c.Fetch)
	writeLabelled(to, "report", cmp.Or(file, c.ReportPage))
}
