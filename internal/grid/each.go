package grid

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/sweep"
)

// requestPiece is a part of a worker's request, whose outcome may be larger than a message.
type requestPiece struct {
	From   sweep.Worker `json:"from"`
	Offset int          `json:"offset"`
	Total  int          `json:"total"`
	Bytes  []byte       `json:"bytes"`
}

// Runs sends a worker's request to the coordinator of a run file that has "each", and returns the response.
func (c *Conn) Runs(ctx context.Context, run string, r sweep.Request) (response sweep.Response, err error) {
	whole, err := json.Marshal(r)
	if err != nil {
		return response, err
	}
	piece, size := requestPiece{From: r.Worker, Total: len(whole)}, max(1, min(int(c.NATS.MaxPayload()), maxMessageBytes)/2)
	for piece.Bytes = range slices.Chunk(whole, size) {
		if response, err = ask[sweep.Response](ctx, c, subject(run, "runs"), piece); err != nil {
			return response, err
		}
		piece.Offset += len(piece.Bytes)
	}
	return response, nil
}

// OnRuns answers those requests, one at a time.
func (c *Conn) OnRuns(run string, answer sweep.Exchange) error {
	begun := map[sweep.Worker][]byte{}
	return serve(c, subject(run, "runs"), "", func(piece requestPiece) (response sweep.Response, err error) {
		joined := begun[piece.From]
		delete(begun, piece.From)
		if piece.Offset == 0 {
			joined = nil
		} else if piece.Offset != len(joined) {
			return response, fmt.Errorf("a piece of a request from slot %d that follows no other", piece.From.Island)
		}
		joined = append(joined, piece.Bytes...)
		if len(joined) < piece.Total {
			begun[piece.From] = joined
			return response, nil
		}
		var r sweep.Request
		if err := json.Unmarshal(joined, &r); err != nil {
			return response, err
		}
		return answer(r)
	})
}
