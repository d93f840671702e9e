package verify

import (
	_ "embed"
	"fmt"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

//go:embed simulator.cl
var simulatorSource string

const simulatorFile = `
variables: {angle: [-9, 9], foil: {choices: [flat, round, sharp]}, chords: {min: 0, max: 9, count: 2}}
simulate: {opencl: simulator.cl, outputs: [drag, lift]}
minimize: drag
subject_to: [lift >= 1]
`

// simulatorOutputs reads the outputs of simulator.cl at points where float32 is exact.
func simulatorOutputs(device clgpu.Device, bits int) error {
	run, err := spec.Parse("simulator.yaml", []byte(simulatorFile))
	if err != nil {
		return err
	}
	t, err := task.WithData(run, dataset.Data{Source: simulatorSource})
	if err != nil {
		return err
	}
	reader, err := objective.NewOutputReader(device, bits, t)
	if err != nil {
		return err
	}
	defer reader.Close()
	points, want := make([]core.Individual, 70), make([][]float64, 70)
	for i := range points {
		angle, foil := float64(i-30)/8, float64(i%3)
		points[i].Genes, want[i] = []float64{angle, foil + 0.5, 1, 2}, []float64{angle*angle + foil, 3 * angle}
		if angle < 0 {
			want[i][1] = math.NaN()
		}
	}
	if err := reader.AddOutputs(points); err != nil {
		return err
	}
	for i, point := range points {
		if slices.Compare(point.Outputs, want[i]) != 0 {
			return fmt.Errorf("at %v the outputs are %v, and should be %v", point.Genes, point.Outputs, want[i])
		}
	}
	return nil
}
