package objective

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
)

//go:embed probe.cl
var probeSource string

// probePoints is how many one launch takes. They fill whole vectors on any device.
const probePoints = 64

// Probe reads the outputs of a simulator in OpenCL C. The engines keep only costs, so it runs
// the same code again for the few points that the host wants to know more of.
type Probe struct {
	task      *task.Task
	evaluator Evaluator
	lanes     int

	queue                 *clgpu.Queue
	kernel                *clgpu.Kernel
	points, data, outputs clgpu.Reals
}

// NewProbe builds the kernel. The caller must call Close.
func NewProbe(device clgpu.Device, bits int, t *task.Task) (*Probe, error) {
	e, q := For(t, bits), clgpu.Open(device)
	dialect, coded := clgpu.Dialect{Bits: bits, Lanes: device.Lanes(), Preface: e.Preface}, 0
	if e.Coded {
		coded = 1
	}
	genes := t.Bounds.Genes()
	p := &Probe{
		task: t, evaluator: e, lanes: dialect.Lanes, queue: q, data: clgpu.RealsOf(q, dialect, e.Data...),
		points: clgpu.NewReals(q, dialect, probePoints*genes), outputs: clgpu.NewReals(q, dialect, probePoints*len(t.Problem.Outputs)),
		kernel: q.Build("probe", dialect, fmt.Sprintf("#define GENES %d\n#define CODED %d\n", genes, coded)+e.Source+probeSource).Kernel("probe"),
	}
	if err := q.Finish(); err != nil {
		q.Close()
		return nil, Blame(t, e, err)
	}
	return p, nil
}

// Close frees the device.
func (p *Probe) Close() { p.queue.Close() }

// AddOutputs gives points their outputs, after it has clamped their genes to the bounds.
func (p *Probe) AddOutputs(points []core.Individual) error {
	for _, point := range points {
		p.task.Bounds.Clamp(point.Genes)
	}
	for part := range slices.Chunk(points, probePoints) {
		if err := p.launch(part); err != nil {
			return err
		}
	}
	return nil
}

func (p *Probe) launch(points []core.Individual) error {
	genes, outputs, blocks := p.task.Bounds.Genes(), len(p.task.Problem.Outputs), (len(points)+p.lanes-1)/p.lanes
	place := func(point, row, rows int) int { return (point/p.lanes*rows+row)*p.lanes + point%p.lanes }
	packed := make([]float64, blocks*p.lanes*genes)
	for i := range blocks * p.lanes {
		for j, gene := range points[min(i, len(points)-1)].Genes { // A spare lane must hold a valid point too.
			packed[place(i, j, genes)] = gene
		}
	}
	p.points.Write(0, packed)
	p.kernel.Launch(blocks, 1, p.points, p.data, p.outputs)
	read := p.outputs.Read(0, blocks*p.lanes*outputs)
	if err := p.queue.Err(); err != nil {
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
func (p *Probe) CheckReads(point core.Individual) error {
	return p.evaluator.checkReads(p.task, point.Outputs, func(patches ...Patch) ([]float64, error) {
		for _, patch := range patches {
			p.data.Write(patch.At, patch.Numbers)
		}
		probed := []core.Individual{{Genes: point.Genes}}
		err := p.launch(probed)
		for _, patch := range patches {
			p.data.Write(patch.At, make([]float64, len(patch.Numbers)))
		}
		return probed[0].Outputs, err
	})
}
