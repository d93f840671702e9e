package discover

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// exact is the part of a regression's spread below which an error is rounding.
func (d *Discovery) exact() float64 {
	if d.Loss == "absolute" {
		return 1e-7
	}
	return 1e-14
}

// Solved reports whether only a smaller graph could be better.
func (d *Discovery) Solved(f core.Fitness) bool {
	return f.Feasible() && (d.Kind == spec.Circuit || f.Cost <= d.exact()*d.spread)
}

// Assess scores genes on the training rows. A regression's cost is its mean
// loss, and a classifier's the share of rows that it gets wrong. A circuit's
// violation is its wrong bits, and its cost is its gates.
func (d *Discovery) Assess(genes []float64) (core.Individual, core.Entry) {
	g := d.Layout.Decode(genes).Active()
	entry := core.Entry{Size: d.Size(len(g.Nodes), len(g.Outputs)), Genes: d.Layout.Encode(g)}
	scored, outputs := core.Individual{Genes: d.Layout.Pad(entry.Genes)}, g.Evaluate(d.Training.Inputs)
	if d.Kind == spec.Circuit {
		entry.Error = wrongBits(outputs, d.Training.Targets)
		scored.Fitness = core.Fitness{Violation: entry.Error, Cost: float64(entry.Size)}
		return scored, entry
	}
	r := linear(outputs, d.Training.Targets)
	if r == nil {
		scored.Fitness, entry.Error = core.Worst(), math.Inf(1)
		return scored, entry
	}
	predicted := r.apply(outputs)
	if d.Kind == spec.Regression {
		scored.Cost = d.meanLoss(predicted[0], d.Training.Targets[0])
		entry.Error = max(scored.Cost/d.spread, d.exact())
		return scored, entry
	}
	for class, member := range d.Training.Targets {
		entry.Error += d.meanLoss(predicted[class], member)
	}
	scored.Cost = 1 - accuracy(confusion(predicted, d.Training.Targets))
	return scored, entry
}

// Size counts a graph's nodes, and those that would combine its outputs if they are features.
func (d *Discovery) Size(nodes, outputs int) int {
	if d.Kind == spec.Circuit {
		return nodes
	}
	return nodes + 2*(outputs-1)
}

func (d *Discovery) meanLoss(predicted, actual []float64) float64 {
	if d.Loss == "absolute" {
		return floats.Distance(predicted, actual, 1) / float64(len(actual))
	}
	distance := floats.Distance(predicted, actual, 2)
	return distance * (distance / float64(len(actual)))
}

func wrongBits(outputs, targets [][]float64) (wrong float64) {
	for i, target := range targets {
		if i < len(outputs) {
			wrong += floats.Distance(outputs[i], target, 1)
		} else {
			wrong += float64(len(target))
		}
	}
	return wrong
}
