package grid

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skerry-ea/skerry/internal/core"
)

// Queue is a server's store: a ticket for each run, and the files of those that have not ended.
type Queue struct{ store *Store }

const ticketFormat = 1

// Ticket is a run that a server has accepted. It is a stored form, as are the types in stored.go.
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

// OpenQueue makes the store of a server, or opens the one that there is.
func (c *Conn) OpenQueue(ctx context.Context, name string, config StoreConfig) (*Queue, error) {
	store, _, err := c.CreateStore(ctx, name, config)
	return &Queue{store}, err
}

// Tickets returns them all, the oldest first.
func (q *Queue) Tickets(ctx context.Context) ([]Ticket, error) {
	keys, err := q.store.keys(ctx, "ticket.*")
	if err != nil {
		return nil, err
	}
	tickets := make([]Ticket, len(keys))
	for i, key := range keys {
		value, _, err := q.store.read(ctx, key)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(value, &tickets[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		if tickets[i].Format != ticketFormat {
			return nil, core.FormatError{What: "the record of " + key, Found: tickets[i].Format, Known: ticketFormat}
		}
	}
	slices.SortFunc(tickets, func(a, b Ticket) int { return a.Submitted.Compare(b.Submitted) })
	return tickets, nil
}

// Save writes a ticket, over the one that its run had.
func (q *Queue) Save(ctx context.Context, t Ticket) error {
	t.Format = ticketFormat
	value, err := json.Marshal(t)
	if err != nil {
		return err
	}
	return q.store.write(ctx, "ticket."+t.ID, value)
}

// Remove deletes a run's ticket.
func (q *Queue) Remove(ctx context.Context, run string) error {
	_, err := persist(ctx, q.store, func(ctx context.Context) (any, error) {
		return nil, q.store.stream.Purge(ctx, jetstream.WithPurgeSubject(q.store.prefix+"ticket."+run))
	})
	return err
}

// PutFile stores a file of a ticket, and lists it there.
func (q *Queue) PutFile(ctx context.Context, t *Ticket, name string, content io.Reader) error {
	file := TicketFile{Name: name}
	var readErr error
	blob, err := q.store.putPieces(ctx, fmt.Sprintf("file.%s.%d", t.ID, len(t.Files)), func(yield func([]byte) bool) {
		for {
			var piece []byte
			piece, readErr = io.ReadAll(io.LimitReader(content, int64(q.store.partBytes())))
			file.Bytes += int64(len(piece))
			if readErr != nil || len(piece) == 0 || !yield(piece) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	file.Blob = storedBlob(blob)
	t.Files = append(t.Files, file)
	return readErr
}

// File returns the bytes of a file.
func (q *Queue) File(ctx context.Context, f TicketFile) ([]byte, error) {
	return q.store.Get(ctx, Blob(f.Blob))
}

// Release deletes a run's stream and then its files, so that Held lists it for as long as anything is left.
func (q *Queue) Release(ctx context.Context, run string) error {
	ofRun := *q.store
	ofRun.run = run
	if err := ofRun.Delete(ctx); err != nil {
		return err
	}
	return q.store.purge(ctx, "file."+run+".*")
}

// Held lists the runs that have files in the store.
func (q *Queue) Held(ctx context.Context) (runs []string, err error) {
	const stem = "blob.file."
	keys, err := q.store.keys(ctx, stem+">")
	for _, key := range keys {
		run, _, _ := strings.Cut(strings.TrimPrefix(key, stem), ".")
		runs = append(runs, run)
	}
	return slices.Compact(runs), err
}
