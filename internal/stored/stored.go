// Package stored holds the forms in which checkpoints and a coordinator's state
// are kept, apart from the types that the program works with.
//
// These structs are frozen. Gob and JSON match fields by name, and drop without
// a word any that they do not find, so no field here is ever renamed, retyped
// or removed. Adding one raises the version of its form.
package stored

import "github.com/skerry-ea/skerry/internal/core"

// Fitness is a core.Fitness, and converts to one.
type Fitness struct {
	Violation float64 `json:"violation"`
	Cost      float64 `json:"cost"`
}

// Individual is a core.Individual.
type Individual struct {
	Genes []float64 `json:"genes"`
	Fitness
	Costs   []float64    `json:"costs,omitempty"`   // of format 2
	Outputs core.Numbers `json:"outputs,omitempty"` // of format 2
}

// IndividualOf keeps nil as nil.
func IndividualOf(i *core.Individual) *Individual {
	if i == nil {
		return nil
	}
	return &Individual{i.Genes, Fitness(i.Fitness), i.Costs, i.Outputs}
}

// Load keeps nil as nil.
func (i *Individual) Load() *core.Individual {
	if i == nil {
		return nil
	}
	return &core.Individual{Genes: i.Genes, Fitness: core.Fitness(i.Fitness), Costs: i.Costs, Outputs: i.Outputs}
}

// Record is how an archive stood at its last gain.
type Record struct {
	Best  Fitness
	Front [][]float64 // with several objectives, the costs of each undominated point
}

// Tally is a core.Tally.
type Tally struct {
	Best     *Fitness `json:"best,omitempty"`
	Opening  *Fitness `json:"opening,omitempty"`
	Finished int64    `json:"finished"`
	Agreeing int64    `json:"agreeing"`
	Coarse   bool     `json:"coarse,omitempty"`
}

// TallyOf returns the stored form of a tally.
func TallyOf(t core.Tally) Tally {
	return Tally{(*Fitness)(t.Best), (*Fitness)(t.Opening), t.Finished, t.Agreeing, t.Coarse}
}

// Load returns the working form.
func (t Tally) Load() core.Tally {
	return core.Tally{Best: (*core.Fitness)(t.Best), Opening: (*core.Fitness)(t.Opening), Finished: t.Finished, Agreeing: t.Agreeing, Coarse: t.Coarse}
}

// Progress is a core.Progress, and converts to one.
type Progress struct {
	Generation  int64    `json:"generation"`
	Evaluations int64    `json:"evaluations"`
	Next        int64    `json:"next"`
	Restarts    int64    `json:"restarts"`
	Nodes       float64  `json:"nodes,omitempty"`
	Spread      *float64 `json:"spread,omitempty"`
}

// Front is a core.Front.
type Front []Entry

// Entry is a graph on a front.
type Entry struct {
	Size  int       `json:"size"`
	Error float64   `json:"error"`
	Genes []float64 `json:"genes"`
}

// FrontOf returns the stored form of a front.
func FrontOf(front core.Front) (f Front) {
	for _, e := range front {
		f = append(f, Entry(e))
	}
	return f
}

// Load returns the working form.
func (f Front) Load() (front core.Front) {
	for _, e := range f {
		front = append(front, core.Entry(e))
	}
	return front
}

// HostSearches is a core.HostSearches.
type HostSearches struct {
	Tally      Tally   `json:"tally"`
	Work       float64 `json:"work"`
	Probes     int64   `json:"probes"`
	LoneProbes int64   `json:"lone_probes"`
}

// HostSearchesOf returns the stored form of an island's searches on the host.
func HostSearchesOf(s core.HostSearches) HostSearches {
	return HostSearches{TallyOf(s.Tally), s.Work, s.Probes, s.LoneProbes}
}

// Load returns the working form.
func (s HostSearches) Load() core.HostSearches {
	return core.HostSearches{Tally: s.Tally.Load(), Work: s.Work, Probes: s.Probes, LoneProbes: s.LoneProbes}
}

// IndividualsOf returns the stored form of some individuals.
func IndividualsOf(individuals []core.Individual) (all []Individual) {
	for _, i := range individuals {
		all = append(all, *IndividualOf(&i))
	}
	return all
}

// LoadIndividuals returns the working form of some individuals.
func LoadIndividuals(individuals []Individual) (all []core.Individual) {
	for _, i := range individuals {
		all = append(all, *i.Load())
	}
	return all
}
