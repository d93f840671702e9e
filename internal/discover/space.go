package discover

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/discover/refine"
)

const (
	refiningRows = 1000      // the most that a refinement fits
	viewNumbers  = 8_000_000 // in the columns of all views together
	mostInputs   = 32        // with the scaled ones, since a search has a bit for each that it does without
	// searchConstants leave room for those of a refined model, when a search starts from one.
	searchConstants = 12
)

// Space is what an engine searches. For a regression by least squares with all four operations it is wider than
// the run's own graphs: it has scaled inputs and views, and refines what is found there into graphs of the run.
// It serves one goroutine at a time.
type Space struct {
	genome.Layout
	Rows     Rows      // for training, with an input for each of Scalings after the others
	Views    []View    // the first is the target as it is
	Scalings []Scaling // nil if there are none

	discovery *Discovery
	sample    Rows            // the first of Rows
	refiner   *refine.Refiner // nil unless it is wider
}

// Scaling makes an input that is far from zero, or very large or small, one of the order of 1.
type Scaling struct {
	Input        int
	origin, unit float64
}

// NewSpace returns the space of a discovery.
func (d *Discovery) NewSpace() *Space {
	s := &Space{Layout: d.Layout, Rows: d.Training, Views: []View{{}}, discovery: d}
	if !d.refines() {
		return s
	}
	few := d.Training.First(refiningRows)
	s.refiner = d.newRefiner(few)
	s.Views = viewsOf(few, d.Layout.Functions)
	s.Views = s.Views[:max(1, min(len(s.Views), viewNumbers/2/d.Training.Count()))]
	s.Rows.Inputs = slices.Clone(s.Rows.Inputs)
	for i, column := range d.Training.Inputs {
		if scaling := scalingOf(i, column); len(s.Rows.Inputs) < mostInputs && (scaling.origin != 0 || scaling.unit != 1) {
			scaled := slices.Clone(column)
			floats.AddConst(-scaling.origin, scaled)
			floats.Scale(1/scaling.unit, scaled)
			s.Scalings, s.Rows.Inputs = append(s.Scalings, scaling), append(s.Rows.Inputs, scaled)
		}
	}
	s.Inputs, s.Constants, s.sample = len(s.Rows.Inputs), searchConstants, s.Rows.First(refiningRows)
	return s
}

func (d *Discovery) refines() bool {
	arithmetic := []genome.Function{genome.Add, genome.Subtract, genome.Multiply, genome.Divide}
	return d.Loss == "squared" && !slices.ContainsFunc(arithmetic, func(f genome.Function) bool { return !slices.Contains(d.Layout.Functions, f) })
}

func (d *Discovery) newRefiner(rows Rows) *refine.Refiner {
	return refine.New(rows.Inputs, rows.Targets[0], refine.Loss{Absolute: d.Loss == "absolute", Exact: d.exact() * d.spread})
}

// scalingOf has round numbers, since they may stay in the model.
func scalingOf(input int, column []float64) Scaling {
	low, high := floats.Min(column), floats.Max(column)
	s, size := Scaling{Input: input, unit: 1}, max(-low, high)
	if !(high-low > 1e-290) || size > 1e29 {
		return s
	}
	isFar := size > 10*(high-low)
	if isFar {
		size = high - low
	}
	unit := math.Pow10(int(math.Floor(math.Log10(size))))
	if isFar {
		s.origin = math.Floor(low/unit) * unit
	}
	if size < 0.1 || size > 100 {
		s.unit = unit
	}
	return s
}

// Refines reports whether Refine has anything to give.
func (s *Space) Refines() bool { return s.refiner != nil }

// GraphOf returns the active part of a run's graph as one of the space, if it has room.
func (s *Space) GraphOf(genes []float64) (_ genome.Graph, ok bool) {
	g := s.discovery.Layout.Decode(genes).Active()
	if s.Refines() {
		g = g.WithoutIdleConstants()
	}
	return g.WithRoom(s.Inputs, s.Constants), len(g.Constants) <= s.Constants
}

// GenesOf is the inverse of GraphOf, for a graph of the first view. It fails for one that reads a scaled input.
func (s *Space) GenesOf(g genome.Graph) (genes []float64, ok bool) {
	l := s.discovery.Layout
	if g = g.Active(); s.Refines() {
		if g.Reads(l.Inputs, s.Inputs) {
			return nil, false
		}
		g = g.WithoutIdleConstants().WithRoom(l.Inputs, 0)
	}
	if !l.Holds(g) {
		return nil, false
	}
	return l.Encode(g), true
}

// Refine turns a graph of some view into models of the run, and returns those that would join a front.
// work is counted in rough nanoseconds.
func (s *Space) Refine(view int, g genome.Graph, front core.Front) (entries []core.Entry, work float64) {
	d, before := s.discovery, s.refiner.Work()
	g = g.Active()
	features := g.Evaluate(s.sample.Inputs)
	linked, weights := s.Views[view].Targets(s.sample)
	ones := slices.Repeat([]float64{1}, len(weights))
	var stages []refine.Stage
	// With an offset that is a little below 0, a root may be undefined in some row.
	for _, columns := range [][][]float64{append(features, ones), features} {
		if coefficients := weightedLeastSquares(columns, linked[0], weights).coefficients; coefficients != nil && stages == nil {
			stages = s.refiner.Refined(s.model(s.Views[view], g, coefficients))
		}
	}
	work = float64(s.sample.Count() * (500 + 10*len(g.Nodes)))
	for _, stage := range stages {
		terms := s.refiner.Terms(stage.Graph, d.Layout.Outputs)
		if d.Layout.Holds(terms) && front.Admits(d.Size(len(terms.Nodes), len(terms.Outputs)), max(stage.Error/d.spread, d.exact())) {
			_, entry := d.Assess(d.Layout.Encode(terms))
			entries, work = append(entries, entry), work+float64(d.Training.Count()*(200+10*len(terms.Nodes)))
		}
	}
	return entries, work + s.refiner.Work() - before
}

// model is a graph of the run's own inputs with one output, the target. The coefficients are those of g's outputs, and then any offset.
func (s *Space) model(v View, g genome.Graph, coefficients []float64) genome.Graph {
	b := &genome.Builder{Inputs: s.discovery.Layout.Inputs}
	features := b.Include(g, func(i int) genome.Cell {
		if i < b.Inputs {
			return b.Input(i)
		}
		scaling := s.Scalings[i-b.Inputs]
		return b.Apply(genome.Divide, b.Apply(genome.Subtract, b.Input(scaling.Input), b.Constant(scaling.origin)), b.Constant(scaling.unit))
	})
	sum := b.Constant(0)
	for k, feature := range append(features, b.Constant(1))[:len(coefficients)] {
		sum = b.Apply(genome.Add, sum, b.Apply(genome.Multiply, b.Constant(coefficients[k]), feature))
	}
	return b.Graph(v.undo(b, sum))
}
