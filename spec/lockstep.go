package spec

import (
	"cmp"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// defaultLockstepIslands depends on no machine, so that a run file gives the same result on all.
	defaultLockstepIslands = 2
	// maxLockstepGenes leaves room for a migrant in a report, beside the best individual.
	maxLockstepGenes = 1 << 14
)

// lockstep checks the keys that make several islands repeat, and fills in their number.
func (c *checker) lockstep(run *Run, genes int) {
	m := &run.Migration
	if !m.Lockstep {
		c.require(m.Islands == 0, "migration.islands", "needs migration.lockstep; without it, islands come and go, and --islands says how many to start")
		c.require(m.ComputeUnits == nil, "migration.compute_units", "needs migration.lockstep; without it, use population.compute_units")
		return
	}
	c.require(!run.Simulator().OnHost(), "migration.lockstep",
		"is not for a program or a Go function, whose calls go to whichever worker is free; one island with one worker repeats from its seed")
	if run.HasEach() { // One island makes each of the runs, so they repeat with no meetings.
		m.Lockstep, m.Islands, m.ComputeUnits = false, 0, nil
		return
	}
	c.require(m.Every == 0, "migration.every", "is a time, which cannot repeat; under migration.lockstep, use migration.generations")
	c.require(genes <= maxLockstepGenes, "migration.lockstep", "takes up to %d genes, and this run has %d", maxLockstepGenes, genes)
	m.Islands = cmp.Or(m.Islands, len(m.ComputeUnits), defaultLockstepIslands)
	c.count("migration.islands", m.Islands, 1, core.MaxSlots)
	if m.ComputeUnits == nil {
		return
	}
	c.require(len(m.ComputeUnits) == m.Islands, "migration.compute_units", "needs a number for each of the %d islands", m.Islands)
	c.require(run.Population.ComputeUnits == 0, "migration.compute_units", "cannot stand beside population.compute_units; choose one")
	for _, units := range m.ComputeUnits {
		c.count("migration.compute_units", units, 1, maxDemes/16)
	}
}

// IslandBudget is the most of stop.evaluations that one island of a resolved run may get:
// an equal share in lockstep, and otherwise all. It is 0 for no limit.
func (r *Run) IslandBudget() int64 { return r.Stop.Evaluations / int64(max(1, r.Migration.Islands)) }

// ComputeUnits is what the island in a slot of a resolved run plans its sizes for, or 0 for its device's own number.
func (r *Run) ComputeUnits(slot int) int {
	if slot < len(r.Migration.ComputeUnits) {
		return r.Migration.ComputeUnits[slot]
	}
	return r.Population.ComputeUnits
}
