package island

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// decays is a fit for each of some wells, of which the first has no signal. The kth has the rate k/100.
func decays(wells int) *spec.Run {
	table := []spec.Column{{Name: "well"}, {Name: "t"}, {Name: "signal"}}
	for k := range wells {
		for t := range 12 {
			signal := 80*math.Exp(-float64(k*t)/100) + 0.01*math.Sin(float64(7*t+k))
			if k == 0 {
				signal = math.NaN()
			}
			table[0].Text = append(table[0].Text, fmt.Sprint("W", k))
			table[1].Numbers, table[2].Numbers = append(table[1].Numbers, float64(t)), append(table[2].Numbers, signal)
		}
	}
	return &spec.Run{
		Data: spec.Data{Table: table}, Each: []spec.Factor{{Name: "well"}}, Fit: "signal ~ size*exp(-rate*t)", Seed: new(uint64(1)),
		Variables: []spec.Variable{{Name: "size", Max: 500}, {Name: "rate", Max: 5}},
	}
}

func TestOptimizeFitsEachLabel(t *testing.T) {
	result := testkit.Must(Optimize(t.Context(), decays(200), WithDevice(testkit.Device())))
	if finished, failed := result.CountRuns(); finished != 199 || failed != 1 || result.Stop != spec.StopCompleted || result.Runs[0].Error == "" {
		t.Fatalf("%d finished and %d failed: %+v", finished, failed, result.Runs[0])
	}
	for k := 1; k < 200; k++ {
		r := result.Runs[k]
		if r.Each.Text("well") != fmt.Sprint("W", k) || !testkit.Near(r.Variables.Number("rate"), float64(k)/100, 0.01) || !(r.Fit.StandardErrors.Number("rate") > 0) {
			t.Errorf("run %d is %+v", k, r)
		}
		if r.Restarts.Finished > 50 {
			t.Errorf("run %d took %d searches", k, r.Restarts.Finished)
		}
	}
}

func TestOptimizeFailsOnlyIfAllRunsDo(t *testing.T) {
	run := &spec.Run{
		Each: []spec.Factor{{Name: "least", Numbers: []float64{2, 3}}}, Let: []spec.Definition{{Name: "least", Formula: "0"}},
		Variables: []spec.Variable{{Name: "x", Max: 1}}, Minimize: spec.Objective{Formula: "x"}, SubjectTo: []string{"x >= least"},
		Stop: spec.Stop{Evaluations: 5000},
	}
	result, err := Optimize(t.Context(), run, WithDevice(testkit.Device()))
	if _, failed := result.CountRuns(); !errors.Is(err, spec.ErrNoFeasiblePoint) || failed != 2 || !math.IsNaN(result.Runs[0].Objective) {
		t.Errorf("got %+v, %v", result.Runs[0], err)
	}
}

func TestOptimizeKeepsTheRunsThatEndedBeforeAnInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// Progress is shown as the first run ends, and the other workers wait for that. Every well here has a signal.
	run := decays(2000)
	copy(run.Data.Table[2].Numbers, run.Data.Table[2].Numbers[12:24])
	result := testkit.Must(Optimize(ctx, run, WithDevice(testkit.Device()), WithProgress(func(*spec.Result) { cancel() })))
	if finished, _ := result.CountRuns(); result.Stop != spec.StopInterrupted || finished == 0 || result.Runs[1999].State != spec.Waiting {
		t.Errorf("stopped by %s, after %d runs", result.Stop, finished)
	}
}
