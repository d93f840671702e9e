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

	sketchSize = 1000
)

// Sketch is a run's picture, small enough for hundreds to stand side by side.
type Sketch struct {
	X Axis `json:"x"`
	Y Axis `json:"y"`

	// These go from 0 to 1000 along each axis.
	Points [][2]int   `json:"points"`
	Apart  [][2]int   `json:"apart,omitempty"`
	Lines  [][][2]int `json:"lines,omitempty"`

	Why answer.Apart `json:"why,omitempty"` // some points are apart
}

// Axis is one side of a sketch.
type Axis struct {
	Name string  `json:"name"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	Log  bool    `json:"log,omitempty"`
}

func axisOf(name string, numbers []float64, isLog bool) Axis {
	if positive := slices.DeleteFunc(slices.Clone(numbers), func(x float64) bool { return x <= 0 }); isLog && len(positive) > 0 {
		return Axis{Name: name, Low: slices.Min(positive), High: slices.Max(positive), Log: true}
	}
	return Axis{Name: name, Low: slices.Min(numbers), High: slices.Max(numbers)}
}

// place puts what lies beyond the axis a little past its end.
func (a Axis) place(x float64) int {
	scale := func(x float64) float64 { return x / 2 } // No difference then overflows.
	if a.Log {
		scale = func(x float64) float64 { return math.Log(max(x, 0)) }
	}
	if a.High == a.Low {
		return sketchSize / 2
	}
	share := (scale(x) - scale(a.Low)) / (scale(a.High) - scale(a.Low))
	return int(math.Round(sketchSize * min(max(share, -0.05), 1.05)))
}

func (s *Sketch) place(x, y float64) [2]int { return [2]int{s.X.place(x), s.Y.place(y)} }

// SketchOf draws a fit's first response, a regression, or a front's first two objectives. It is nil for any other run.
func SketchOf(t *task.Task, r *spec.Result) *Sketch {
	if len(r.Front) > 0 {
		return sketchFront(r.Front)
	}
	picture := t.Picture(&answer.Answer{Variables: r.Variables, Fit: r.Fit, Model: r.Model, Discovery: r.Discovery}, answer.Sketch)
	if picture == nil {
		return nil
	}
	p := picture.Responses[0]
	points := slices.DeleteFunc(p.Points, func(point answer.Point) bool { return !point.X.IsFinite() })
	var x, y []float64
	for _, point := range points {
		if point.IsApart && p.Apart == answer.Unweighted { // It may be wild.
			continue
		}
		x, y = append(x, float64(point.X)), append(y, float64(point.Y))
		if point.Fitted.IsFinite() && (!p.LogY || p.Input == "") { // A model may fall through any number of decades.
			y = append(y, float64(point.Fitted))
		}
	}
	if x == nil {
		return nil
	}
	s := &Sketch{X: axisOf(p.Input, x, p.LogX), Y: axisOf(p.Name, y, p.LogY)}
	if p.Input == "" {
		s.X, s.Lines = axisOf("predicted", y, p.LogY), [][][2]int{{{0, 0}, {sketchSize, sketchSize}}}
	}
	for _, point := range points {
		if at := s.place(float64(point.X), float64(point.Y)); point.IsApart {
			s.Apart, s.Why = append(s.Apart, at), p.Apart
		} else {
			s.Points = append(s.Points, at)
		}
	}
	for _, c := range p.Curves {
		s.addCurve(c)
	}
	return s
}

// addCurve adds a line for each stretch in which a curve is finite.
func (s *Sketch) addCurve(c answer.Curve) {
	var line [][2]int
	for i, y := range c.Y {
		if y.IsFinite() {
			line = append(line, s.place(float64(c.X[i]), float64(y)))
		}
		if line != nil && (!y.IsFinite() || i == len(c.Y)-1) {
			s.Lines, line = append(s.Lines, line), nil
		}
	}
}

// sketchFront keeps some of the points, evenly spread, with both ends.
func sketchFront(front []spec.FrontPoint) *Sketch {
	var x, y []float64
	for _, p := range front {
		x, y = append(x, p.Objectives[0].Numbers[0]), append(y, p.Objectives[1].Numbers[0])
	}
	s := &Sketch{X: axisOf(front[0].Objectives[0].Name, x, false), Y: axisOf(front[0].Objectives[1].Name, y, false)}
	count := min(answer.Sketch.Rows, len(x))
	for k := range count {
		i := k * (len(x) - 1) / max(1, count-1)
		s.Points = append(s.Points, s.place(x[i], y[i]))
	}
	return s
}
