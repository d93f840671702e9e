package problem

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// margin is how much a comparison may be off. Optima lie on their edges, where
// machines round differently, so a float64 device is stricter than the host,
// and the host is stricter than the 1e-10 that users are promised. What a
// float32 device lets through, the host must repair.
type margin struct {
	rounding  float64 // as a part of the size of the two sides
	exactness float64 // the same for an equality, where that is more than its tolerance
	tolerance float64 // the part of an equality's tolerance that may be used
}

var (
	onHost     = margin{5e-11, 4e-15, 1}
	onDevice64 = margin{1e-12, 1e-15, UsableTolerance}
	onDevice32 = margin{2e-7, 2e-7, UsableTolerance}

	margins = []margin{onHost, onDevice64, onDevice32}
)

// UsableTolerance is the part of an equality's tolerance that a search may use.
const UsableTolerance = 1 - 1e-5

// loosestTolerance is an equality's default tolerance if it has a term of 1 or
// more. With smaller terms, it is that part of the largest.
const loosestTolerance = 1e-6

// allowance is how far a link's gap may be above zero. Beside "<= 0" the size is that
// of the terms, but at most 1.
func (m margin) allowance(s *formula.Scope, l formula.Link, tolerance formula.Value) formula.Value {
	size := s.Derive("max(abs(a), abs(b), min(1, c))", l.Low, l.High, l.Largest)
	if l.Equal {
		return s.Derive("max(a*b, c*d)", size, s.Number(m.exactness), s.Number(m.tolerance), tolerance)
	}
	return s.Derive("a*b", size, s.Number(m.rounding))
}

// excess is above zero where a link is broken.
func (m margin) excess(s *formula.Scope, l formula.Link, tolerance formula.Value) formula.Value {
	if l.Equal {
		return s.Derive("abs(a - b) - c", l.Low, l.High, m.allowance(s, l, tolerance))
	}
	return s.Derive("a - b - c", l.Low, l.High, m.allowance(s, l, tolerance))
}

// constraint is an entry of subject_to.
type constraint struct {
	text        string
	links       []Link
	usesOutputs bool
}

// Link is one comparison of a constraint, with a number for each row and each pass of its "for".
type Link struct {
	Equal   bool
	Gap     formula.Series // the left side less the right, with ">=" turned into "<="
	excess  formula.Series
	Size    formula.Series // of the terms that make up the gap
	Typical float64        // the size of the gap in the box
}

// equalitySize returns the size of an equality's terms at a point, and its
// tolerance there. If no term is constant, all may vanish together, as in
// "x == y" at zero. The size is then at least a thousandth of the typical gap.
func (p *Problem) equalitySize(s *formula.Scope, gap formula.Value, typical float64) (size, tolerance formula.Value) {
	largest, fixed := s.TermSizes(gap)
	least := s.Datum(math.Ldexp(1, math.Ilogb(typical)-10))
	size = s.Derive("a if b else max(a, c)", largest, fixed, least)
	if p.Tolerance != nil {
		return size, s.Number(*p.Tolerance)
	}
	// Where the fixed term settles it, the device need not compute the size.
	return size, s.Derive("c if b >= 1 else c*min(1, a)", size, fixed, s.Number(loosestTolerance))
}

// bindConstraints returns the violation for each margin: the sum of the
// excesses, which is not finite if one of them is not. So that one in pascals
// does not swamp one in metres, each is first brought to within a factor of four
// of the first one's size. ofVariables is the host's, without the constraints that use outputs.
func (p *Problem) bindConstraints(d Definition) (violations map[margin]formula.Value, ofVariables formula.Value, err error) {
	s := d.Scope
	violations, ofVariables = map[margin]formula.Value{onHost: s.Number(0), onDevice64: s.Number(0), onDevice32: s.Number(0)}, s.Number(0)
	unit, points := 0.0, sync.OnceValue(p.samplePoints)
	for i, comparison := range d.Constraints {
		c := constraint{text: d.SubjectTo[i], usesOutputs: d.UsesOutputs != nil && d.UsesOutputs[i]}
		links, err := s.BindComparison(comparison)
		if err != nil {
			return nil, ofVariables, err
		}
		for _, l := range links {
			gap := s.Derive("a - b", l.Low, l.High)
			measure := gap
			if c.usesOutputs {
				measure = knownPart(s, l, gap)
			}
			typical, err := p.typicalSize(s, measure, points(), len(d.Constraints))
			if err != nil {
				return nil, ofVariables, err
			}
			size, tolerance := l.Largest, s.Number(0)
			if l.Equal {
				size, tolerance = p.equalitySize(s, gap, typical)
			}
			unit = cmp.Or(unit, typical)
			scale := s.Datum(math.Ldexp(1, 4*int(math.Round((math.Log2(unit)-math.Log2(typical))/4))))
			plusExcess := func(violation formula.Value, m margin) formula.Value {
				return s.Derive("a + b*c", violation, s.Sum(s.Derive("a if a > 0 else 0*a", m.excess(s, l, tolerance))), scale)
			}
			for _, m := range margins {
				violations[m] = plusExcess(violations[m], m)
			}
			switch {
			case c.usesOutputs:
				p.gaps = append(p.gaps, gapsOf(s, l, tolerance, scale)...)
			case p.Outputs != nil:
				ofVariables = plusExcess(ofVariables, onHost)
			}
			c.links = append(c.links, Link{l.Equal, s.Series(gap), s.Series(onHost.excess(s, l, tolerance)), s.Series(s.Derive("b", gap, size)), typical})
		}
		p.constraints = append(p.constraints, c)
	}
	return violations, ofVariables, nil
}

// knownPart stands in for the size of a gap that uses outputs, which are NaN at the sample points. It is the
// largest constant term, as in "stress <= 250e6"; or else the side that needs no call, as in "lift >= 9.81*mass".
func knownPart(s *formula.Scope, l formula.Link, gap formula.Value) formula.Value {
	_, fixed := s.TermSizes(gap)
	return s.Derive("a if a > 0 else b if b == b else c", fixed, l.Low, l.High)
}

// gapsOf gives a link's excess as smooth functions: one, or for an equality one on each side.
func gapsOf(s *formula.Scope, l formula.Link, tolerance, scale formula.Value) []formula.Series {
	beyond := func(low, high formula.Value) formula.Series {
		return s.Series(s.Padded(s.Derive("(a - b - c)*d", low, high, onHost.allowance(s, l, tolerance), scale)))
	}
	if l.Equal {
		return []formula.Series{beyond(l.Low, l.High), beyond(l.High, l.Low)}
	}
	return []formula.Series{beyond(l.Low, l.High)}
}

// samplePoints are some fixed points of the box.
func (p *Problem) samplePoints() [][]float64 {
	points := make([][]float64, 15)
	for k := range points {
		points[k] = p.Inputs(p.RandomPoint(k), nil)
	}
	return points
}

// typicalSize is the median size of a value over points, or 1.
// It tries fewer points for each of many constraints.
func (p *Problem) typicalSize(s *formula.Scope, v formula.Value, points [][]float64, constraints int) (float64, error) {
	program, err := s.Program(s.Sum(s.Derive("abs(a)", v)))
	if err != nil {
		return 0, err
	}
	var sizes []float64
	series := s.Series(v)
	for _, point := range points[:int(min(float64(len(points)), 1+1e8/(program.Work()*float64(constraints))))] {
		numbers := series.All(point)
		if size := floats.Norm(numbers, 1) / float64(len(numbers)); 1e-100 < size && size < 1e100 {
			sizes = append(sizes, size)
		}
	}
	slices.Sort(sizes)
	if len(sizes) == 0 {
		return 1, nil
	}
	return sizes[len(sizes)/2], nil
}

// Constraints says how well a point meets each constraint. It takes Inputs: values, and then any outputs.
func (p *Problem) Constraints(inputs []float64) (results []spec.ConstraintResult) {
	for _, c := range p.constraints {
		result := spec.ConstraintResult{Constraint: c.text, Satisfied: true}
		var gaps, excesses []float64
		for _, l := range c.links {
			for _, gap := range l.Gap.All(inputs) {
				if l.Equal {
					gap = math.Abs(gap)
				}
				gaps = append(gaps, gap)
			}
			excesses, result.Equality = append(excesses, l.excess.All(inputs)...), result.Equality || l.Equal
		}
		if len(gaps) > 0 {
			worst := slices.Max(excesses)
			result.Slack, result.Satisfied = 0-slices.Max(gaps), worst <= 0 && !math.IsInf(worst, 0)
		}
		results = append(results, result)
	}
	return results
}

// Links yields the comparisons of every constraint on the variables alone.
func (p *Problem) Links(yield func(Link) bool) {
	for _, c := range p.constraints {
		if c.usesOutputs {
			continue
		}
		for _, l := range c.links {
			if !yield(l) {
				return
			}
		}
	}
}

// HasExactEqualities reports whether the answer must lie on an equality, and not just near it.
func (p *Problem) HasExactEqualities() bool {
	return p.Tolerance == nil && slices.ContainsFunc(slices.Collect(p.Links), func(l Link) bool { return l.Equal })
}

// IsConstrained reports whether there are constraints on the variables alone, beside the bounds.
func (p *Problem) IsConstrained() bool {
	return slices.ContainsFunc(p.constraints, func(c constraint) bool { return !c.usesOutputs })
}

// ConstrainsOutputs reports whether some constraint uses an output.
func (p *Problem) ConstrainsOutputs() bool { return p.gaps != nil }
