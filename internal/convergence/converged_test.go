package convergence

import (
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestRestartsDecideConvergence(t *testing.T) {
	const dear = 1e9 // evaluations that are a third of the affordable work, on each island
	searched := func(generation, evaluations, finished, agreeing int64, best float64) core.Report {
		r := report(generation, 10, best)
		r.Evaluations, r.Tally = evaluations, core.Tally{Best: &core.Fitness{Cost: best}, Finished: finished, Agreeing: agreeing}
		return r
	}
	for name, c := range map[string]struct {
		first, second core.Report
		converged     bool
	}{
		"many that agree":              {searched(200, 1, 200, 2, 1), searched(200, 1, 200, 1, 1), true},
		"too few":                      {searched(200, 1, 200, 200, 1), searched(200, 1, 199, 199, 1), false},
		"the best has just gained":     {searched(200, 1, 200, 200, 1), searched(100, 1, 200, 200, 1), false},
		"they agree on a worse point":  {searched(200, 1, 200, 1, 1), searched(200, 1, 200, 200, 2), false},
		"exhausted with no agreement":  {searched(200, 1, 600, 1, 1), searched(200, 1, 600, 200, 2), true},
		"dear, and all agree":          {searched(200, dear, 8, 8, 1), searched(200, dear, 8, 8, 1), true},
		"dear, and they differ":        {searched(200, dear, 8, 4, 1), searched(200, dear, 8, 4, 1), false},
		"dearer, and they differ":      {searched(200, 2*dear, 8, 4, 1), searched(200, 2*dear, 8, 4, 1), true},
		"a plateau, which counts none": {searched(9999, dear, 0, 0, 1), searched(9999, dear, 0, 0, 1), false},
		"a plateau, for very long":     {searched(13010, dear, 0, 0, 1), searched(13010, dear, 0, 0, 1), true},
	} {
		tracker := newTracker(2)
		tracker.Observe(0, c.first)
		tracker.Observe(1, c.second)
		if got := tracker.Verdict(); (got == spec.StopConverged) != c.converged {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestADiscoveryWaitsLessOnABroadIsland(t *testing.T) {
	bits := dataset.Data{Columns: []dataset.Column{{Name: "a", Numbers: []float64{0, 1}}, {Name: "y", Numbers: []float64{1, 0}}}}
	d := spec.Discover{Kind: spec.Circuit, Inputs: []string{"a"}, Target: []string{"y"}}
	p := testkit.Must(task.WithData(&spec.Run{Data: spec.Data{File: "made"}, Discover: d}, bits))
	for name, c := range map[string]struct {
		gained, each, wait int64
		wrongBits          float64
	}{
		"right":                   {10, 16, 200_000, 0},
		"right and broad":         {10, 6400, 20_000, 0},
		"wrong":                   {10, 64, 5_000_000, 1},
		"wrong and broad":         {10, 6400, 500_000, 1},
		"wrong, and slow to gain": {900_000, 6400, 900_000, 1},
	} {
		after := func(generations int64) bool {
			r := report(c.gained+generations, c.gained, 1)
			r.Evaluations, r.Best.Violation = c.each*r.Generation, c.wrongBits
			return p.Evidence([]core.Report{r}).Suffices()
		}
		if after(c.wait-1) || !after(c.wait) {
			t.Errorf("%s: it does not end after %d still generations", name, c.wait)
		}
	}
}

func TestTheRuleShowsTheEvidenceThatDecides(t *testing.T) {
	onHost := func(finished, agreeing, lone int64) (r core.Report) {
		r.Evaluations, r.Best = 1, &core.Individual{Genes: []float64{0}, Fitness: core.Fitness{Cost: 1}}
		r.OnHost = core.HostSearches{Tally: core.Tally{Best: &core.Fitness{Cost: 1}, Finished: finished, Agreeing: agreeing}, Work: 1e9, Probes: 100, LoneProbes: lone}
		return r
	}
	restarted := func(generation, finished int64) core.Report {
		r := report(generation, 10, 1)
		r.Tally = core.Tally{Best: &core.Fitness{Cost: 1}, Finished: finished, Agreeing: 5}
		return r
	}
	for _, c := range []struct {
		settings []string
		report   core.Report
		text     string
		share    float64
	}{
		{nil, core.Report{}, "no evidence yet", 0},
		{nil, onHost(100, 90, 0), "90 of 100 searches on the host agree with the best (about 400 must end)", 0.25},
		{nil, onHost(499, 125, 0), "125 of 499 searches on the host agree with the best; most must agree", 0.5},
		{nil, onHost(400, 400, 6), "400 of 400 searches on the host agree with the best; probes still find new minima", 0.5},
		{nil, onHost(400, 390, 0), "390 of 400 searches on the host agree with the best", 1},
		{nil, restarted(110, 200), "5 of 200 restarts agree with the best (about 400 must end); no gain for 100 generations (130 needed)", 0.5},
		{nil, restarted(6510, 0), "no restarts have ended yet; no gain for 6,500 generations (130 needed); or else no gain for 6,500 generations (13,000 needed)", 0.5},
		{nil, restarted(140, 400), "5 of 400 restarts agree with the best; no gain for 130 generations (130 needed)", 1},
		{[]string{"algorithm=de"}, report(335, 10, 1), "no gain for 325 generations (650 needed)", 0.5},
		{[]string{"minimize=null", "objectives={a: {minimize: x}, b: {maximize: x}}"}, report(2314, 10, 1), "the front has not grown for 2,304 generations (9,206 needed)", 2304.0 / 9206},
	} {
		tracker := newTracker(1, c.settings...)
		tracker.islands[0].Report = c.report
		rule, hasConverged := tracker.Rules()[0], tracker.Verdict() == spec.StopConverged
		if rule.Text != c.text || *rule.Share != c.share || hasConverged != (c.share == 1) {
			t.Errorf("got %q at %v, and converged is %v; want %q at %v", rule.Text, *rule.Share, hasConverged, c.text, c.share)
		}
	}
}

func TestALostIslandDoesNotSpoilTheEvidenceOfARunThatHasConverged(t *testing.T) {
	tracker := newTracker(2, "algorithm=de")
	tracker.Observe(0, report(660, 10, 1))
	tracker.Observe(1, report(20, 10, 1))
	tracker.SetState(1, spec.Lost)
	verdict := tracker.Verdict()
	tracker.SetState(0, spec.Finished)
	if rule := tracker.Rules()[0]; verdict != spec.StopConverged || rule.Text != "no gain for 650 generations (650 needed)" {
		t.Errorf("%q, with %q", verdict, rule.Text)
	}
}
