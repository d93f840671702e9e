package island

import (
	"context"
	"slices"

	"github.com/skerry-ea/skerry/internal/engine"
)

// An island starts with no engine. The primary joins when the search on the host has
// ended, and the secondaries at a fixed generation. If their kernels are not ready by then
// the island waits for them, so that a compiler's speed cannot change the result.

// planBuilds sets up the builds of the engines, but starts none yet.
//
// A driver builds one program at a time, so the secondaries wait until they are due. But a run
// that is to converge is sure to need them, and PoCL stops the running kernels while it builds.
// So there every second slot builds them first, and then finds the primary in the driver's
// cache, where its neighbour has put it.
func (i *Island) planBuilds(ctx context.Context, c Config) {
	i.primaryBuild = &build[engine.Set]{compile: func() (engine.Set, error) { return c.Engines(ctx, c) }, free: closeSet}
	if c.lateSecondaries == nil {
		return
	}
	secondaries := &build[[]engine.Secondary]{compile: func() ([]engine.Secondary, error) { return c.lateSecondaries(c) }, free: closeSecondaries}
	i.secondariesBuild, i.secondariesFirst = secondaries, !c.Device.GPU && c.Slot%2 == 1 && *c.Task.Run.Stop.Converged
	if i.secondariesFirst {
		i.primaryBuild.compile = func() (engine.Set, error) {
			<-secondaries.done
			return c.Engines(ctx, c)
		}
	}
}

func (i *Island) startPrimary() {
	if i.secondariesFirst {
		i.secondariesBuild.start()
	}
	i.primaryBuild.start()
}

// joinPrimary ends the search on the host, waits for the primary, and seeds it with what is known.
func (i *Island) joinPrimary() error {
	i.startPrimary()
	set, err := i.primaryBuild.take()
	i.primaryBuild = nil
	if err != nil {
		return err
	}
	i.portfolio, i.objective = newPortfolio(set, i.task.Bounds), set.Objective
	i.portfolio.takesTurns = i.crew != nil && set.Objective.Workers() == 1
	i.report.Layout, i.report.Demes, i.report.Workers = set.Primary.Layout(), i.portfolio.demes(), set.Objective.Workers()
	seeds := i.seeds
	if i.onHost != nil {
		i.portfolio.retired.Evaluations = i.onHost.Evaluations()
		for _, end := range i.onHost.Ends() {
			seeds = append(seeds, [][]float64{end.Genes})
		}
	}
	i.onHost, i.seeds = nil, nil
	for _, points := range seeds {
		if err := i.StartFrom(points); err != nil {
			return err
		}
	}
	return nil
}

// StartFrom puts points that are known to be good among the population, once there is one.
func (i *Island) StartFrom(points [][]float64) error {
	points = slices.DeleteFunc(slices.Clone(points), func(genes []float64) bool { return !i.task.Bounds.Contains(genes) })
	if i.portfolio == nil {
		i.seeds = append(i.seeds, points)
		return nil
	}
	_, err := i.portfolio.primary.Admit(points)
	return err
}

// secondariesDue is the generation at which the secondaries join. The primary gets some rounds
// in which to end the run without them, unless the run is to converge: that needs the word of all.
func (i *Island) secondariesDue() int64 {
	soonest := i.portfolio.rebalanceEvery()
	if *i.task.Run.Stop.Converged {
		return soonest
	}
	return max(soonest, 4*i.portfolio.primary.Round())
}

// joinSecondaries waits for any secondaries that are still to join.
func (i *Island) joinSecondaries() error {
	if i.secondariesBuild == nil {
		return nil
	}
	secondaries, err := i.secondariesBuild.take()
	i.secondariesBuild = nil
	i.portfolio.add(secondaries)
	i.report.Demes = i.portfolio.demes()
	return err
}

func closeSet(set engine.Set) {
	set.Primary.Close()
	closeSecondaries(set.Secondaries)
	set.Objective.Close()
}

func closeSecondaries(secondaries []engine.Secondary) {
	for _, s := range secondaries {
		s.Close()
	}
}
