package fit

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
)

// Up to mostNamed labels are all told apart in a plot. Of more, only worstNamed are.
const mostNamed, worstNamed = 16, 8

// survey is how the rows of a response are to be drawn: in which groups, and against which column.
type survey struct {
	*response
	integrates bool

	groupedBy []dataset.Column // the model's columns of labels
	numbers   []watched        // its other columns
	ofNoise   []watched        // those of the sigma and the weight
	groups    map[int]*group   // by the codes of their labels
	latest    *group

	misfit
	undefined  int // rows with a weight, in which the model is not finite
	largest    float64
	largestRow int

	input         *dataset.Column // nil if there is no one column to draw against
	leastPositive float64         // the least number above 0 in the input
	named         []*group
	labels        []string
}

// watched is a column that may vary among the rows of a group.
type watched struct {
	dataset.Column
	varies bool
}

// misfit sums up the standardised residuals of some rows that have a weight.
type misfit struct {
	count   int
	squares float64
}

// group is the rows that have the same labels.
type group struct {
	misfit
	key       int
	row       int // the first with a weight, if any has one
	place     int // among the plot's labels
	low, high float64
}

// survey goes through the observations of the first so many responses.
func (f *Fit) survey(observations iter.Seq[observation], count int) (surveys []*survey) {
	for i := range count {
		surveys = append(surveys, f.newSurvey(&f.responses[i]))
	}
	for o := range observations {
		if o.response < count {
			surveys[o.response].add(o)
		}
	}
	for _, s := range surveys {
		s.chooseInput(symbols.ODEOf(f.definition.Formulas.Let))
		s.nameGroups()
	}
	return surveys
}

func (f *Fit) newSurvey(r *response) *survey {
	let := f.definition.Formulas.Let
	s := &survey{response: r, integrates: symbols.ODEOf(symbols.NeededBy(r.Model, let)) != nil, groups: map[int]*group{}, leastPositive: math.Inf(1)}
	for _, c := range f.Data.Only(symbols.ColumnUses(f.definition.Variables, let, r.Model)) {
		if c.Labels != nil {
			s.groupedBy = append(s.groupedBy, c)
		} else {
			s.numbers = append(s.numbers, watched{Column: c})
		}
	}
	for _, c := range f.Data.Only(symbols.ColumnUses(f.definition.Variables, let, noiseOf(r.Response)...)) {
		s.ofNoise = append(s.ofNoise, watched{Column: c})
	}
	return s
}

// groupOf gives a missing label a code of its own, after the others.
func (s *survey) groupOf(row int) *group {
	key := 0
	for _, c := range s.groupedBy {
		code := len(c.Labels)
		if !math.IsNaN(c.Numbers[row]) {
			code = int(c.Numbers[row])
		}
		key = key*(len(c.Labels)+1) + code
	}
	if s.latest == nil || s.latest.key != key {
		if s.groups[key] == nil {
			s.groups[key] = &group{key: key, row: row, low: math.Inf(1), high: math.Inf(-1)}
		}
		s.latest = s.groups[key]
	}
	return s.latest
}

func (s *survey) add(o observation) {
	g := s.groupOf(o.row)
	if o.weight == 0 {
		return
	}
	if g.count == 0 {
		g.row = o.row
	}
	for _, columns := range [...][]watched{s.numbers, s.ofNoise} {
		for i := range columns {
			c := &columns[i]
			c.varies = c.varies || c.Numbers[o.row] != c.Numbers[g.row]
		}
	}
	g.count++
	size := math.Abs(s.standardise(o))
	if !core.IsFinite(size) {
		s.undefined++
		return
	}
	s.count, s.squares, g.squares = s.count+1, s.squares+size*size, g.squares+size*size
	if size > s.largest {
		s.largest, s.largestRow = size, o.row
	}
}

// chooseInput takes the one column that varies within groups. A model of states varies with the time.
func (s *survey) chooseInput(o *symbols.ODE) {
	var inputs []*dataset.Column
	for i, c := range s.numbers {
		if c.varies || s.integrates && c.Name == o.Time {
			inputs = append(inputs, &s.numbers[i].Column)
		}
	}
	if len(inputs) == 1 {
		s.input = inputs[0]
	}
}

// unknownNoise lists the columns of the sigma and the weight that have no value between the rows.
func (s *survey) unknownNoise() (unknown []formula.Use) {
	for _, c := range s.ofNoise {
		if c.varies && c.Name != s.input.Name {
			unknown = append(unknown, formula.UseAt(s.ModelKey, c.Name))
		}
	}
	return unknown
}

// nameGroups gives each group its place. Where it can, that is its label's, so that it has one colour in all plots.
func (s *survey) nameGroups() {
	byKey := func(a, b *group) int { return cmp.Compare(a.key, b.key) }
	s.named = slices.SortedFunc(maps.Values(s.groups), byKey)
	if len(s.groupedBy) == 0 {
		return
	}
	if first := s.groupedBy[0]; len(s.groupedBy) == 1 && len(first.Labels) <= mostNamed && s.groups[len(first.Labels)] == nil {
		s.labels = first.Labels
		for _, g := range s.named {
			g.place = g.key
		}
		return
	}
	if len(s.named) > mostNamed {
		meanSquare := func(g *group) float64 { return g.squares / float64(max(1, g.count)) }
		slices.SortStableFunc(s.named, func(a, b *group) int { return cmp.Compare(meanSquare(b), meanSquare(a)) })
		for _, g := range s.named {
			g.place = worstNamed
		}
		s.named = s.named[:worstNamed]
		slices.SortFunc(s.named, byKey)
	}
	for place, g := range s.named {
		g.place, s.labels = place, append(s.labels, s.labelOf(g.row))
	}
}

func (s *survey) labelOf(row int) string {
	var parts []string
	for _, c := range s.groupedBy {
		part := "no " + c.Name
		if code := c.Numbers[row]; !math.IsNaN(code) {
			part = c.Labels[int(code)]
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
