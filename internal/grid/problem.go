package grid

import (
	"bytes"
	"context"
	"encoding/gob"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// A stored problem is a format byte and a gob of bundle.
const problemFormat = 1

type bundle struct {
	RunFile []byte
	Data    problem.Data
}

// PutProblem stores all that an island needs to know of a run, in place of
// what was there. The same problem and settings give the same blob.
func (s *Store) PutProblem(ctx context.Context, p *problem.Problem) (Blob, error) {
	data := bytes.NewBuffer([]byte{problemFormat})
	if err := gob.NewEncoder(data).Encode(bundle{p.Run.YAML(), p.Data}); err != nil {
		return Blob{}, err
	}
	name := "problem." + core.Checksum(data.Bytes())[:16]
	if err := s.sweep(ctx, "problem", func(string) bool { return true }); err != nil {
		return Blob{}, err
	}
	return s.put(ctx, name, data.Bytes())
}

// DecodeProblem reads a blob that PutProblem stored.
func DecodeProblem(data []byte) (*problem.Problem, error) {
	if err := core.CheckFormat("the problem", data, problemFormat); err != nil {
		return nil, err
	}
	var b bundle
	if err := gob.NewDecoder(bytes.NewReader(data[1:])).Decode(&b); err != nil {
		return nil, err
	}
	run, err := spec.Parse("run.yaml", b.RunFile)
	if err != nil {
		return nil, err
	}
	return problem.WithData(run, b.Data)
}
