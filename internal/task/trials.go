package task

import (
	"cmp"
	"math"

	"github.com/skerry-ea/skerry/internal/trials"
)

// Trials says how a run whose calls are dear spends them.
type Trials struct {
	// Opening is the number of calls whose points a model chooses, before the engines
	// take over. If they never do, it is more than any run makes.
	Opening int64
	// Planned is the number that the model should make the most of.
	Planned int64
}

// allTrials is the Opening of a run that has no engines.
const allTrials = math.MaxInt64

const (
	// modelledBudget is the largest that the model spends alone.
	modelledBudget = 1000
	// Under a larger one or none, it has so many calls for each gene and one more, up to the longest opening.
	openingPerGene, longestOpening = 40, 500
)

// planTrials gives a run on the host its Trials, unless it is a quick function.
func (t *Task) planTrials() {
	run := t.Run
	if !t.OnHost || !t.Frugal && !run.Noisy && t.Objectives == 0 && run.StartFrom == "" {
		return
	}
	stop, budget := run.Stop, run.Stop.Evaluations
	asksForEngines := run.Algorithm.Name != "auto" || run.Population.Size > 0 || run.Population.Demes > 0 ||
		stop.Generations > 0 || stop.Stall.Generations > 0 || stop.Spread != nil
	isSmall := t.Genome == Reals && 0 < budget && budget <= modelledBudget
	switch {
	case t.Objectives > 0 || !asksForEngines && (run.Noisy || isSmall):
		t.Trials, t.Restarts = &Trials{Opening: allTrials, Planned: cmp.Or(budget, modelledBudget)}, false
	case asksForEngines || t.Genome != Reals:
		t.Trials = &Trials{Planned: cmp.Or(budget, modelledBudget)}
	default:
		opening := min(int64(openingPerGene*(1+t.Bounds.Genes())), longestOpening)
		t.Trials = &Trials{Opening: opening, Planned: opening}
	}
}

// EarlierTrials reads those of start_from, if the run has that. An error is a *spec.Error.
func (t *Task) EarlierTrials() (earlier []trials.Trial, notes []string, err error) {
	if t.Run.StartFrom == "" {
		return nil, nil, nil
	}
	return trials.ReadEarlier(t.Run.StartFrom, t.Run, t.Problem)
}

// HasEngines reports whether the run may come to evolve a population.
func (t *Task) HasEngines() bool { return t.Trials == nil || t.Trials.Opening != allTrials }
