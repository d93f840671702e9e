package multistart_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/multistart"
)

func TestManyLabelsAreSearchedTogetherWithinTheEvaluations(t *testing.T) {
	lines := []string{"well,t,y"}
	for i := range 50 * 6 {
		well, time := float64(i/6), float64(i%6)
		lines = append(lines, fmt.Sprintf("W%v,%v,%v", well, time, (5+well)*math.Exp(-time/(1+well/20))+2))
	}
	c := configOf(t, "variables: {A: {min: 0, max: 100, per: well}, k: {min: 0, max: 10, per: well}, c: [-10, 10]}\nfit: y ~ A*exp(-k*t) + c", lines)
	for _, evaluations := range []int64{multistart.LeastRound, 200, 3000} {
		c.Evaluations = evaluations
		m := search(c)
		if m.Evaluations() > evaluations {
			t.Errorf("it made %d evaluations of %d", m.Evaluations(), evaluations)
		}
		if evaluations == 3000 && (m.Ends()[0].Cost > 1e-15 || m.Evidence().Agreeing < 2) {
			t.Errorf("it ended at %v, with %+v", m.Ends()[0].Cost, m.Evidence())
		}
	}
	best := core.Fitness{Cost: 2}
	minority := core.Report{OnHost: core.HostSearches{Tally: core.Tally{Best: &best, Finished: 400, Agreeing: 9}, Work: 1e9}, Finds: core.Finds{Best: &core.Individual{Fitness: best}}}
	if !multistart.Evidence(c.Search, []core.Report{minority}).Suffices() {
		t.Error("nine searches that agree are not conclusive")
	}
}
