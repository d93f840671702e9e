package island

import (
	"cmp"
	"context"
	"slices"

	"github.com/skerry-ea/skerry/internal/cgp"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/ordering"
	"github.com/skerry-ea/skerry/internal/pareto"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/operators"
	"github.com/skerry-ea/skerry/spec"
)

// newEngines maps a task's properties to its engines. Only this file knows the
// engines themselves; the rest of the package knows their contract.
func newEngines(ctx context.Context, c Config) (engine.Set, error) {
	set, err := enginesFor(ctx, c)
	if err != nil || !c.Task.UserCode || !c.Task.Run.Simulates() {
		return set, err
	}
	reader, err := objective.NewOutputReader(c.Device, c.bits(), c.Task)
	if err != nil {
		closeSet(set)
		return engine.Set{}, err
	}
	set.Objective = &userSimulator{userCode{task: c.Task, checkReads: reader.CheckReads}, reader}
	return set, nil
}

func enginesFor(ctx context.Context, c Config) (engine.Set, error) {
	switch {
	case c.Task.Genome == task.Graph:
		return graphEngines(c)
	case c.Task.Genome == task.Ordering:
		return orderingEngines(ctx, c)
	case c.Task.Objectives > 1:
		return frontEngines(c)
	case c.Task.OnHost:
		return hostEngines(ctx, c)
	default:
		return deviceEngines(c)
	}
}

// graphEngines evolve the graphs of a discovery.
func graphEngines(c Config) (engine.Set, error) {
	e, err := cgp.New(cgp.Config{Device: c.Device, Bits: c.bits(), Settings: engine.SettingsOf(c.Task.Run), Discovery: c.Task.Discovery, Stream: c.stream()})
	if err != nil {
		return engine.Set{}, err
	}
	return engine.Set{Primary: e, Objective: engine.InKernel{}}, nil
}

// orderingEngines evolve permutations, wherever the objective is scored.
func orderingEngines(ctx context.Context, c Config) (set engine.Set, err error) {
	config := ordering.Config{Device: c.Device, Bits: c.bits(), Settings: engine.SettingsOf(c.Task.Run), Task: c.Task, Stream: c.stream()}
	if !c.Task.OnHost {
		config.Evaluator = objective.For(c.Task, c.bits())
	} else if config.Evaluator, err = c.onHost(ctx); err != nil {
		return set, err
	}
	e, err := ordering.New(config)
	if err != nil { // Only a device can fail it.
		return set, objective.Blame(c.Task, config.Evaluator, err)
	}
	if host := config.Evaluator.Host; host != nil {
		return engine.Set{Primary: hostScored{e, host, ctx}, Objective: hostObjective{host}}, nil
	}
	return engine.Set{Primary: e, Objective: inKernel(c.Task, config.Evaluator, e.Scorer)}, nil
}

// frontEngines evolve real genes under several objectives.
func frontEngines(c Config) (engine.Set, error) {
	t := c.Task
	evaluator := objective.For(t, c.bits())
	e, err := pareto.New(pareto.Config{
		Device: c.Device, Bits: c.bits(), Settings: engine.SettingsOf(t.Run), Stream: c.stream(),
		Bounds: t.Bounds, Levels: t.Problem.Levels(), Evaluator: evaluator,
	})
	if err != nil {
		return engine.Set{}, objective.Blame(t, evaluator, err)
	}
	return engine.Set{Primary: e, Objective: engine.InKernel{}}, nil
}

// deviceEngines evolve real genes, with the objective in their kernels. The secondaries join later.
func deviceEngines(c Config) (engine.Set, error) {
	evaluator := objective.For(c.Task, c.bits())
	primary, err := operators.New(primaryConfig(c, evaluator))
	if err != nil {
		return engine.Set{}, objective.Blame(c.Task, evaluator, err)
	}
	return engine.Set{Primary: primary, Objective: inKernel(c.Task, evaluator, primary.Scorer)}, nil
}

// lateSecondariesOf returns what builds the secondaries of deviceEngines, or nil if there are
// none. Each must compile the objective, which is worth putting off.
func lateSecondariesOf(t *task.Task) func(Config) ([]engine.Secondary, error) {
	if t.Genome != task.Reals || t.OnHost || len(secondaryMethods(t)) == 0 {
		return nil
	}
	return func(c Config) ([]engine.Secondary, error) {
		return buildSecondaries(c, objective.For(t, c.bits()), func(e *operators.Engine) engine.Member { return e })
	}
}

// hostEngines evolve real genes, and have the host score them.
func hostEngines(ctx context.Context, c Config) (engine.Set, error) {
	evaluator, err := c.onHost(ctx)
	if err != nil {
		return engine.Set{}, err
	}
	host := evaluator.Host
	primary, err := operators.New(primaryConfig(c, evaluator))
	if err != nil {
		host.Close()
		return engine.Set{}, err
	}
	set := engine.Set{Primary: hostScored{primary, host, ctx}, Objective: hostObjective{host}}
	set.Secondaries, err = buildSecondaries(c, evaluator, func(e *operators.Engine) engine.Member { return hostScored{e, host, ctx} })
	if err != nil {
		closeSet(set)
		return engine.Set{}, err
	}
	return set, nil
}

// secondaryMethods lists the methods that search beside DE under auto. DE suits many
// minima, CMA-ES a narrow valley that lies askew to the axes, and a GA binary genes.
func secondaryMethods(t *task.Task) (methods []string) {
	if t.Run.Algorithm.Name != "auto" || t.Objectives > 1 {
		return nil
	}
	if t.Problem.HasRanges() {
		methods = append(methods, "cmaes")
	}
	if slices.Contains(t.Problem.Levels(), 2) {
		methods = append(methods, "ga")
	}
	return methods
}

// buildSecondaries builds an engine for each secondary method, one after another.
func buildSecondaries(c Config, evaluator objective.Evaluator, asMember func(*operators.Engine) engine.Member) (secondaries []engine.Secondary, err error) {
	for k, method := range secondaryMethods(c.Task) {
		e, err := operators.New(secondaryConfig(c, evaluator, method, 1+k))
		if err != nil {
			closeSecondaries(secondaries)
			return nil, err
		}
		secondaries = append(secondaries, engine.Secondary{Member: asMember(e), Method: method})
	}
	return secondaries, nil
}

func primaryConfig(c Config, evaluator objective.Evaluator) operators.Config {
	return operatorsConfig(c, evaluator, engine.SettingsOf(c.Task.Run), c.stream())
}

// secondaryConfig is for an engine that restarts, takes no migrants, and has random numbers of its own.
func secondaryConfig(c Config, evaluator objective.Evaluator, method string, number int) operators.Config {
	s, stream := engine.SettingsOf(c.Task.Run), c.stream()
	s.Algorithm, s.Population = c.Task.Run.ResolveAlgorithm(spec.Algorithm{Name: method, Restarts: new(true)})
	s.Population.Demes = (s.Population.Demes + 1) / 2
	s.Migration = spec.Migration{Topology: "none", Send: s.Migration.Send, Replace: "worst", Migrants: min(s.Migration.Migrants, 8), BetweenDemes: new(int64(0))}
	stream.Seed += uint64(number) * 0x9E3779B97F4A7C15
	return operatorsConfig(c, evaluator, s, stream)
}

func operatorsConfig(c Config, evaluator objective.Evaluator, settings engine.Settings, stream core.Stream) operators.Config {
	t := c.Task
	config := operators.Config{
		Device: c.Device, Bits: c.bits(), Settings: settings, Stream: stream,
		Bounds: t.Bounds, Levels: t.Problem.Levels(), SubjectTo: t.Problem.IsConstrained() || t.Problem.ConstrainsOutputs(), Evaluator: evaluator,
		Learns: t.Run.Algorithm.Name == "auto",
	}
	if t.Frugal {
		config.Population = frugalPopulation(config)
	}
	return config
}

// frugalPopulation is one small deme, for evaluations that are few or expensive,
// unless the run says otherwise.
func frugalPopulation(c operators.Config) spec.Population {
	workers, population := c.Evaluator.Host.Workers, c.Population
	size := core.FrugalSize(c.Algorithm.Name, c.Bounds.Genes(), workers)
	if c.Budget > 0 {
		size = int(min(int64(size), max(4, c.Budget/int64(4*max(1, population.Demes)))))
	}
	population.Size = cmp.Or(population.Size, size)
	population.Demes = cmp.Or(population.Demes, max(1, workers/population.Size))
	return population
}
