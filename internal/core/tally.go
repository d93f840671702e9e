package core

import (
	"math"
	"slices"
)

// Review is the least number of generations between an engine's looks for demes to
// restart. Only then does the cost of a generation change.
const Review = 32

// Ending is how a search ended: that of a deme, from one restart to the next.
type Ending struct {
	Best    Fitness
	Opening Fitness // the best of its first, random, generation

	// Independent says that it started anywhere and admitted no migrant, so that it is evidence.
	Independent bool
	// Leader is its best individual at the end, or nil unless the island keeps elites.
	Leader *Individual
	// Lineage is the number of the set of elites that it belongs to.
	Lineage int64
}

// Tally counts an island's independent searches. Its fitnesses are the device's.
type Tally struct {
	Best     *Fitness `json:"best,omitempty"`    // of all demes; nil until one is finite
	Opening  *Fitness `json:"opening,omitempty"` // the best of any ending
	Finished int64    `json:"finished"`
	Agreeing int64    `json:"agreeing"`         // with Best
	Coarse   bool     `json:"coarse,omitempty"` // the device works in float32, or integrates
}

// Offer notes a fitness that some deme has reached.
func (t *Tally) Offer(f Fitness) {
	if !f.Finite() || t.Best != nil && !f.Better(*t.Best) {
		return
	}
	before := t.Best
	t.Best = &f
	if before == nil || !t.agrees(*before) {
		t.Agreeing = 0
	}
}

// Add counts an ending.
func (t *Tally) Add(e Ending) {
	t.open(e.Opening)
	t.Offer(e.Best)
	t.Finished++
	if t.agrees(e.Best) {
		t.Agreeing++
	}
}

func (t *Tally) open(f Fitness) {
	if f.Finite() && (t.Opening == nil || f.Better(*t.Opening)) {
		t.Opening = &f
	}
}

// agrees reports whether a fitness is the same as the best, in any unit of cost.
// The margin is a part of the cost, or if that has a large constant in it, of
// the depth below the best random point. At a minimum of zero, only the depth
// can say what is small.
func (t *Tally) agrees(f Fitness) bool {
	if t.Best == nil || !f.Finite() {
		return false
	}
	same, rounding, zero := 1e-6, 1e-11, 1e-14
	if t.Coarse {
		same, rounding, zero = 1e-4, 1e-5, 1e-7
	}
	if t.Best.Violation > 0 || f.Violation > 0 {
		return f.Violation-t.Best.Violation <= same*t.Best.Violation
	}
	size, depth := math.Abs(t.Best.Cost), 0.0
	if t.Opening != nil {
		depth = math.Abs(t.Opening.Cost/2 - t.Best.Cost/2)
	}
	margin := max(same*min(size, depth), rounding*size)
	if size <= zero*depth {
		margin = max(margin, zero*depth)
	}
	return f.Cost-t.Best.Cost <= margin
}

// Combine adds up the tallies of several islands.
func Combine(tallies ...Tally) (all Tally) {
	for _, t := range tallies {
		all.Coarse = all.Coarse || t.Coarse
		if t.Opening != nil {
			all.open(*t.Opening)
		}
		if t.Best != nil {
			all.Offer(*t.Best)
		}
	}
	for _, t := range tallies {
		all.Finished += t.Finished
		if t.Best != nil && all.agrees(*t.Best) {
			all.Agreeing += t.Agreeing
		}
	}
	return all
}

// TallyOf combines the tallies of some reports.
func TallyOf(reports []Report) Tally {
	tallies := make([]Tally, len(reports))
	for i, r := range reports {
		tallies[i] = r.Tally
	}
	return Combine(tallies...)
}

// HostSearches is what an island's searches on the host have shown.
type HostSearches struct {
	Tally
	Work float64 `json:"work"` // that they took, in additions

	// Probes are plain descents from random points. A lone one ended at a cost that no other did.
	Probes     int64 `json:"probes"`
	LoneProbes int64 `json:"lone_probes"`
}

// AreBeaten reports whether an island has found a better point than all of the searches.
func (s HostSearches) AreBeaten(reports []Report) bool {
	return slices.ContainsFunc(reports, func(r Report) bool {
		with := s.Tally
		with.Offer(r.Fitness())
		return with.Agreeing == 0
	})
}

// HostSearchesOf combines those of some reports.
func HostSearchesOf(reports []Report) (all HostSearches) {
	tallies := make([]Tally, len(reports))
	for i, r := range reports {
		tallies[i], all.Work = r.OnHost.Tally, all.Work+r.OnHost.Work
		all.Probes, all.LoneProbes = all.Probes+r.OnHost.Probes, all.LoneProbes+r.OnHost.LoneProbes
	}
	all.Tally = Combine(tallies...)
	return all
}
