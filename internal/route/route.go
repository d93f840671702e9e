// Package route recognises an objective that is the length of a route: a sum with one term for
// each two neighbours in a permutation, and the same function in all of them. However the formula
// spells that, the route is then a table of legs, from which any move's gain takes a few additions.
package route

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
)

const (
	// leastItems leaves room for a double bridge. Fewer need no method of their own.
	leastItems = 8
	// mostSpellings is how many ways of writing a leg are compared, number by number.
	mostSpellings = 4
	// mostTerms bounds the time that the table of legs takes: a link's terms are computed for every pair of items.
	mostTerms = 1 << 18
	// Neighbours is the length of each place's list of nearest places.
	Neighbours = 10
)

// Route is a round trip. Unless it has a forbidden leg, its length differs from the cost by a constant.
//
// The places are the items of the permutation. If the last does not lead back to the first, there are
// two more: a start and a finish, with so short a leg between them that a good trip always has it.
type Route struct {
	Items, Places int
	Legs          []float64 // from each place, to each; all are finite
	Symmetric     bool
}

// Leg is the length from one place to another.
func (r *Route) Leg(from, to int) float64 { return r.Legs[from*r.Places+to] }

// Of returns the route that the terms add up to, times sign, or nil if they are none. The genes must be one permutation.
func Of(terms *formula.Terms, items int, sign float64) *Route {
	if terms == nil || items < leastItems {
		return nil
	}
	links, stops, ok := sortTerms(terms, items)
	if !ok || !alike(stops[1:items-1]) {
		return nil
	}
	r := &Route{Items: items, Places: items}
	isOpen := links[items-1].terms == nil
	if isOpen {
		r.Places, links = items+2, links[:items-1]
	} else if !alike(stops) {
		return nil
	}
	r.Legs = make([]float64, r.Places*r.Places)
	if !r.tabulate(links, sign) {
		return nil
	}
	if isOpen {
		r.addEnds(stops, sign)
	}
	r.forbidProhibitiveLegs()
	r.settle()
	return r
}

// tabulate fills in the legs between the items, and reports whether every link agrees on them.
func (r *Route) tabulate(links []part, sign float64) bool {
	var distinct []part
	for _, link := range links {
		if !slices.ContainsFunc(distinct, link.isSpeltLike) {
			distinct = append(distinct, link)
		}
		if len(distinct) > mostSpellings || link.terms == nil {
			return false
		}
	}
	for k, link := range distinct {
		length := link.function()
		for a := range r.Items {
			for b := range r.Items {
				switch leg := &r.Legs[a*r.Places+b]; {
				case a == b:
				case k == 0:
					*leg = sign * length(a, b)
				case !same(*leg, sign*length(a, b)):
					return false
				}
			}
		}
	}
	return true
}

func same(a, b float64) bool {
	return math.Abs(a-b) <= 1e-12*math.Abs(a) && core.IsFinite(a) || !core.IsFinite(a) && !core.IsFinite(b)
}

// addEnds gives the start and the finish their legs: what an item costs there, beyond what it costs anywhere.
func (r *Route) addEnds(stops []part, sign float64) {
	anywhere := stops[1].function()
	for k, stop := range []part{stops[0], stops[r.Items-1]} {
		end, there := r.Items+k, stop.function()
		for a := range r.Items {
			leg := sign * (there(a, a) - anywhere(a, a))
			r.Legs[end*r.Places+a], r.Legs[a*r.Places+end] = leg, leg
		}
	}
}

// forbidProhibitiveLegs makes the longest legs infinite if each outweighs a whole trip of the others.
// That changes no trip's rank, and a number such as 1e99 would round away the gain of every move beside it.
func (r *Route) forbidProhibitiveLegs() {
	longest, others := slices.Max(r.Legs), 0.0
	for _, leg := range r.Legs {
		if leg != longest {
			others = max(others, math.Abs(leg))
		}
	}
	isProhibitive := others > 0 && longest > 2*float64(r.Places)*others
	for i, leg := range r.Legs {
		if isProhibitive && leg == longest {
			r.Legs[i] = math.Inf(1)
		}
	}
}

// settle makes a leg that is not finite longer than any trip without one, ties the finish to the start, and notes symmetry.
func (r *Route) settle() {
	largest := 0.0
	for _, leg := range r.Legs {
		if core.IsFinite(leg) {
			largest = max(largest, math.Abs(leg))
		}
	}
	if largest == 0 {
		largest = 1
	}
	forbidden, tie := 2*float64(r.Places)*largest, -8*largest
	r.Symmetric = true
	for i, leg := range r.Legs {
		if !core.IsFinite(leg) {
			r.Legs[i], tie = forbidden, -4*forbidden
		}
		from, to := i/r.Places, i%r.Places
		r.Symmetric = r.Symmetric && (to >= from || same(r.Legs[i], r.Leg(to, from)))
	}
	if start, finish := r.Items, r.Items+1; r.Places > r.Items {
		r.Legs[finish*r.Places+start] = tie
		if r.Symmetric {
			r.Legs[start*r.Places+finish] = tie
		}
	}
}
