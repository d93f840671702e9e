package fit

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/local"
)

// Picture returns some rows of each response at an answer, with the model's curves if just one
// column varies among the rows of a label, and any states. It is nil if nothing can be drawn.
func (f *Fit) Picture(a *answer.Answer, detail answer.Detail) *answer.Picture {
	d := drawing{Detail: detail, variables: f.definition.Variables, formulas: f.definition.Formulas, data: f.Data, values: a.Variables.Numbers()}
	if a.Fit != nil && !detail.IsSketch {
		d.covariance = a.Fit.Covariance
	}
	if f.courses != nil {
		d.courses = f.courses(d.values)
	}
	observations, sampledFrom := f.observationsToDraw(d.values, a.Fit != nil)
	surveys := f.survey(observations, min(detail.Plots, len(f.responses)))
	d.plots = len(surveys)
	thinnings := make([]*answer.Thinning, len(surveys))
	for i := range thinnings {
		thinnings[i] = answer.NewThinning(min(detail.Rows, 8*detail.Rows/len(surveys)))
	}
	for o := range observations {
		if o.response < len(surveys) {
			thinnings[o.response].Add(surveys[o.response].place(o))
		}
	}
	picture := &answer.Picture{}
	for i, s := range surveys {
		if thinnings[i].Count() > 0 {
			picture.Responses = append(picture.Responses, d.responsePlot(s, thinnings[i], sampledFrom))
		}
	}
	if picture.Responses == nil {
		return nil
	}
	if len(surveys) < len(f.responses) {
		picture.Responses[0].Notes.Add("The first %d of the %d responses are drawn. All are in %s.", len(surveys), len(f.responses), ResidualsFile)
	}
	if f.courses != nil && !detail.IsSketch {
		picture.States = d.fittedStates(surveys)
	}
	return picture
}

// observationsToDraw yields those that have a value, with or without a weight. Unless
// the answer is final, it takes a sample of a large table, and then says of how many rows.
func (f *Fit) observationsToDraw(values []float64, isFinal bool) (observations iter.Seq[observation], sampledFrom int) {
	blocks := local.EachBlock(f.Residuals, func(from, to int) []observation { return f.observe(values, f.models, from, to) })
	if !isFinal && !f.Residuals.Integrates && f.Data.Rows() > answer.LiveRows {
		sample := f.observationsIn(values, f.Data.SampleOf(max(answer.LiveRows/len(f.responses), 1000)))
		blocks, sampledFrom = slices.Values([][]observation{sample}), f.Data.Rows()
	}
	return func(yield func(observation) bool) {
		for block := range blocks {
			for _, o := range block {
				if core.IsFinite(o.observed) && !yield(o) {
					return
				}
			}
		}
	}, sampledFrom
}

func (d *drawing) responsePlot(s *survey, thinning *answer.Thinning, sampledFrom int) *answer.Plot {
	p := &answer.Plot{Name: s.Name, Labels: s.labels, Apart: answer.Unweighted, Standardised: s.hasKnownVariance() || s.Weight != nil}
	if s.input != nil {
		p.Input = s.input.Name
	}
	var by []string
	for _, c := range s.groupedBy {
		by = append(by, c.Name)
	}
	p.By = strings.Join(by, ", ")
	thinning.Fill(p, sampledFrom)
	if len(s.groups) > len(s.named) {
		p.Notes.Add("Of the %d labels, the %d that fit worst are named, and the rest are grey.", len(s.groups), len(s.named))
	}
	if s.undefined > 0 {
		p.Notes.Add("The model is not finite in %d row(s).", s.undefined)
	}
	if s.input != nil {
		d.addCurves(p, s)
	}
	switch {
	case s.isCount():
		p.Notes.Add("Each residual is divided by the deviation of a Poisson count.")
	case s.Sigma != nil && s.Weight != nil:
		p.Notes.Add("Each residual is divided by its row's sigma/√weight.")
	case s.Sigma != nil:
		p.Notes.Add("Each residual is divided by its row's sigma.")
	case s.Weight != nil:
		p.Notes.Add("Each residual is multiplied by √weight, and all are scaled to a root mean square of 1.")
	}
	if s.largest > 0 && sampledFrom == 0 {
		p.Notes.Add("The largest residual is that of %s.", d.data.Place(s.largestRow))
	}
	return p
}

// addCurves draws the model of each named group over its own rows, or over its trajectory.
func (d *drawing) addCurves(p *answer.Plot, s *survey) {
	var spans []span
	for _, g := range s.named {
		if g.count == 0 {
			continue
		}
		along := span{group: g.place, row: g.row, Course: formula.Course{From: g.low, To: g.high}}
		for _, point := range p.Points {
			x, reach := float64(point.X), 2*(g.high-g.low) // A row of weight 0 may be wild.
			if point.Group == g.place && g.low-reach <= x && x <= g.high+reach {
				along.From, along.To, along.through = min(along.From, x), max(along.To, x), append(along.through, x)
			}
		}
		if s.integrates {
			along.Course = d.courseOf(g.row)
		}
		along.leastPositive, along.isLog = s.leastPositive, p.LogX
		spans = append(spans, along)
	}
	d.trace([]*answer.Plot{p}, []curve{{Response: s.Response}}, spans, s.unknownNoise())
}

// place returns an observation as a point, and widens its group's range to hold it.
func (s *survey) place(o observation) answer.Point {
	g, x := s.groupOf(o.row), o.model
	if s.input != nil {
		x = s.input.Numbers[o.row]
	}
	residual := math.NaN()
	if o.weight != 0 {
		residual = s.standardise(o)
		g.low, g.high = min(g.low, x), max(g.high, x)
		if x > 0 {
			s.leastPositive = min(s.leastPositive, x)
		}
	}
	if s.Weight != nil && !s.hasKnownVariance() && s.squares > 0 {
		residual /= math.Sqrt(s.squares / float64(s.count))
	}
	return answer.Point{
		Row: o.row + 1, X: answer.Number(x), Y: answer.Number(o.observed), Fitted: answer.Number(o.model), Residual: answer.Number(residual),
		Group: g.place, IsApart: o.weight == 0,
	}
}
