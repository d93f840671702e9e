package island

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/elites"
	"github.com/skerry-ea/skerry/internal/stored"
)

// saveElites puts the portfolio's lineages into a checkpoint, with the ends that they have yet to be offered.
func (p *portfolio) saveElites(saved *stored.Island) {
	for _, l := range p.elites {
		if l.Number == elites.MainLineage && l.Searches == 0 {
			break
		}
		saved.Lineages = append(saved.Lineages, stored.Lineage{
			Elites: stored.IndividualsOf(l.Members), Number: l.Number, Searches: l.Searches, Gained: l.Gained, Record: stored.Fitness(l.Record), Stalled: l.Stalled,
		})
	}
	for _, end := range p.ends {
		saved.Leaders = append(saved.Leaders, stored.End{Leader: *stored.IndividualOf(&end.Individual), Lineage: end.Lineage})
	}
}

// restoreElites undoes saveElites. A checkpoint with no lineage leaves an empty main one.
func (p *portfolio) restoreElites(saved stored.Island) {
	bounds := p.elites.Main().Bounds
	p.elites, p.ends = nil, nil
	for _, l := range saved.Lineages {
		p.elites = append(p.elites, elites.Lineage{
			Set:    elites.Set{Bounds: bounds, Members: stored.LoadIndividuals(l.Elites)},
			Number: l.Number, Searches: l.Searches, Gained: l.Gained, Record: core.Fitness(l.Record), Stalled: l.Stalled,
		})
	}
	if p.elites == nil {
		p.elites = elites.NewLineages(bounds)
	}
	for _, end := range saved.Leaders {
		p.ends = append(p.ends, elites.End{Individual: *end.Leader.Load(), Lineage: end.Lineage})
	}
}
