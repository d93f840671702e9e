package minimum

import (
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
)

func TestTheHostsSearchesStandInForRestarts(t *testing.T) {
	const genes, hostCost = 6, 595
	quiet := quietPatience * core.Patience(genes)
	for _, c := range []struct {
		name                           string
		countsHost                     bool
		finished, agreeing, generation int64
		cost                           float64
		want                           bool
	}{
		{"many agree", true, 400, 60, quiet, hostCost, true},
		{"a plain formula", false, 400, 60, quiet, hostCost, false},
		{"too few searches", true, 70, 60, quiet, hostCost, false},
		{"too few agree", true, 400, 5, quiet, hostCost, false},
		{"the device has not had its turn", true, 400, 60, quiet - 1, hostCost, false},
		{"the device has beaten them", true, 400, 60, quiet, 500, false},
	} {
		var r core.Report
		r.Generation, r.Best = c.generation, &core.Individual{Fitness: core.Fitness{Cost: c.cost}}
		r.OnHost.Tally = core.Tally{Best: &core.Fitness{Cost: hostCost}, Finished: c.finished, Agreeing: c.agreeing}
		rule := StopRule{Patience: core.Patience(genes), Work: 1e4 + 100*genes, Restarts: true, CountsHost: c.countsHost}
		if got := rule.Evidence([]core.Report{r}).Suffices(); got != c.want {
			t.Errorf("%s: converged is %v", c.name, got)
		}
	}
}
