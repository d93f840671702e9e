package verify

import (
	_ "embed"
	"fmt"
	"math"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

//go:embed equations.yaml
var equationsFile []byte

func equationsTask() (*task.Task, error) {
	run, err := spec.Parse("equations.yaml", equationsFile, "data=in memory")
	if err != nil {
		return nil, err
	}
	run.Data = spec.Data{Table: []spec.Column{
		{Name: "subject", Text: []string{"a", "b", "a", "b", "a", "b", "a"}}, {Name: "dose", Numbers: []float64{1, 3, 1, 3, 1, 3, 1}},
		{Name: "t", Numbers: []float64{4, 0, 0.5, 2, 2, 3, 2}}, {Name: "seen", Numbers: []float64{0, -1, 0, -2, 1, 0, -1}},
	}}
	return task.New(run)
}

// equationPoints put easy, stiff and failing points beside one another.
func equationPoints() (points []point) {
	for k := range 48 {
		points = append(points, point{math.Pow(10, float64(k%7-1)), float64(k%5) / 2, 0.5 + float64(k%3), []float64{0.5, 0, 0.75, 1.5}[k%4]})
	}
	return points
}

// equations compares a fit of differential equations with the host's, whose integrator has another method.
func (kt kernelTester) equations() error {
	t, err := equationsTask()
	if err != nil {
		return err
	}
	points := equationPoints()
	costs, err := kt.evaluate([]*task.Task{t}, points)
	if err != nil {
		return err
	}
	tolerance := map[int]float64{32: 1e-3, 64: 1e-6}[kt.Bits]
	for k, device := range costs {
		host := t.Problem.Score(points[k][:]).Cost
		if bothFail := math.IsNaN(device) && math.IsNaN(host); !bothFail && !(math.Abs(device-host) <= tolerance*host) {
			return fmt.Errorf("the sum of squares at x = %v is %v on the device, and %v on the host", points[k], device, host)
		}
	}
	return nil
}
