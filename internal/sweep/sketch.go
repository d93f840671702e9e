package sweep

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

const (
	// MostSketches is how many of the first runs are drawn.
	MostSketches = 600

	sketchPoints = 60
	sketchSize   = 1000
)

// Sketch is a run's picture, small enough for hundreds to stand side by side.
type Sketch struct {
	X Axis `json:"x"`
	Y Axis `json:"y"`

	// These go from 0 to 1000 along each axis.
	Points [][2]int `json:"points"`
	Line   [][2]int `json:"line,omitempty"`
}

// Axis is one side of a sketch.
type Axis struct {
	Name string  `json:"name"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	Log  bool    `json:"log,omitempty"`
}

func axisOf(name string, numbers []float64) Axis {
	return Axis{Name: name, Low: slices.Min(numbers), High: slices.Max(numbers)}
}

// place puts what lies beyond the axis a little past its end.
func (a Axis) place(x float64) int {
	scale := func(x float64) float64 { return x / 2 } // No difference then overflows.
	if a.Log {
		scale = math.Log
	}
	if a.High == a.Low {
		return sketchSize / 2
	}
	share := (scale(x) - scale(a.Low)) / (scale(a.High) - scale(a.Low))
	return int(math.Round(sketchSize * min(max(share, -0.05), 1.05)))
}

// trace keeps some of the points, evenly spread, with both ends.
func (s *Sketch) trace(x, y []float64) [][2]int {
	points := make([][2]int, min(sketchPoints, len(x)))
	for k := range points {
		i := k * (len(x) - 1) / max(1, len(points)-1)
		points[k] = [2]int{s.X.place(x[i]), s.Y.place(y[i])}
	}
	return points
}

// SketchOf draws a fit's first response, a regression, or a front's first two objectives. It is nil for any other run.
func SketchOf(t *task.Task, r *spec.Result) *Sketch {
	if len(r.Front) > 0 {
		return sketchFront(r.Front)
	}
	p := t.Picture(&answer.Answer{Variables: r.Variables, Model: r.Model, Discovery: r.Discovery})
	if p == nil {
		return nil
	}
	s := &Sketch{Y: axisOf(p.Response, slices.Concat(p.Observed, p.Fitted))}
	if p.Curve == nil {
		s.X = Axis{Name: "predicted", Low: s.Y.Low, High: s.Y.High}
		s.Points, s.Line = s.trace(p.Fitted, p.Observed), [][2]int{{0, 0}, {sketchSize, sketchSize}}
		return s
	}
	s.X = axisOf(p.Input, p.X)
	if p.LogX {
		s.X.Low, s.X.Log = p.Curve.X[0], true
	}
	s.Points, s.Line = s.trace(p.X, p.Observed), s.trace(p.Curve.X, p.Curve.Y)
	return s
}

func sketchFront(front []spec.FrontPoint) *Sketch {
	var x, y []float64
	for _, p := range front {
		x, y = append(x, p.Objectives[0].Numbers[0]), append(y, p.Objectives[1].Numbers[0])
	}
	s := &Sketch{X: axisOf(front[0].Objectives[0].Name, x), Y: axisOf(front[0].Objectives[1].Name, y)}
	s.Points = s.trace(x, y)
	return s
}
