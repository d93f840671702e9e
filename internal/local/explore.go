package local

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/problem"
)

const (
	// CheckWork bounds each check of an answer, in additions.
	CheckWork = 1e8
	// MostMoved is the most values that a descent without derivatives moves.
	MostMoved = 12
)

// Explorer tries points and descends from them, up to a fixed amount of work. It
// counts that and not its time, so it finds the same on every machine.
type Explorer struct {
	*Search
	left  float64 // of its work
	batch *problem.Batch
}

// Explore returns an explorer with so much work to spend.
func (s *Search) Explore(work float64) *Explorer {
	return &Explorer{Search: s, left: work, batch: s.Quickest().Batch()}
}

// Quickest is the search whose costs will do to pick points to descend from.
func (s *Search) Quickest() *Search { return cmp.Or(s.Rough, s) }

// WorkOfACheck is the search's share of CheckWork, or for differential equations what ten or twenty descents take.
func (s *Search) WorkOfACheck() float64 {
	const steps, fewestTrials = 200, 400
	if s.Rough == nil {
		return s.Portion(CheckWork, fewestTrials*s.trialWork())
	}
	return min(5*CheckWork, steps*s.Rough.StepWork())
}

// Spent reports whether its work is used up.
func (e *Explorer) Spent() bool { return e.left <= 0 }

// trialWork includes the copying that goes with an evaluation.
func (s *Search) trialWork() float64 {
	return s.Quickest().Work() + 2000 + 10*float64(len(s.Codings))
}

// Affords is the number of glances that a share of the remaining work allows.
func (e *Explorer) Affords(share float64) int { return int(max(0, share*e.left/e.trialWork())) }

// Try scores values.
func (e *Explorer) Try(values []float64) Point {
	e.left -= e.trialWork() + e.Work() - e.Quickest().Work()
	return e.At(values)
}

// Glance is Try, but with a rough integration if the problem has one.
func (e *Explorer) Glance(values []float64) Point {
	e.left -= e.trialWork()
	return e.Quickest().At(values)
}

// GlanceError is about the part of a cost by which a Glance may err.
func (e *Explorer) GlanceError() float64 { return 10 * e.Quickest().Accuracy() }

// TryEach is Glance for each of so many points, whose values come from valuesOf. It is
// quicker, since it scores some ahead; only those that it yields count as work.
func (e *Explorer) TryEach(count int, valuesOf func(i int) []float64) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		const ahead = problem.BatchSize / 2
		for from := 0; from < count; from += ahead {
			var points [][]float64
			for i := from; i < min(count, from+ahead); i++ {
				points = append(points, valuesOf(i))
			}
			for i, fitness := range slices.Clone(e.batch.Fitnesses(points, 1)) {
				e.left -= e.trialWork()
				if !yield(Point{points[i], fitness}) {
					return
				}
			}
		}
	}
}

// Descend takes a point to the bottom of its valley, as far as the work allows.
// A formula of many variables moves only those in focus.
func (e *Explorer) Descend(from Point, focus ...int) Point {
	free := e.Continuous()
	if e.Spent() || !from.Finite() {
		return from
	}
	if e.Rough != nil {
		budget := Budget{Work: e.left, Evaluations: math.MaxInt64}
		defer func() { e.left = budget.Work }()
		return e.Minimize(from, &budget)
	}
	if e.Residuals != nil {
		return e.refit(from, float64(len(free)))
	}
	if len(free) > MostMoved {
		free = slices.DeleteFunc(slices.Clone(focus), func(j int) bool { return !e.Codings[j].Continuous() })
	}
	if len(free) == 0 || len(free) > MostMoved {
		return from
	}
	return e.nelderMead(from, free)
}

// DescendBeside is Descend from a glance, for an end that matters only if it is about as good as an answer, and elsewhere.
func (e *Explorer) DescendBeside(answer, from Point, focus ...int) Point {
	if e.Rough == nil || e.Spent() {
		return e.Descend(from, focus...)
	}
	terrain := Terrain{Search: e.Search, Valleys: []Valley{e.valleyAt(answer)}, Opening: from.Cost + math.Abs(answer.Cost), IsImpatient: true}
	budget := Budget{Work: e.left, Evaluations: math.MaxInt64}
	defer func() { e.left = budget.Work }()
	return terrain.Descend(from, &budget).Point
}

// refit polishes a fit of n free values in rounds of a few steps, and counts the work of each.
func (e *Explorer) refit(from Point, n float64) Point {
	const rounds, steps = 8, 6
	work := steps * (2*n*e.trialWork() + n*n*(float64(e.Residuals.Size())+20*n))
	if work > CheckWork {
		return from
	}
	for round := 0; round < rounds && !e.Spent(); round++ {
		before := from
		e.left -= work
		from = e.Polish(from, work)
		if !from.GainsBy(1e-9*before.Cost, before.Fitness) {
			break
		}
	}
	return from
}
