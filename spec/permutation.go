package spec

import (
	"reflect"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

const maxItems = 2000

// The operators that are for permutations, and only for them.
var (
	orderingCrossovers = []string{"order", "position", "edge"}
	orderingMutations  = []string{"swap", "inversion", "insertion"}
)

// IsPermutation reports whether the variable is an ordering of the whole numbers from 0 to Count - 1.
func (v Variable) IsPermutation() bool { return v.Type == "permutation" }

// HasPermutations reports whether any variable is one.
func (r *Run) HasPermutations() bool { return slices.ContainsFunc(r.Variables, Variable.IsPermutation) }

func (c *checker) permutation(v *Variable, key string) {
	c.require(v.Count > 0, key, `needs the number of its items, as in "{type: permutation, count: 20}"`)
	c.count(key+".count", v.Count, 2, maxItems)
	c.require(v.Per == "", key+".per", "cannot stand beside type: permutation; declare one for each label")
	if v.Start != nil {
		c.require(len(v.Start) == v.Count, key+".start", "has %d numbers, and needs all %d items", len(v.Start), v.Count)
		fault := core.PermutationFault(v.Start)
		c.require(fault == "", key+".start", "%s", fault)
	}
}

// orderingAlgorithm checks the search of a run with permutations. An operator that is left out is learnt.
func (c *checker) orderingAlgorithm(run *Run) {
	a := &run.Algorithm
	c.require(a.Name == "auto" || a.Name == "ga", "algorithm.name", "cannot be %s, which moves real numbers; a permutation takes auto or ga", a.Name)
	for field, value := range reflect.ValueOf(*a).Fields() {
		key := keyOf(field)
		c.require(value.IsZero() || slices.Contains([]string{"name", "crossover", "mutation"}, key), "algorithm."+key,
			"has no effect with a permutation, for which ga takes only crossover and mutation")
	}
	c.require(a.Crossover == "" || slices.Contains(orderingCrossovers, a.Crossover), "algorithm.crossover", "must be order, position or edge for a permutation")
	c.require(a.Mutation == "" || slices.Contains(orderingMutations, a.Mutation), "algorithm.mutation", "must be swap, inversion or insertion for a permutation")
	c.require(run.Population.Layout == "", "population.layout", "has no effect with a permutation")
	c.require(run.Migration.Replace != "random", "migration.replace", "cannot be random with a permutation, whose search decides itself where a migrant goes")
}

func (c *checker) noOrderingOperators(a Algorithm) {
	const needs = `%s needs a variable of "type: permutation"`
	c.require(!slices.Contains(orderingCrossovers, a.Crossover), "algorithm.crossover", needs, a.Crossover)
	c.require(!slices.Contains(orderingMutations, a.Mutation), "algorithm.mutation", needs, a.Mutation)
}
