package spec

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
)

// Algorithm is a search method and its operators. docs/operators.md describes
// them. Each field's "for" tag lists the methods that take it.
type Algorithm struct {
	Name     string `yaml:"name,short" among:"auto de ga es cmaes pso nsga2"`
	Restarts *bool  `yaml:"restarts" for:"de ga es cmaes pso"`
	Bounds   string `yaml:"bounds" for:"de ga es pso" among:"halve reflect clip redraw"`

	Strategy string   `yaml:"strategy" for:"de" among:"current-to-pbest/1/bin current-to-pbest/1/exp rand/1/bin rand/1/exp best/1/bin best/1/exp"`
	F        *float64 `yaml:"f" for:"de" unset:"adaptive"`
	CR       *float64 `yaml:"cr" for:"de" unset:"adaptive"`
	P        float64  `yaml:"p" for:"de"`

	Selection     string   `yaml:"selection" for:"ga es" among:"tournament roulette comma plus"`
	Tournament    int      `yaml:"tournament" for:"ga"`
	Crossover     string   `yaml:"crossover" for:"ga" among:"sbx one-point two-point uniform arithmetic order position edge"`
	CrossoverRate *float64 `yaml:"crossover_rate" for:"ga nsga2"`
	Eta           *float64 `yaml:"eta" for:"ga nsga2"`
	Mutation      string   `yaml:"mutation" for:"ga" among:"gaussian uniform swap inversion insertion"`
	MutationRate  *float64 `yaml:"mutation_rate" for:"ga nsga2"`
	Elites        *int     `yaml:"elites" for:"ga"`

	Mu            int     `yaml:"mu" for:"es"`
	Lambda        int     `yaml:"lambda" for:"es"`
	Recombination string  `yaml:"recombination" for:"es" among:"intermediate discrete none"`
	Steps         string  `yaml:"steps" for:"es" among:"each one"`
	Sigma         float64 `yaml:"sigma" for:"ga es cmaes"`

	Covariance string `yaml:"covariance" for:"cmaes" among:"full diagonal"`

	Neighbourhood string   `yaml:"neighbourhood" for:"pso" among:"ring global"`
	Inertia       *float64 `yaml:"inertia" for:"pso"`
	Cognitive     *float64 `yaml:"cognitive" for:"pso"`
	Social        *float64 `yaml:"social" for:"pso"`
}

const (
	defaultSize  = 128
	maxFrontDeme = 4096
	// maxPrivateGenes is what a work-item can keep in its private memory.
	maxPrivateGenes = 4096
)

// ResolveAlgorithm fills in the defaults that a method would have in this resolved
// run, in place of the run's own, and returns the population that goes with them.
func (r *Run) ResolveAlgorithm(a Algorithm) (Algorithm, Population) {
	run, genes := *r, 0
	for _, v := range r.Variables {
		genes += v.Genes()
	}
	run.Algorithm = a
	(&checker{run: r}).algorithm(&run, genes)
	return run.Algorithm, run.Population
}

func (c *checker) algorithm(run *Run, genes int) {
	a, population := &run.Algorithm, &run.Population
	a.Name = cmp.Or(a.Name, "auto")
	for field, value := range reflect.ValueOf(*a).Fields() {
		if methods, ok := field.Tag.Lookup("for"); ok && !value.IsZero() {
			c.require(slices.Contains(strings.Fields(methods), a.Name), "algorithm."+keyOf(field),
				"is a setting of %s, but the algorithm is %s", strings.ReplaceAll(methods, " ", " or "), a.Name)
		}
	}
	c.require(a.Name != "nsga2" || run.HasFront(), "algorithm.name", "cannot be nsga2, which is for several objectives; with one, the nearest method is ga")
	if run.HasFront() && run.Simulator().OnHost() {
		c.frontOfCalls(run)
		return
	}
	if run.HasPermutations() {
		c.orderingAlgorithm(run)
		return
	}
	c.noOrderingOperators(*a)
	if run.HasFront() {
		c.frontAlgorithm(run, genes)
		return
	}
	size := defaultSize
	if o := run.Simulator(); o.Command != nil {
		size = core.FrugalSize(a.Name, genes, max(1, o.Workers))
	}
	switch a.Name {
	case "auto":
		return
	case "cmaes":
		c.cmaes(a, genes)
		return
	case "de":
		c.de(a)
	case "ga":
		if slices.ContainsFunc(run.Variables, func(v Variable) bool { return v.Type == "binary" }) {
			a.Crossover = cmp.Or(a.Crossover, "uniform")
		}
		c.ga(a, cmp.Or(population.Size, size), genes)
	case "pso":
		c.pso(a)
	case "es":
		c.es(a, population, cmp.Or(population.Size, size))
	}
	population.Size = cmp.Or(population.Size, size)
	a.Restarts = cmp.Or(a.Restarts, new(false))
}

// frontAlgorithm checks the search of a run with several objectives. The defaults of nsga2 are those of its paper.
func (c *checker) frontAlgorithm(run *Run, genes int) {
	a, population := &run.Algorithm, &run.Population
	c.require(a.Name == "auto" || a.Name == "nsga2", "algorithm.name", "cannot be %s, which follows one objective; several take auto or nsga2", a.Name)
	c.require(population.Layout == "", "population.layout", "has no effect with several objectives")
	c.require(population.Size <= maxFrontDeme, "population.size",
		"may be at most %d with several objectives, since selection compares every pair; raise population.demes instead", maxFrontDeme)
	c.require(genes <= maxPrivateGenes, "variables", "hold %d numbers; with several objectives the limit is %d", genes, maxPrivateGenes)
	c.require(run.Migration.Replace != "random", "migration.replace", "cannot be random with several objectives: a migrant competes like a child")
	if a.Name != "nsga2" {
		return
	}
	population.Size, population.Demes = cmp.Or(population.Size, 100), cmp.Or(population.Demes, 1)
	c.breedingRates(a, genes)
	a.Eta = cmp.Or(a.Eta, new(20.0))
	c.within("algorithm.eta", a.Eta, 0, 1000)
}

// frontOfCalls refuses the settings of an evolution where several objectives come from a program or a Go function.
func (c *checker) frontOfCalls(run *Run) {
	const why = "with several objectives of a program or a Go function, whose points are chosen one by one from a model of the answers"
	c.require(run.Algorithm.Name == "auto", "algorithm.name", "must be auto "+why)
	c.require(run.Population.Size == 0 && run.Population.Demes == 0 && run.Population.Layout == "", "population", "has no effect "+why)
	c.require(run.Stop.Generations == 0, "stop.generations", "has no meaning "+why+"; use stop.evaluations")
	c.require(run.Stop.Stall.Generations == 0, "stop.stall", "must be a time, not a number of generations, "+why)
}

// breedingRates fills in and checks the chances of a crossover and of a gene's mutation.
func (c *checker) breedingRates(a *Algorithm, genes int) {
	a.CrossoverRate = cmp.Or(a.CrossoverRate, new(0.9))
	a.MutationRate = cmp.Or(a.MutationRate, new(1/float64(max(2, genes))))
	c.within("algorithm.crossover_rate", a.CrossoverRate, 0, 1)
	c.within("algorithm.mutation_rate", a.MutationRate, 0, 1)
}

func (c *checker) de(a *Algorithm) {
	a.Strategy = cmp.Or(a.Strategy, "current-to-pbest/1/bin")
	a.Bounds = cmp.Or(a.Bounds, "halve")
	if strings.HasPrefix(a.Strategy, "current-to-pbest") {
		a.P = cmp.Or(a.P, 0.1)
	} else {
		c.unused(a.P != 0, "p", "strategy", a.Strategy)
	}
	c.within("algorithm.p", &a.P, 0, 1)
	c.within("algorithm.f", a.F, 0, 2)
	c.within("algorithm.cr", a.CR, 0, 1)
}

func (c *checker) ga(a *Algorithm, size, genes int) {
	a.Bounds = cmp.Or(a.Bounds, "clip")
	a.Selection = cmp.Or(a.Selection, "tournament")
	a.Crossover = cmp.Or(a.Crossover, "sbx")
	a.Mutation = cmp.Or(a.Mutation, "gaussian")
	a.Elites = cmp.Or(a.Elites, new(min(2, size/4)))
	c.require(a.Selection == "tournament" || a.Selection == "roulette", "algorithm.selection", "must be tournament or roulette for ga")
	if a.Selection == "tournament" {
		a.Tournament = cmp.Or(a.Tournament, 4)
		c.count("algorithm.tournament", a.Tournament, 1, 1024)
	} else {
		c.unused(a.Tournament != 0, "tournament", "selection", a.Selection)
	}
	if a.Crossover == "sbx" {
		a.Eta = cmp.Or(a.Eta, new(2.0))
	} else {
		c.unused(a.Eta != nil, "eta", "crossover", a.Crossover)
	}
	c.unused(a.Sigma != 0 && a.Mutation != "gaussian", "sigma", "mutation", a.Mutation)
	c.breedingRates(a, genes)
	c.within("algorithm.eta", a.Eta, 0, 1000)
	c.within("algorithm.sigma", &a.Sigma, 0, 1)
	c.count("algorithm.elites", *a.Elites, 0, size-1)
}

func (c *checker) cmaes(a *Algorithm, genes int) {
	a.Restarts = cmp.Or(a.Restarts, new(true))
	if genes > core.MaxFullCovariance {
		c.require(a.Covariance != "full", "algorithm.covariance", "can be full up to %d genes, and there are %d", core.MaxFullCovariance, genes)
		a.Covariance = "diagonal"
	}
	a.Covariance = cmp.Or(a.Covariance, "full")
	c.within("algorithm.sigma", &a.Sigma, 0, 1)
}

// pso fills in Clerc and Kennedy's constriction, as an inertia and two pulls.
func (c *checker) pso(a *Algorithm) {
	a.Bounds = cmp.Or(a.Bounds, "halve")
	a.Neighbourhood = cmp.Or(a.Neighbourhood, "ring")
	a.Inertia = cmp.Or(a.Inertia, new(0.7298))
	a.Cognitive, a.Social = cmp.Or(a.Cognitive, new(1.49618)), cmp.Or(a.Social, new(1.49618))
	c.within("algorithm.inertia", a.Inertia, 0, 1)
	c.within("algorithm.cognitive", a.Cognitive, 0, 4)
	c.within("algorithm.social", a.Social, 0, 4)
}

// es fills in the defaults of an evolution strategy.
// It also settles the size of a deme, which holds the λ children, and under
// plus selection the μ parents as well.
func (c *checker) es(a *Algorithm, population *Population, size int) {
	a.Bounds = cmp.Or(a.Bounds, "reflect")
	a.Selection = cmp.Or(a.Selection, "comma")
	a.Recombination = cmp.Or(a.Recombination, "intermediate")
	a.Steps = cmp.Or(a.Steps, "each")
	a.Sigma = cmp.Or(a.Sigma, 0.1)
	c.require(a.Selection == "comma" || a.Selection == "plus", "algorithm.selection", "must be comma or plus for es")
	c.within("algorithm.sigma", &a.Sigma, 0, 1)

	a.Mu = cmp.Or(a.Mu, max(1, cmp.Or(a.Lambda, size)/7))
	kept := 0
	if a.Selection == "plus" {
		kept = a.Mu
	}
	if a.Lambda == 0 {
		c.count("algorithm.mu", a.Mu, 1, size-1)
		a.Lambda = size - kept
	}
	c.count("algorithm.mu", a.Mu, 1, maxSize-1)
	c.count("algorithm.lambda", a.Lambda, max(1, minSize-kept), maxSize-kept)
	c.require(kept > 0 || a.Mu < a.Lambda, "algorithm.mu", "must be less than lambda (%d) under comma selection", a.Lambda)
	c.require(population.Size == 0 || population.Size == kept+a.Lambda, "population.size",
		"must be %d to hold this mu and lambda; or leave it out", kept+a.Lambda)
	population.Size = kept + a.Lambda
}

// unused refuses a setting that another choice leaves without effect.
func (c *checker) unused(given bool, key, choice, chosen string) {
	c.require(!given, "algorithm."+key, "has no effect with %s: %s", choice, chosen)
}
