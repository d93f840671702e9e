package fit

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// drawing computes the curves of an answer, as predictions for made-up rows.
type drawing struct {
	answer.Detail
	variables    []spec.Variable
	formulas     symbols.Formulas
	data, arrays dataset.Data // a fit has the first, and another run may have the second
	values       []float64
	covariance   *spec.Covariance // nil for no bands
	courses      []formula.Course
	plots        int // that share the points
}

// span is the stretch of the input over which a group's curve goes.
type span struct {
	formula.Course
	group int
	row   int // of the data, from which the curve has its other columns

	through       []float64 // the inputs of the points that are drawn
	leastPositive float64   // of the data's inputs
	isLog         bool
}

// grid has about so many inputs, and suits an even axis and a logarithmic one alike.
// It has those of the points too, so no narrow peak is missed, and both sides of each jump.
func (s span) grid(count int, isSketch bool) []float64 {
	var grid []float64
	spansDecades := s.To > 20*s.leastPositive
	if spansDecades && (s.isLog || !isSketch) {
		grid = floats.LogSpan(make([]float64, count/2), s.leastPositive, s.To)
		count /= 2
	}
	grid = append(grid, floats.Span(make([]float64, count), s.From, s.To)...)
	if !isSketch {
		grid = append(grid, s.through...)
	}
	for _, at := range s.Jumps {
		grid = append(grid, at-max(1e-9*(s.To-s.From), 1e-13*math.Abs(at)), at)
	}
	grid = slices.DeleteFunc(append(grid, s.From, s.To), func(x float64) bool { return !(s.From <= x && x <= s.To && core.IsFinite(x)) })
	slices.Sort(grid)
	return slices.Compact(grid)
}

// trace gives each plot a curve for each span. The plots have one input. A note on the first says what is amiss.
func (d *drawing) trace(plots []*answer.Plot, curves []curve, spans []span, unknownNoise []formula.Use) {
	if len(spans) == 0 {
		return
	}
	notes := &plots[0].Notes
	count := min(d.CurvePoints, max(d.CurvePoints/5, 10*d.CurvePoints/(d.plots*len(spans))))
	grids, skipsJumps := make([][]float64, len(spans)), false
	for i, s := range spans {
		if len(s.Jumps) > count {
			s.Jumps, skipsJumps = nil, true
		}
		grids[i] = s.grid(count, d.IsSketch)
	}
	if skipsJumps {
		notes.Add("There are too many events to draw each, so the curves miss what happens between their points.")
	}
	pr := &predictor{run: &spec.Run{Variables: d.variables}, all: d.formulas, curves: curves, values: d.values}
	pr.Note = func(note string) { notes.Add("%s.", strings.ToUpper(note[:1])+note[1:]) }
	for _, c := range curves {
		pr.models = append(pr.models, c.Model)
	}
	pr.let = symbols.NeededByAll(pr.models, d.formulas.Let)
	rows, start := d.rowsFor(plots[0].Input, spans, grids)
	if _, err := pr.bind(rows, d.arrays); err != nil {
		notes.Add("There is no curve: %v.", err)
		return
	}
	for k, c := range pr.curves {
		var ends [len(bandHeadings)][]float64
		if d.covariance != nil {
			b := &bandBlocks{Bands: NewBands(d.covariance, c.Response), model: c.series, values: d.values}
			if c.Observed != nil {
				b.noise, _ = pr.noise(c.Response, rows, unknownNoise) // The fit has bound the same formulas.
			}
			ends = b.block(0, rows.Rows())
		}
		ys, from := c.series.All(d.values), start
		for i, grid := range grids {
			to := from + len(grid)
			plots[k].Curves = append(plots[k].Curves, answer.Curve{
				Group: spans[i].group, X: answer.Numbers(grid), Y: answer.Numbers(ys[from:to]),
				Confidence: bandOf(ends[0], ends[1], from, to), Prediction: bandOf(ends[2], ends[3], from, to),
			})
			from = to
		}
	}
}

// bandOf is nil where there is none.
func bandOf(low, high []float64, from, to int) *answer.Band {
	if low == nil || !slices.ContainsFunc(low[from:to], core.IsFinite) {
		return nil
	}
	return &answer.Band{Low: answer.Numbers(low[from:to]), High: answer.Numbers(high[from:to])}
}

// rowsFor makes up a row for each input of each grid, from start on.
// Before those come the trajectories' own first rows, from which the equations take their columns.
func (d *drawing) rowsFor(input string, spans []span, grids [][]float64) (rows dataset.Data, start int) {
	inputs := slices.Concat(grids...)
	if d.data.Rows() == 0 {
		return dataset.Data{Columns: []dataset.Column{{Name: input, Numbers: inputs}}}, 0
	}
	var picked []int
	if d.courses != nil {
		for _, s := range spans {
			picked = append(picked, d.firstRowOf(d.courseOf(s.row)))
		}
	}
	start = len(picked)
	for i, s := range spans {
		picked = append(picked, slices.Repeat([]int{s.row}, len(grids[i]))...)
	}
	rows = d.data.Pick(picked)
	for _, c := range rows.Columns {
		if c.Name == input && c.Labels == nil {
			copy(c.Numbers[start:], inputs)
		}
	}
	return rows, start
}

// trajectories is the column of their labels, which is empty if there is only one.
func (d *drawing) trajectories() dataset.Column {
	by, _ := d.data.LabelsOf(symbols.ODEOf(d.formulas.Let).By)
	return by
}

func (d *drawing) courseOf(row int) formula.Course {
	by := d.trajectories()
	return d.courses[slices.IndexFunc(d.courses, func(c formula.Course) bool { return by.Labels == nil || c.Label == int(by.Numbers[row]) })]
}

func (d *drawing) firstRowOf(c formula.Course) int {
	return max(0, slices.Index(d.trajectories().Numbers, float64(c.Label)))
}
