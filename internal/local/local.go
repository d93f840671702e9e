// Package local searches near a point, on the host, with the exact derivatives of
// a problem's formulas. It repairs points that break constraints, and polishes answers.
package local

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
)

// Search holds the local methods for a problem. It keeps no state between calls.
type Search struct {
	*problem.Problem
	Residuals *Residuals // nil unless the problem is a fit

	// Rough is the same problem with a loose and quick integration, or nil if it integrates nothing.
	Rough *Search

	// Shortcut is nil unless this is one of many fits. The search on the host withdraws it if the answer is in doubt.
	Shortcut *Shortcut
}

// Shortcut lets a fit confirm a plain answer with less effort.
type Shortcut struct {
	Share   float64 // of the usual effort, below 1
	IsPlain func(values []float64) bool
}

// Portion is the search's share of an amount of work, but no less than least.
func (s *Search) Portion(usual, least float64) float64 {
	if s.Shortcut == nil {
		return usual
	}
	return min(usual, max(least, usual*s.Shortcut.Share))
}

// Holding is the same search with the jth value fixed at x.
func (s *Search) Holding(j int, x float64) *Search { return s.HoldingAll(map[int]float64{j: x}) }

// HoldingAll is Holding for several values.
func (s *Search) HoldingAll(values map[int]float64) *Search {
	held := *s.Problem
	held.Codings = slices.Clone(held.Codings)
	for j, x := range values {
		held.Codings[j].Min, held.Codings[j].Max = x, x
	}
	search := &Search{Problem: &held, Residuals: s.Residuals}
	if s.Rough != nil {
		search.Rough = s.Rough.HoldingAll(values)
	}
	return search
}

// Point is values with their fitness.
type Point struct {
	Values []float64
	core.Fitness
}

// At scores values.
func (s *Search) At(values []float64) Point { return Point{values, s.Fitness(values)} }

// ByFitness orders points best first.
func ByFitness(a, b Point) int { return core.Compare(a.Fitness, b.Fitness) }

// With returns a copy of values in which the jth is x.
func With(values []float64, j int, x float64) []float64 {
	values = slices.Clone(values)
	values[j] = x
	return values
}
