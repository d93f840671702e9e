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
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// PutProblem stores all that an island needs to know of a run, in place of
// what was there. The same problem and settings give the same blob.
func (s *Store) PutProblem(ctx context.Context, t *task.Task) (Blob, error) {
	head, err := encodeHead(t)
	if err != nil {
		return Blob{}, err
	}
	name := "problem." + core.Checksum(slices.Concat(head, []byte(t.Digest)))[:16] // The digest covers the numbers.
	if err := s.purge(ctx, "problem.*"); err != nil {
		return Blob{}, err
	}
	return s.putPieces(ctx, name, func(yield func([]byte) bool) {
		if !yield(head) {
			return
		}
		arrays := slices.Clone(t.Data.Columns)
		for _, d := range t.Run.Matrices() {
			arrays = append(arrays, dataset.Column{Numbers: d.Matrix.Numbers})
		}
		for _, column := range arrays {
			for piece := range column.Bytes {
				if !yield(piece) {
					return
				}
			}
		}
	})
}

// folderRemarkBytes is room for the comments that a run's folder adds to the run file.
const folderRemarkBytes = 8 << 10

func encodeHead(t *task.Task) ([]byte, error) {
	format, stored := byte(problemFormat), storedProblem{RunFile: t.Run.YAML(), Data: freezeData(t.Data), Rows: t.Data.Rows()}
	if len(stored.RunFile) > spec.MaxFileBytes-folderRemarkBytes {
		return nil, t.Run.ErrorAt("", 0, fmt.Sprintf("with its defaults filled in, the run file is over the limit of %d MiB; use arrays and matrix files", spec.MaxFileBytes>>20))
	}
	for _, d := range t.Run.Matrices() {
		format, stored.Matrices = extendedProblemFormat, append(stored.Matrices, storedMatrix{len(d.Matrix.Numbers), d.Matrix.Columns})
	}
	if t.Run.Data.Labels != nil {
		format = extendedProblemFormat
	}
	head := bytes.NewBuffer([]byte{format})
	err := gob.NewEncoder(head).Encode(stored)
	return head.Bytes(), err
}

// DecodeProblem reads a blob that PutProblem stored.
func DecodeProblem(blob []byte) (*task.Task, error) {
	if err := core.CheckFormat("the problem", blob, extendedProblemFormat); err != nil && !bytes.HasPrefix(blob, []byte{problemFormat}) {
		return nil, err
	}
	var stored storedProblem
	rest := bytes.NewBuffer(blob[1:])
	if err := gob.NewDecoder(rest).Decode(&stored); err != nil {
		return nil, err
	}
	run, err := spec.Parse("run.yaml", stored.RunFile)
	if err != nil {
		return nil, err
	}
	data, size := stored.Data.thaw(), rest.Len()
	if err := stored.fill(data.Columns, run.Matrices(), rest.Bytes()); err != nil {
		return nil, err
	}
	if large := 8 << 20; size > large {
		debug.FreeOSMemory() // The blob must be gone before a driver makes its own copies.
	}
	return task.WithData(run, data)
}

// fill gives the columns and the matrices their numbers, end to end in one array.
func (s storedProblem) fill(columns []dataset.Column, matrices []spec.Definition, raw []byte) error {
	misfit := fmt.Errorf("the problem has %d bytes for %d rows of %d columns and %d matrices", len(raw), s.Rows, len(columns), len(matrices))
	if len(raw)%8 != 0 || len(matrices) != len(s.Matrices) {
		return misfit
	}
	all := make([]float64, len(raw)/8)
	for i := range all {
		all[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:]))
	}
	for i := range columns {
		if s.Rows < 0 || s.Rows > len(all) {
			return misfit
		}
		columns[i].Numbers, all = all[:s.Rows], all[s.Rows:]
	}
	for i, m := range s.Matrices {
		if m.Numbers < 1 || m.Numbers > len(all) {
			return misfit
		}
		matrices[i].Matrix.Numbers, matrices[i].Matrix.Columns, all = all[:m.Numbers], m.Columns, all[m.Numbers:]
	}
	if len(all) > 0 {
		return misfit
	}
	return nil
}
