package objective

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
)

//go:embed outputs.cl
var outputsSource string

// pointsPerLaunch fills whole vectors on any device.
const pointsPerLaunch = 64

// OutputReader reads the outputs of a simulator in OpenCL C. The engines keep only costs, so it runs
// the same code again for the few points that the host wants to know more of.
type OutputReader struct {
	task      *task.Task
	evaluator Evaluator
	lanes     int

	queue                 *clgpu.Queue
	kernel                *clgpu.Kernel
	points, data, outputs clgpu.Reals
}

// NewOutputReader builds the kernel. The caller must call Close.
func NewOutputReader(device clgpu.Device, bits int, t *task.Task) (*OutputReader, error) {
	e, q := For(t, bits), clgpu.Open(device)
	dialect, genes := clgpu.Dialect{Bits: bits, Lanes: device.Lanes(), Preface: e.Preface}, t.Bounds.Genes()
	r := &OutputReader{
		task: t, evaluator: e, lanes: dialect.Lanes, queue: q, data: clgpu.RealsOf(q, dialect, e.Data...),
		points: clgpu.NewReals(q, dialect, pointsPerLaunch*genes), outputs: clgpu.NewReals(q, dialect, pointsPerLaunch*len(t.Problem.Outputs)),
		kernel: q.Build("read_outputs", dialect, fmt.Sprintf("#define GENES %d\n#define CODED %d\n", genes, core.Bit(e.Coded))+e.Source+outputsSource).Kernel("read_outputs"),
	}
	if err := q.Finish(); err != nil {
		q.Close()
		return nil, Blame(t, e, err)
	}
	return r, nil
}

// Close frees the device.
func (r *OutputReader) Close() { r.queue.Close() }

// AddOutputs gives points their outputs, after it has clamped their genes to the bounds.
func (r *OutputReader) AddOutputs(points []core.Individual) error {
	for _, point := range points {
		r.task.Bounds.Clamp(point.Genes)
	}
	for part := range slices.Chunk(points, pointsPerLaunch) {
		if err := r.launch(part); err != nil {
			return err
		}
	}
	return nil
}

func (r *OutputReader) launch(points []core.Individual) error {
	genes, outputs, blocks := r.task.Bounds.Genes(), len(r.task.Problem.Outputs), core.CeilDiv(len(points), r.lanes)
	place := func(point, row, rows int) int { return (point/r.lanes*rows+row)*r.lanes + point%r.lanes }
	packed := make([]float64, blocks*r.lanes*genes)
	for i := range blocks * r.lanes {
		for j, gene := range points[min(i, len(points)-1)].Genes { // A spare lane must hold a valid point too.
			packed[place(i, j, genes)] = gene
		}
	}
	r.points.Write(0, packed)
	r.kernel.Launch(blocks, 1, r.points, r.data, r.outputs)
	read := r.outputs.Read(0, blocks*r.lanes*outputs)
	if err := r.queue.Err(); err != nil {
		return err
	}
	for i := range points {
		points[i].Outputs = make([]float64, outputs)
		for k := range outputs {
			points[i].Outputs[k] = read[place(i, k, outputs)]
		}
	}
	return nil
}

// CheckReads is the evaluator's, for every output, whether or not a formula uses it.
func (r *OutputReader) CheckReads(point core.Individual) error {
	return r.evaluator.checkReads(r.task, point.Outputs, func(patches ...Patch) ([]float64, error) {
		observed := []core.Individual{{Genes: point.Genes}}
		err := WithPatches(r.data, patches, func() error { return r.launch(observed) })
		return observed[0].Outputs, err
	})
}
