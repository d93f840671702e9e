package operators

import (
	"embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/spec"
)

//go:embed kernels/*.cl
var kernels embed.FS

// method is an algorithm's settings in the form that the kernels take. Choices and sizes are
// compiled in; rates are data, so that tuning one needs no new build.
type method struct {
	file           string // of the operator, in kernels/
	defines        strings.Builder
	rates          []float64
	strategyParams int // rows that the operator adds to a deme
	state          stateLayout
	kept           int  // individuals that get no child in a generation
	hasDonors      bool // a child takes genes from several individuals, good and bad alike
	ranked, scans  bool // whether it needs the deme ranked, and its wheel scanned, in every generation

	largest, typical, smallest int // sizes of a deme, where the run gives none
	demesPerUnit               int
	work                       float64 // of making one child, in additions
}

// algorithmOf is what a run's demes do. Under auto they draw their own size and p.
func algorithmOf(a spec.Algorithm) spec.Algorithm {
	if a.Name != "auto" {
		return a
	}
	return spec.Algorithm{Name: "de", Strategy: "current-to-pbest/1/bin", Bounds: "halve", Restarts: new(true)}
}

func newMethod(c Config) *method {
	a, migration, genes := algorithmOf(c.Algorithm), c.Migration, c.Bounds.Genes()
	// Four demes for each compute unit balance the load on a CPU. Together with two of CMA-ES they
	// fill a GPU's.
	m := &method{file: a.Name, largest: largestDrawnSize, typical: 75, smallest: 32, ranked: true, demesPerUnit: 4, work: float64(60 * genes)}
	m.flag("CONSTRAINED", c.Evaluator.Constrained)
	m.flag("CODED", c.Evaluator.Coded)
	m.flag("ON_HOST", c.Evaluator.Host != nil)
	m.flag("SAME_BOUNDS", isConstant(c.Bounds.Lower) && isConstant(c.Bounds.Upper) && isConstant(c.Levels))
	m.flag("DISCRETE", slices.Max(c.Levels) > 0)
	m.choose("BOUNDS", a.Bounds)
	m.choose("SEND", migration.Send)
	m.choose("REPLACE", migration.Replace)
	switch a.Name {
	case "de":
		m.de(a)
	case "ga":
		m.ga(a)
	case "es":
		m.es(a, genes)
	case "pso":
		m.pso(a, genes)
	case "cmaes":
		m.cmaes(a, genes)
		if c.Device.GPU {
			m.work *= 2 // It waits for memory, where the others have their tables in local memory.
		}
	}
	m.flag("RANKED", m.ranked)
	m.rate("KEPT", new(float64(m.kept)))
	return m
}

func (m *method) de(a spec.Algorithm) {
	mutant, crossover, _ := strings.Cut(a.Strategy, "/1/")
	m.choose("MUTANT", mutant)
	m.ranked, m.hasDonors = mutant != "rand", true
	m.choose("CROSSOVER", crossover)
	m.rate("F", a.F)
	m.rate("CR", a.CR)
	if a.F == nil || a.CR == nil {
		m.strategyParams = 2
	}
}

func (m *method) ga(a spec.Algorithm) {
	m.choose("SELECTION", a.Selection)
	m.choose("CROSSOVER", a.Crossover)
	m.choose("MUTATION", a.Mutation)
	m.rate("TOURNAMENT", new(float64(a.Tournament)))
	m.rate("CROSSOVER", a.CrossoverRate)
	m.rate("ETA", a.Eta)
	m.rate("SKIP", new(math.Ln2/math.Log1p(-*a.MutationRate)))
	if a.Sigma != 0 {
		m.rate("SIGMA", &a.Sigma)
	}
	m.kept, m.scans = *a.Elites, a.Selection == "roulette"
}

func (m *method) es(a spec.Algorithm, genes int) {
	m.choose("SELECTION", a.Selection)
	m.choose("RECOMBINATION", a.Recombination)
	m.choose("STEPS", a.Steps)
	m.rate("MU", new(float64(a.Mu)))
	m.rate("SIGMA", &a.Sigma)
	m.strategyParams = genes
	if a.Steps == "one" {
		m.strategyParams = 1
	}
	if a.Selection == "plus" {
		m.kept = a.Mu
	}
}

func (m *method) pso(a spec.Algorithm, genes int) {
	m.choose("NEIGHBOURHOOD", a.Neighbourhood)
	m.rate("INERTIA", a.Inertia)
	m.rate("COGNITIVE", a.Cognitive)
	m.rate("SOCIAL", a.Social)
	m.strategyParams = 2*genes + 1
}

func (m *method) cmaes(a spec.Algorithm, genes int) {
	m.choose("COVARIANCE", a.Covariance)
	if a.Sigma != 0 {
		m.rate("SIGMA", &a.Sigma)
	}
	width := genes
	if a.Covariance == "diagonal" {
		width = 1
	}
	m.strategyParams, m.state = 2*genes+1, stateLayout{genes, width}
	m.typical, m.smallest, m.demesPerUnit, m.work = 48, smallestGrowingSize, 2, float64(genes*(80+4*width))
}

// flag defines a macro as 1 or 0.
func (m *method) flag(name string, holds bool) {
	fmt.Fprintf(&m.defines, "#define %s %d\n", name, core.Bit(holds))
}

func isConstant(numbers []float64) bool { return slices.Min(numbers) == slices.Max(numbers) }

// choose defines a macro such as CROSSOVER_ONE_POINT. The word is one that
// spec has checked.
func (m *method) choose(what, word string) {
	fmt.Fprintf(&m.defines, "#define %s_%s\n", what, strings.ToUpper(strings.ReplaceAll(word, "-", "_")))
}

// rate defines RATE_name as the place of a value among the rates, if there is one.
func (m *method) rate(name string, value *float64) {
	if value != nil {
		fmt.Fprintf(&m.defines, "#define RATE_%s %d\n", name, len(m.rates))
		m.rates = append(m.rates, *value)
	}
}

// source is the whole program, but for the prelude.
func (m *method) source(s shape, e objective.Evaluator) string {
	text := fmt.Sprintf("#define GENES %d\n#define WIDE %d\n#define STRATEGY_PARAMS %d\n#define STATE %d\n#define SIZE %d\n#define CAPACITY %d\n"+
		"#define ITEMS %d\n#define IN_LOCAL %d\n#define STAGED %d\n#define GROUP %d\n#define RUN %d\n#define COPIES_DONORS %d\n"+
		"#define TEAMS %d\n#define SMALLEST_TEAM %d\n#define CHILDREN_IN_LOCAL %d\n%s%s",
		s.genes, s.wide(), s.strategyParams, m.state.operatorReals(), s.size, s.capacity(), s.items, core.Bit(s.inLocal()), core.Bit(s.staged), s.group, sortRun,
		core.Bit(s.copiesDonors()), core.Bit(s.hasTeams()), max(1, s.smallestTeam), core.Bit(s.LocalGenes), &m.defines, e.Source)
	layout := []string{"resident"}
	if s.staged {
		layout = []string{"sort", "staged"}
	}
	return text + engine.Kernels(kernels, append([]string{"table", "deme", "collective", "migrants", "operator", m.file, "seed", "survey", "admit", "generation"}, layout...)...)
}
