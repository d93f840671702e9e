package local

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// leastOwn is the fewest values of single labels for which a fit is taken apart into groups.
const leastOwn = 40

// NoGroup is the group of a shared value, and of a row that has no label.
const NoGroup = 0

// Groups divide a fit's rows by label. A group has values of its own, which no other rows depend on.
// With the shared values held, each group is a small fit by itself, so work grows only as the rows do.
type Groups struct {
	OfGene []int   // the group of each value
	Genes  [][]int // the values of each group; those of NoGroup are shared

	ofRow  []int32
	places []int // of each value among its group's
	widest int   // the most values that a group has of its own
}

// FindGroups divides a fit by the column whose labels have the most values. It is nil if they have few.
// A label's value is shared if the rows of another use it too, as they may V["control"].
func (s *Search) FindGroups() *Groups {
	var column string
	counts := map[string]int{}
	for _, v := range s.Variables {
		if v.Per != "" {
			counts[v.Per] += v.Genes()
		}
		if counts[v.Per] > counts[column] {
			column = v.Per
		}
	}
	labels, found := s.Residuals.Data.LabelsOf(column)
	if !found || counts[column] < leastOwn {
		return nil
	}
	g := &Groups{Genes: make([][]int, 1+len(labels.Labels)), ofRow: make([]int32, len(labels.Numbers))}
	for row, label := range labels.Numbers {
		if !math.IsNaN(label) {
			g.ofRow[row] = 1 + int32(label)
		}
	}
	for _, v := range s.Variables {
		for i := range v.Genes() {
			group := NoGroup
			if v.Per == column {
				group = 1 + i/max(1, v.Count)
			}
			g.OfGene = append(g.OfGene, group)
		}
	}
	g.shareValuesOfOthers(s.Residuals, s.RandomPoint(0))
	for j, group := range g.OfGene {
		g.places, g.Genes[group] = append(g.places, len(g.Genes[group])), append(g.Genes[group], j)
		if group != NoGroup {
			g.widest = max(g.widest, len(g.Genes[group]))
		}
	}
	if len(g.OfGene)-len(g.Genes[NoGroup]) < leastOwn {
		return nil
	}
	return g
}

func (g *Groups) shareValuesOfOthers(r *Residuals, values []float64) {
	i := 0
	for _, gradient := range r.Residual.Differentiate(values) {
		for _, j := range gradient.Genes {
			if slope := gradient.Slopes[j]; g.OfGene[j] != int(g.ofRow[i/len(r.Losses)]) && slope != 0 && core.IsFinite(slope) {
				g.OfGene[j] = NoGroup
			}
		}
		i++
	}
}

// own lists the values that only a group's rows depend on.
func (g *Groups) own(group int) []int {
	if group == NoGroup {
		return nil
	}
	return g.Genes[group]
}

// IsGrouped reports whether the search goes by the groups of a fit. Constraints may tie those together.
func (s *Search) IsGrouped() bool {
	return s.Residuals != nil && s.Residuals.Groups != nil && !s.IsConstrained()
}

// GroupedWork is the work of a step by groups.
func (s *Search) GroupedWork() float64 {
	g := s.Residuals.Groups
	width := float64(g.widest + len(g.Genes[NoGroup]) + 4)
	return s.Work() + s.SlopesWork() + 2*width*width*float64(s.Residuals.Size()+2*len(s.Codings))
}

// groupedPoint is values with each group's part of their cost. That is infinite where it is not finite.
type groupedPoint struct {
	values, costs []float64
}

func (s *Search) scoreGroups(values []float64, budget *Budget) groupedPoint {
	r, row := s.Residuals, 0
	p := groupedPoint{values, make([]float64, len(r.Groups.Genes))}
	for terms := range EachBlock(r, func(from, to int) []float64 { return r.Terms.Rows(values, from, to) }) {
		for _, term := range terms {
			if !core.IsFinite(term) {
				term = math.Inf(1)
			}
			p.costs[r.Groups.ofRow[row]] += term
			row++
		}
	}
	budget.spend(s.Work())
	return p
}

// withBetter gives each group the values that another point has for it, if those are better. Both have the same shared values.
func (g *Groups) withBetter(p, other groupedPoint) groupedPoint {
	p = groupedPoint{slices.Clone(p.values), slices.Clone(p.costs)}
	for group, cost := range other.costs {
		if cost < p.costs[group] {
			p.costs[group] = cost
			for _, j := range g.own(group) {
				p.values[j] = other.values[j]
			}
		}
	}
	return p
}
