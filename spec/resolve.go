package spec

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	maxGenes       = 1 << 15 // A report, with its best individual, must fit in one message.
	minSize        = 4       // DE needs three donors beside the parent
	maxSize        = 1 << 22
	maxDemes       = 1 << 16
	maxMigrants    = 512
	maxConstraints = 2000
)

// Resolve checks the run and returns a copy with its defaults filled in, a random
// seed included. Those that depend on the device stay open. An error is an *Error.
//
// It reads neither formulas nor data. The search's defaults depend on the number of genes,
// so with a variable that has Per they stay open too, until Data.Labels has its labels.
func (r *Run) Resolve() (*Run, error) {
	run := *r
	c := &checker{run: r}
	c.words(reflect.ValueOf(run), "")
	run.Name = cmp.Or(run.Name, "run")
	run.Precision = cmp.Or(run.Precision, Float64)
	run.Seed = cmp.Or(run.Seed, new(uint64(rand.Uint32())))

	genes := 0
	c.simulate(&run)
	if run.Discovers() {
		c.discover(&run)
	} else {
		c.objective(&run)
		genes = c.variables(&run)
	}
	c.trials(&run)
	c.data(run.Data)
	c.matrices(&run)
	c.fit(&run)
	c.ode(&run)
	c.front(&run, genes)
	c.report(&run)
	c.constraints(&run)
	c.each(&run)
	c.lockstep(&run, genes)
	if !slices.ContainsFunc(run.Variables, Variable.awaitsLabels) {
		c.search(&run, genes)
	}
	if c.err != nil {
		return nil, c.err
	}
	return &run, nil
}

// search checks how the run searches and when it stops, and fills in those defaults.
func (c *checker) search(run *Run, genes int) {
	if run.Population.Size != 0 {
		c.count("population.size", run.Population.Size, minSize, maxSize)
	}
	c.count("population.demes", run.Population.Demes, 0, maxDemes)
	c.count("population.compute_units", run.Population.ComputeUnits, 0, maxDemes/16)
	c.algorithm(run, genes)
	c.population(run, genes)
	smallestDeme, largestDeme := 32, defaultSize
	switch {
	case run.Simulator().OnHost():
		smallestDeme, largestDeme = minSize, minSize
		if run.Population.Demes == 0 {
			largestDeme = 1 // A budget is spent call by call, so any will do unless the run asks for a population.
		}
		run.Stop.Evaluations = cmp.Or(run.Stop.Evaluations, defaultBudget(run, genes))
	case run.HasPermutations():
		smallestDeme, largestDeme = 16, 16
	case run.Discovers():
		smallestDeme, largestDeme = minSize, minSize
	case run.Algorithm.Name == "cmaes":
		smallestDeme = 16
	}
	c.migration(&run.Migration, cmp.Or(run.Population.Size, smallestDeme))
	c.stop(&run.Stop, cmp.Or(run.Population.Size, largestDeme)*max(1, run.Population.Demes)*max(1, run.Migration.Islands))
}

// defaultBudget is the stop.evaluations of a program or a Go function, or 0 if it needs none.
func defaultBudget(run *Run, genes int) int64 {
	switch {
	case run.HasFront() && run.Stop.Time == 0: // Nothing else is sure to end it.
		return int64(min(100*max(2, genes), 1000))
	case run.Noisy && run.Stop.Time == 0 && run.Stop.Target == nil && run.Stop.Generations == 0: // Noise never converges.
		return 1000
	case run.Stop == (Stop{}) && run.Simulator().Command != nil:
		return int64(1000 * max(2, genes))
	default:
		return 0
	}
}

func (c *checker) population(run *Run, genes int) {
	p := run.Population
	c.require(p.Size*genes <= 1<<28, "population.size", "times the %d genes may be at most %d", genes, 1<<28)
	c.require(p.Size*p.Demes <= 1<<28, "population.demes", "times the size may be at most %d", 1<<28)
	if p.Layout == "resident" {
		c.require(max(p.Size, genes) <= core.MaxResident, "population.layout", "resident holds up to %d genes, and as many individuals a deme", core.MaxResident)
		c.require(!run.Simulator().OnHost(), "population.layout", "resident needs an objective that runs on the device")
	}
}

func (c *checker) constraints(run *Run) {
	c.require(len(run.SubjectTo) <= maxConstraints, "subject_to",
		`has more than %d entries; write one for many, as in "x[i] <= 1 for i in range(9)"`, maxConstraints)
	c.within("tolerance", run.Tolerance, 0, math.MaxFloat64)
}

func (c *checker) migration(m *Migration, smallestDeme int) {
	m.Topology = cmp.Or(m.Topology, "random")
	m.Send = cmp.Or(m.Send, "random")
	m.Replace = cmp.Or(m.Replace, "worst")
	m.Migrants = cmp.Or(m.Migrants, min(4, smallestDeme/4))
	if m.Topology == "none" {
		m.BetweenDemes = cmp.Or(m.BetweenDemes, new(int64(0)))
	}
	m.BetweenDemes = cmp.Or(m.BetweenDemes, new(int64(64)))
	if m.Generations == 0 && !m.Lockstep {
		m.Every = cmp.Or(m.Every, 200*time.Millisecond)
	}
	c.require(m.Every == 0 || m.Generations == 0, "migration.generations", "cannot stand beside migration.every; choose one")
	c.count("migration.migrants", m.Migrants, 1, maxMigrants)
	c.require(m.Migrants <= smallestDeme/2, "migration.migrants", "cannot be more than half of a deme of %d", smallestDeme)
}

func (c *checker) stop(s *Stop, firstGeneration int) {
	s.Converged = cmp.Or(s.Converged, new(s.Target == nil))
	c.within("stop.target", s.Target, -math.MaxFloat64, math.MaxFloat64)
	c.within("stop.spread", s.Spread, 0, math.MaxFloat64)
	c.require(s.Stall.Generations >= 0 && s.Stall.Time >= 0, "stop.stall", "cannot be negative")
	c.require(s.Stall.Generations == 0 || s.Stall.Time == 0, "stop.stall", "is either generations or a time")
	c.require(s.Evaluations == 0 || s.Evaluations >= int64(firstGeneration), "stop.evaluations",
		"is less than one generation (%d); raise it, or lower population.size", firstGeneration)
}
