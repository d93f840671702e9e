package grid

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
)

// Queue is a server's store: a ticket for each run, and the files of those that have not ended.
type Queue struct{ store *Store }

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
	return q.store.remove(ctx, "ticket."+run)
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
