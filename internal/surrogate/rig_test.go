package surrogate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// simulator is a program with its variables. It gives its costs and then its gaps.
type simulator struct {
	name       string
	variables  string // as in a run file, perhaps with a line of subject_to after them
	budget     int
	call       func(x []float64) []float64
	objectives int // 0 for one
	noise      float64
}

// rig plays the study's part.
type rig struct {
	simulator
	*Proposer
	t      testing.TB
	random *rand.Rand
	asked  map[string]bool
	ended  []trials.Trial
}

func newRig(t testing.TB, s simulator, seed uint64) *rig {
	p := testkit.Must(tasktest.Load(t, "minimize: {command: [/bin/cat]}\nvariables: "+s.variables, nil)).Problem
	proposer := New(Config{Problem: p, Seed: seed, Budget: int64(s.budget), Noisy: s.noise > 0})
	return &rig{s, proposer, t, rand.New(rand.NewPCG(seed, 1)), map[string]bool{}, nil}
}

// ask returns a proposal, which must be new and allowed.
func (r *rig) ask() []float64 {
	values := r.Propose(func(values []float64) bool { return r.Noisy || !r.asked[fmt.Sprint(values)] })
	if values == nil {
		return nil
	}
	if _, err := r.Problem.Encode(values); err != nil || !r.Noisy && r.asked[fmt.Sprint(values)] {
		r.t.Fatalf("%s: %v is not new, or not allowed: %v", r.name, values, err)
	}
	r.asked[fmt.Sprint(values)] = true
	return values
}

// outcome is what a call gives, with so much noise on the costs.
func (r *rig) outcome(values []float64, noise float64) problem.Outcome {
	numbers, costs := r.call(values), max(1, r.objectives)
	for k := range costs {
		numbers[k] += noise * r.random.NormFloat64()
	}
	if f := r.Problem.Judge(values, spec.Evaluation{Cost: numbers[0], Constraints: numbers[costs:]}); f.Finite() {
		return problem.Outcome{Fitness: f, Costs: numbers[:costs], Gaps: numbers[costs:]}
	}
	return problem.Outcome{Fitness: core.Worst()}
}

func (r *rig) tell(values []float64) {
	t := trials.Trial{Values: values, State: trials.Answered, Outcome: r.outcome(values, r.noise)}
	r.ended = append(r.ended, t)
	r.Observe(t)
}

// run makes calls until so many have ended, or no point is left. The workers end theirs in a random order.
func (r *rig) run(calls, workers int) *rig {
	var underWay [][]float64
	for len(r.ended) < calls {
		for len(underWay) < min(workers, calls-len(r.ended)) {
			values := r.ask()
			if values == nil {
				break
			}
			underWay = append(underWay, values)
		}
		if len(underWay) == 0 {
			break
		}
		i := r.random.IntN(len(underWay))
		r.tell(underWay[i])
		underWay = slices.Delete(underWay, i, i+1)
	}
	return r
}

// regret is the true cost of the answer, for a simulator whose least is 0. With two objectives it is the area that the front
// leaves undominated in the unit square, beyond what the curve 1 - √x does.
func (r *rig) regret() float64 {
	var outcomes []problem.Outcome
	for _, t := range r.ended {
		outcomes = append(outcomes, t.Outcome)
	}
	if r.Noisy {
		outcomes = nil
		for _, values := range r.Recommend(20) {
			outcomes = append(outcomes, r.outcome(values, 0))
		}
	}
	outcomes = slices.DeleteFunc(outcomes, func(o problem.Outcome) bool { return !o.Feasible() })
	slices.SortFunc(outcomes, func(a, b problem.Outcome) int { return core.Compare(a.Fitness, b.Fitness) })
	if len(outcomes) == 0 {
		return math.Inf(1)
	}
	if r.objectives < 2 {
		return outcomes[0].Cost
	}
	area, ceiling := 2.0/3, 1.0
	for _, o := range outcomes {
		if o.Costs[0] < 1 && o.Costs[1] < ceiling {
			area, ceiling = area-(1-o.Costs[0])*(ceiling-o.Costs[1]), o.Costs[1]
		}
	}
	return area
}

// regrets are those of several seeds, in rising order.
func regrets(t testing.TB, s simulator, seeds, workers int) (all []float64) {
	for seed := range seeds {
		all = append(all, newRig(t, s, uint64(seed)).run(s.budget, workers).regret())
	}
	slices.Sort(all)
	return all
}
