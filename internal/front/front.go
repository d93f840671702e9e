// Package front is the kind of run that has several objectives: its archive of undominated
// points, when that has stopped growing, and the last steps from there to the answer.
//
// One measure decides throughout which points cover a front best: their hypervolume,
// the volume that they dominate up to a reference a little beyond the front's worst values.
package front

import (
	"cmp"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/spec"
)

const (
	mostObjectives = 10
	// raysForAPoint is how finely an archive measures the hypervolume, up to mostRays.
	raysForAPoint, mostRays = 40, 1 << 16
)

// Front is the search for the trade-off between a problem's objectives. It does not change.
// With a simulator's outputs the host cannot score points of its own, so none is repaired or moved.
type Front struct {
	*local.Search
	report   minimum.Report
	size     int
	polishes bool

	continuous      []int // the genes that a descent can move
	exactEqualities bool
	rays            func() *rays
}

// New takes resolved settings.
func New(s *local.Search, report minimum.Report, settings spec.Front) *Front {
	f := &Front{
		Search: s, report: report, size: settings.Size, polishes: *settings.Polish,
		continuous: s.Continuous(), exactEqualities: s.HasExactEqualities(),
	}
	f.rays = sync.OnceValue(func() *rays { return newRays(len(s.Objectives), min(raysForAPoint*f.capacity(), mostRays)) })
	return f
}

// Describe is the answer so far. Only the compromise has its report.
func (f *Front) Describe(finds core.Finds) *answer.Answer {
	if len(finds.Undominated) == 0 {
		return f.answerAt(*finds.Best)
	}
	return f.answerOf(f.choose(finds.Undominated))
}

// Conclude is the answer of a run that has finished.
func (f *Front) Conclude(finds core.Finds) *answer.Answer {
	points := finds.Undominated
	if len(points) == 0 {
		best := *finds.Best
		if f.Outputs == nil {
			best = f.Repair(best)
		}
		if !best.Feasible() {
			return f.answerAt(best)
		}
		points = []point{best}
	}
	if f.polishes {
		points = f.polish(points)
	}
	points = f.choose(points)
	resolution := f.resolutionAt(points)
	points = distinct(points, resolution)
	a := f.answerOf(points)
	for i, p := range points {
		a.Front[i].Report = f.report.At(f.Inputs(f.Decode(p.Genes), p.Outputs), nil)
	}
	f.noteAgreement(&a.Notes, points, resolution)
	return a
}

func (f *Front) choose(points []point) []point {
	if len(points) <= f.size {
		return points
	}
	return choose(f.rays(), f.extentOf(points).frame(), points, f.size)
}

// distinct drops each point that is better than some other by no more than the resolution.
func distinct(points []point, resolution []float64) []point {
	kept := slices.Clone(points)
	for _, p := range slices.Backward(points) {
		relaxed := floats.AddTo(make([]float64, len(resolution)), p.Costs, resolution)
		at, _ := slices.BinarySearchFunc(kept, p, byCosts)
		if addsNothing(relaxed, kept[:at]) || addsNothing(relaxed, kept[at+1:]) {
			kept = slices.Delete(kept, at, at+1)
		}
	}
	return kept
}

func (f *Front) noteAgreement(notes *answer.Notes, points []point, resolution []float64) {
	if len(points) == 1 {
		notes.Add("the objectives do not conflict: one point is the best in all of them")
		return
	}
	for k, o := range f.Objectives {
		byCost := func(a, b point) int { return cmp.Compare(a.Costs[k], b.Costs[k]) }
		if slices.MaxFunc(points, byCost).Costs[k]-slices.MinFunc(points, byCost).Costs[k] <= resolution[k] {
			notes.Add("%s is the same all along the front, so nothing is traded for it", o.Name)
		}
	}
}

func (f *Front) answerOf(points []point) *answer.Answer {
	a := f.answerAt(compromise(f.extentOf(points).frame(), points))
	for _, p := range points {
		a.Front = append(a.Front, spec.FrontPoint{Objectives: f.ObjectivesOf(p.Costs), Variables: f.ValuesOf(p.Genes), Outputs: f.OutputsOf(p.Outputs)})
	}
	return a
}

func (f *Front) answerAt(p point) *answer.Answer {
	values := f.Decode(p.Genes)
	inputs := f.Inputs(values, p.Outputs)
	return &answer.Answer{
		Fitness: p.Fitness, Objectives: f.ObjectivesOf(p.Costs), Variables: f.Values(values), Outputs: f.OutputsOf(p.Outputs),
		Constraints: f.Constraints(inputs), Report: f.report.At(inputs, nil),
	}
}

// compromise is the point whose worst objective is best, each as a part of its range on the front. The sum breaks near ties.
func compromise(f frame, points []point) point {
	merit := func(p point) float64 {
		room := f.room(p.Costs)
		return slices.Min(room) + 1e-3*floats.Sum(room)
	}
	return slices.MaxFunc(points, func(a, b point) int { return cmp.Compare(merit(a), merit(b)) })
}
