package operators

import (
	"embed"
	"fmt"
	"strings"

	"github.com/skerry-ea/skerry/spec"
)

//go:embed kernels/*.cl
var kernels embed.FS

// recipe is an algorithm in the terms of the kernels. Choices and sizes are
// compiled in; rates are data, so that tuning one needs no new build.
type recipe struct {
	file    string
	defines strings.Builder
	rates   []float64
	traits  int // rows that the operator adds to a deme
	kept    int // individuals that get no child in a generation
}

// algorithmOf is what a run's demes do. Under auto they draw their own size and greed.
func algorithmOf(run *spec.Run) spec.Algorithm {
	if run.Algorithm.Name != "auto" {
		return run.Algorithm
	}
	return spec.Algorithm{Name: "de", Strategy: "current-to-pbest/1/bin", Bounds: "halve", Restarts: new(true)}
}

func newRecipe(a spec.Algorithm, m spec.Migration, genes int) *recipe {
	r := &recipe{file: a.Name}
	r.choose("BOUNDS", a.Bounds)
	r.choose("SEND", m.Send)
	r.choose("REPLACE", m.Replace)
	switch a.Name {
	case "de":
		r.de(a)
	case "ga":
		r.ga(a)
	case "es":
		r.es(a, genes)
	}
	r.rate("KEPT", new(float64(r.kept)))
	return r
}

func (r *recipe) de(a spec.Algorithm) {
	mutant, crossover, _ := strings.Cut(a.Strategy, "/1/")
	r.choose("MUTANT", mutant)
	r.choose("CROSSOVER", crossover)
	r.rate("F", a.F)
	r.rate("CR", a.CR)
	if a.F == nil || a.CR == nil {
		r.traits = 2
	}
}

func (r *recipe) ga(a spec.Algorithm) {
	r.choose("SELECTION", a.Selection)
	r.choose("CROSSOVER", a.Crossover)
	r.choose("MUTATION", a.Mutation)
	r.rate("TOURNAMENT", new(float64(a.Tournament)))
	r.rate("CROSSOVER", a.CrossoverRate)
	r.rate("ETA", a.Eta)
	r.rate("MUTATION", a.MutationRate)
	if a.Sigma != 0 {
		r.rate("SIGMA", &a.Sigma)
	}
	r.kept = *a.Elites
}

func (r *recipe) es(a spec.Algorithm, genes int) {
	r.choose("RECOMBINATION", a.Recombination)
	r.choose("STEPS", a.Steps)
	r.rate("MU", new(float64(a.Mu)))
	r.rate("SIGMA", &a.Sigma)
	r.traits = genes
	if a.Steps == "one" {
		r.traits = 1
	}
	if a.Selection == "plus" {
		r.kept = a.Mu
	}
}

// choose defines a macro such as CROSSOVER_ONE_POINT. The word is one that
// spec has checked.
func (r *recipe) choose(what, word string) {
	fmt.Fprintf(&r.defines, "#define %s_%s\n", what, strings.ToUpper(strings.ReplaceAll(word, "-", "_")))
}

// rate defines RATE_name as the place of a value among the rates, if there is one.
func (r *recipe) rate(name string, value *float64) {
	if value != nil {
		fmt.Fprintf(&r.defines, "#define RATE_%s %d\n", name, len(r.rates))
		r.rates = append(r.rates, *value)
	}
}

// source is the whole program, but for the prelude.
func (r *recipe) source(s shape, objective string) string {
	inLocal := 0
	if s.localBytes(r.traits) <= s.localMemory {
		inLocal = 1
	}
	text := fmt.Sprintf("#define GENES %d\n#define TRAITS %d\n#define SIZE %d\n#define CAPACITY %d\n#define ITEMS %d\n#define IN_LOCAL %d\n%s%s",
		s.genes, r.traits, s.size, s.capacity(), s.items, inLocal, &r.defines, objective)
	for _, name := range []string{"deme", "collective", "migrants", "operator", r.file, "seed", "evolve", "survey", "admit"} {
		file, _ := kernels.ReadFile("kernels/" + name + ".cl") // Embedded, so there.
		text += fmt.Sprintf("\n#line 1 %q\n%s", name+".cl", file)
	}
	return text
}
