package minimum

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// rival is a point apart from the answer that is as good, or better.
type rival struct {
	local.Point
	apart  []int // the genes in which it differs
	better bool
	margin float64 // the least gain that makes it better
}

// findRival looks elsewhere in the box for a point that is clearly better than the
// answer, or that ties with it: an alias, a mirror image, exchanged terms or just
// another minimum. A flat valley is no tie in this sense, as its points are not apart.
// It returns the first that it finds, or nil.
func (m *Minimum) findRival(at local.Point, work float64) *rival {
	if m.Bounds.Permutations != nil {
		return nil // Its guesses would be no permutations, and a route ties with its own reverse.
	}
	if m.Residuals == nil && m.meetsTarget(at) {
		work /= 30 // Any point that good was asked for. A fit's values mean something, so a tie still matters there.
	}
	e := m.explore(work)
	answer := e.Descend(e.Try(at.Values))
	e.resolutions = e.resolutionsAt(answer)
	noise := e.descentError(answer)
	kinds := [][]local.Point{e.symmetricPoints(answer), e.dips(answer), e.randomStarts()}
	for i := range startsOfEachKind {
		for _, starts := range kinds {
			if i >= len(starts) || e.Spent() {
				continue
			}
			other := starts[i]
			if e.Rough != nil || !e.tie(answer, other) { // A rough cost cannot tie.
				other = e.DescendBeside(answer, other, e.differing(answer, other)...)
			}
			apart := e.differing(answer, other)
			isFarWorse := e.Rough != nil && answer.GainsBy(math.Abs(answer.Cost)+noise, other.Fitness) // and not worth exact integrations
			if len(apart) == 0 || isFarWorse {
				continue
			}
			margin := max(noise, 1e3*e.tolerance(answer, other))
			if other.GainsBy(margin, answer.Fitness) {
				return &rival{Point: m.At(other.Values), apart: apart, better: true, margin: margin}
			}
			if !e.tie(answer, other) || !e.isolated(answer, other, apart) {
				continue
			}
			other = e.confirm(other)
			margin = 1e-6*math.Abs(at.Cost) + e.tolerance(answer, other)
			if e.isSample() && at.GainsBy(margin, other.Fitness) {
				return nil // They tie only on the sample.
			}
			return &rival{Point: other, apart: apart, better: e.isSample() && other.GainsBy(margin, at.Fitness), margin: margin}
		}
	}
	return nil
}

func (m *Minimum) noteTie(s *Solution, other *rival) {
	s.Notes.Add("other values of %s are just as good, such as %s; if only one answer makes sense, bound or constrain the variables to it",
		m.NamesOf(other.apart), m.assignments(other.Values, other.apart))
}

// assignments gives the first few of some values, with their names.
func (m *Minimum) assignments(values []float64, genes []int) string {
	var texts []string
	for _, j := range genes[:min(problem.MostNames, len(genes))] {
		texts = append(texts, fmt.Sprintf("%s = %.7g", m.NameOf(j), values[j]))
	}
	return strings.Join(texts, ", ")
}

// resolutionsAt gives, for each value, the least difference that is more than a descent's error.
func (e *explorer) resolutionsAt(answer local.Point) []float64 {
	resolutions := make([]float64, len(e.Codings))
	for j, c := range e.Codings {
		x, width := answer.Values[j], c.Max-c.Min
		resolutions[j] = min(1e-4*width, max(1e-4*math.Abs(x), 1e-7*width))
		if c.Log || !c.Continuous() || 1e-4*math.Abs(x) < resolutions[j] && e.mattersThoughTiny(answer, j) {
			resolutions[j] = min(resolutions[j], 1e-4*math.Abs(x))
		}
	}
	return resolutions
}

// mattersThoughTiny tells a small best value from a 0 that a descent has not quite
// reached. Halving it costs a fair part of what a long step does.
func (e *explorer) mattersThoughTiny(answer local.Point, j int) bool {
	c, x := e.Codings[j], answer.Values[j]
	if x == 0 || e.Spent() {
		return false
	}
	rise := func(to float64) float64 { return e.Try(local.With(answer.Values, j, to)).Cost - answer.Cost }
	halved := rise(x / 2)
	return halved > 1e-9*math.Abs(answer.Cost) && !(halved <= 1e-4*rise(x+math.Copysign((c.Max-c.Min)/10, x)))
}

// descentError estimates how much cost a descent may have left: what a very short step adds.
func (e *explorer) descentError(answer local.Point) (most float64) {
	free := e.Continuous()
	for _, j := range free[:min(len(free), e.Affords(0.05))] {
		moved := e.Try(local.With(answer.Values, j, answer.Values[j]+e.resolutions[j]/100))
		if moved.Finite() {
			most = max(most, math.Abs(moved.Cost-answer.Cost))
		}
	}
	return most
}

// differing lists the values in which a point differs from the answer.
func (e *explorer) differing(answer, other local.Point) (genes []int) {
	for j, least := range e.resolutions {
		if math.Abs(answer.Values[j]-other.Values[j]) > least {
			genes = append(genes, j)
		}
	}
	return genes
}

func (e *explorer) tie(a, b local.Point) bool {
	return b.Feasible() && math.Abs(a.Cost-b.Cost) <= e.tolerance(a, b)
}

// tolerance is far less than the cost changes on a short step from either point
// towards the other. So neither the cost's unit nor a constant in it matters.
func (e *explorer) tolerance(a, b local.Point) float64 {
	rise := func(from, to local.Point) float64 {
		values := slices.Clone(from.Values)
		for _, j := range e.Continuous() {
			values[j] += (to.Values[j] - values[j]) / 1000
		}
		return math.Abs(e.Try(values).Cost - from.Cost)
	}
	rounding, least := max(1e-13, e.integrationError())*math.Abs(a.Cost), min(rise(a, b), rise(b, a))
	if !core.IsFinite(least) {
		return rounding
	}
	return rounding + 1e-6*least
}

// integrationError is the part of a cost that may be the error of differential equations' states.
func (e *explorer) integrationError() float64 { return 30 * e.Accuracy() }

// isolated reports whether the answer is apart from another point in one of the
// values that differ: it is discrete, or once pushed towards the other, it descends back.
func (e *explorer) isolated(answer, other local.Point, apart []int) bool {
	if slices.ContainsFunc(apart, func(j int) bool { return !e.Codings[j].Continuous() }) {
		return true
	}
	for _, j := range apart[:min(local.MostMoved, len(apart))] {
		push := (other.Values[j] - answer.Values[j]) / 1000
		pushed := e.Try(local.With(answer.Values, j, answer.Values[j]+push))
		if pushed.Feasible() && pushed.Cost-answer.Cost <= 1e-12*math.Abs(answer.Cost) {
			continue
		}
		back := e.Descend(pushed, apart...)
		if math.Abs(back.Values[j]-answer.Values[j]) < math.Abs(push)/100 && e.worseWhenHeld(answer, j, 30*push, apart) {
			return true
		}
	}
	return false
}

// worseWhenHeld reports whether the cost stays higher with the jth value held off the
// answer and the rest free. If not, a descent came back only by chance, as on a ring of minima.
func (e *explorer) worseWhenHeld(answer local.Point, j int, push float64, apart []int) bool {
	pushed := e.Try(local.With(answer.Values, j, answer.Values[j]+push))
	free := e.Search
	e.Search = free.Holding(j, pushed.Values[j])
	best := e.Descend(pushed, apart...)
	e.Search = free
	return !best.Feasible() || best.Cost-answer.Cost > 1e-9*math.Abs(pushed.Cost-answer.Cost)+e.integrationError()*math.Abs(answer.Cost)
}
