package grid

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// A stored problem is a format byte, a gob of bundle, and then the numbers of
// each column as little-endian float64.
const problemFormat = 1

type bundle struct {
	RunFile []byte
	Data    problem.Data // without its numbers
	Rows    int
}

// PutProblem stores all that an island needs to know of a run, in place of
// what was there. The same problem and settings give the same blob.
func (s *Store) PutProblem(ctx context.Context, p *problem.Problem) (Blob, error) {
	head, err := encodeHead(p)
	if err != nil {
		return Blob{}, err
	}
	name := "problem." + core.Checksum(slices.Concat(head, []byte(p.Digest)))[:16] // The digest covers the numbers.
	if err := s.sweep(ctx, "problem", func(string) bool { return true }); err != nil {
		return Blob{}, err
	}
	return s.putParts(ctx, name, func(yield func([]byte) bool) {
		for part := range slices.Chunk(head, partBytes) {
			if !yield(part) {
				return
			}
		}
		for _, column := range p.Data.Columns {
			for part := range column.Bytes {
				if !yield(part) {
					return
				}
			}
		}
	})
}

func encodeHead(p *problem.Problem) ([]byte, error) {
	b := bundle{p.Run.YAML(), p.Data, p.Data.Rows()}
	b.Data.Columns = slices.Clone(b.Data.Columns)
	for i := range b.Data.Columns {
		b.Data.Columns[i].Numbers = nil
	}
	head := bytes.NewBuffer([]byte{problemFormat})
	err := gob.NewEncoder(head).Encode(b)
	return head.Bytes(), err
}

// DecodeProblem reads a blob that PutProblem stored.
func DecodeProblem(data []byte) (*problem.Problem, error) {
	if err := core.CheckFormat("the problem", data, problemFormat); err != nil {
		return nil, err
	}
	var b bundle
	rest := bytes.NewBuffer(data[1:])
	if err := gob.NewDecoder(rest).Decode(&b); err != nil {
		return nil, err
	}
	if err := b.takeNumbers(rest.Bytes()); err != nil {
		return nil, err
	}
	if large := 1 << 20; b.Rows*len(b.Data.Columns) > large {
		debug.FreeOSMemory() // The blob must be gone before a driver makes its own copies.
	}
	run, err := spec.Parse("run.yaml", b.RunFile)
	if err != nil {
		return nil, err
	}
	return problem.WithData(run, b.Data)
}

// takeNumbers lays the columns end to end in one array.
func (b *bundle) takeNumbers(raw []byte) error {
	if b.Rows < 0 || b.Rows > len(raw) || len(raw) != 8*b.Rows*len(b.Data.Columns) {
		return fmt.Errorf("the problem has %d bytes for %d rows of %d columns", len(raw), b.Rows, len(b.Data.Columns))
	}
	all := make([]float64, len(raw)/8)
	for i := range all {
		all[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:]))
	}
	for i := range b.Data.Columns {
		b.Data.Columns[i].Numbers = all[i*b.Rows:][:b.Rows]
	}
	return nil
}
