package grid

import (
	"time"

	"github.com/skerry-ea/skerry/internal/dataset"
)

// The types of this file are stored forms, apart from the working types because
// gob and JSON match fields by name and drop the others without a word. Never
// rename or remove a field. One may be added if its zero means what was meant
// without it; any other change needs a new format, and a reader for the old one.

const recordFormat = 1

// record says who holds a slot, or who coordinates the run. It changes only
// by compare-and-swap, and never expires.
type record struct {
	Format      int          `json:"format"`
	Epoch       int64        `json:"epoch"`
	Holder      string       `json:"holder"`
	Checkpoints []storedBlob `json:"checkpoints,omitempty"` // the newest first
}

type storedBlob struct {
	Name   string `json:"name"`
	Parts  int    `json:"parts"`
	SHA256 string `json:"sha256"`
}

// A stored problem is a format byte, a gob of storedProblem, and then the
// numbers of each column and each matrix as little-endian float64. One with no
// matrices and no labels keeps the first format, which older islands can read.
const (
	problemFormat         = 1
	extendedProblemFormat = 2
)

type storedProblem struct {
	RunFile  []byte
	Data     storedData
	Rows     int
	Matrices []storedMatrix // in the order of let
}

type storedMatrix struct{ Numbers, Columns int }

type storedData struct {
	Columns           []storedColumn
	Dropped, Filtered int
	Reading           storedReading
	Labels, Skipped   []string
	Source            string
}

type storedColumn struct {
	Name   string
	Labels []string
}

type storedReading struct {
	Layout  storedLayout
	Decimal string
	Headers []storedHeader
}

type storedLayout struct {
	HeaderLine int
	Separator  rune
	Sheet      string
}

type storedHeader struct {
	Name, Text string
	Column     int
}

// freezeData leaves out the columns' numbers.
func freezeData(d dataset.Data) storedData {
	r := d.Reading
	s := storedData{
		Dropped: d.Dropped, Filtered: d.Filtered, Labels: d.Labels, Skipped: d.Skipped, Source: d.Source,
		Reading: storedReading{Layout: storedLayout{r.HeaderLine, r.Separator, r.Sheet}, Decimal: r.Decimal},
	}
	for _, column := range d.Columns {
		s.Columns = append(s.Columns, storedColumn{column.Name, column.Labels})
	}
	for _, h := range r.Headers {
		s.Reading.Headers = append(s.Reading.Headers, storedHeader{h.Name, h.Text, h.Column})
	}
	return s
}

func (s storedData) thaw() dataset.Data {
	d := dataset.Data{Dropped: s.Dropped, Filtered: s.Filtered, Labels: s.Labels, Skipped: s.Skipped, Source: s.Source}
	r, layout := &d.Reading, s.Reading.Layout
	r.HeaderLine, r.Separator, r.Sheet, r.Decimal = layout.HeaderLine, layout.Separator, layout.Sheet, s.Reading.Decimal
	for _, column := range s.Columns {
		d.Columns = append(d.Columns, dataset.Column{Name: column.Name, Labels: column.Labels})
	}
	for _, h := range s.Reading.Headers {
		r.Headers = append(r.Headers, dataset.Header{Name: h.Name, Text: h.Text, Column: h.Column})
	}
	return d
}

// An archive is a ZIP file with a file for each checkpoint, and an archiveIndex as JSON.
const (
	archiveFormat    = 1
	archiveIndexFile = "index.json"
)

type archiveIndex struct {
	Format int            `json:"format"`
	Run    string         `json:"run"`
	Slots  []archivedSlot `json:"slots"`
}

type archivedSlot struct {
	Key         string   `json:"key"` // of its record
	Epoch       int64    `json:"epoch"`
	Holder      string   `json:"holder"`
	Checkpoints []string `json:"checkpoints"` // the names of their files, the newest first
}

const ticketFormat = 1

// Ticket is a run that a server has accepted.
type Ticket struct {
	Format    int       `json:"format"`
	ID        string    `json:"id"` // also the name of the run in subjects
	Name      string    `json:"name"`
	Submitted time.Time `json:"submitted"`
	Priority  int       `json:"priority,omitempty"`
	Islands   int       `json:"islands,omitempty"` // that it must have; 0 for its share
	Program   bool      `json:"program,omitempty"` // it needs islands that start programs
	Each      bool      `json:"each,omitempty"`    // it is made of many runs
	Stopped   bool      `json:"stopped,omitempty"` // by a user

	Files []TicketFile `json:"files,omitempty"` // until it has ended; the run file first
	End   *TicketEnd   `json:"end,omitempty"`
}

// TicketFile is a file that came with a run.
type TicketFile struct {
	Name  string     `json:"name"`
	Bytes int64      `json:"bytes"`
	Blob  storedBlob `json:"blob"`
}

// TicketEnd is how a run has ended.
type TicketEnd struct {
	At          time.Time `json:"at"`
	State       string    `json:"state"`
	ExitCode    int       `json:"exit_code"`
	Error       string    `json:"error,omitempty"`
	Objective   *float64  `json:"objective,omitempty"`
	Evaluations int64     `json:"evaluations"`
}
