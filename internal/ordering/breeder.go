package ordering

import (
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// noOperator stands for the origin of a random child, or of a migrant.
const noOperator = -1

const (
	// leastChance is that of an operator that never succeeds, beside 1 for the best. The others have the cube of their success.
	leastChance = 0.03
	// operatorMemory is about how many of its latest children an operator is judged by.
	operatorMemory = 256
)

// breeder makes children, more often with the operators whose children have beaten their parents.
type breeder struct {
	bounds    core.Bounds
	moves     *moves
	operators []crossover // nil stands for mutation alone
	success   []float64   // for each operator, the share of its latest children that have gained
	mutates   bool        // false where a climb has kicks of its own
}

func newBreeder(c Config, m *moves) *breeder {
	b := &breeder{bounds: c.Task.Bounds, moves: m, mutates: !c.Task.FollowsRoute()}
	named := map[string]crossover{"order": orderCrossover, "position": positionCrossover, "edge": edgeCrossover(nil, false)}
	if r := c.Task.Route(); r != nil && r.Symmetric {
		named["edge"] = assemblyCrossover(r)
	} else if r != nil {
		named["edge"] = edgeCrossover(r.Leg, true)
	}
	switch {
	case c.Algorithm.Crossover != "":
		b.operators = []crossover{named[c.Algorithm.Crossover]}
	case c.Task.FollowsRoute():
		b.operators = []crossover{nil, named["edge"]}
	default:
		b.operators = []crossover{nil, named["order"], named["position"], named["edge"]}
	}
	b.success = slices.Repeat([]float64{0.1}, len(b.operators))
	return b
}

// breed crosses a parent with a random one of its deme. A child that is no different from them is mutated.
func (b *breeder) breed(parent core.Individual, deme []core.Individual, random *rand.Rand) (genes []float64, operator int) {
	chances, highest := slices.Clone(b.success), max(slices.Max(b.success), least)
	for k, success := range chances {
		chances[k] = leastChance + success*success*success/(highest*highest*highest)
	}
	operator = newWheel(chances).spin(random)
	genes, mate := slices.Clone(parent.Genes), deme[random.IntN(len(deme))].Genes
	if cross := b.operators[operator]; cross != nil {
		for j := range genes {
			if random.IntN(2) == 0 {
				genes[j] = mate[j]
			}
		}
		for _, p := range b.bounds.Permutations {
			cross(p.Of(genes), p.Of(parent.Genes), p.Of(mate), random)
		}
	}
	if b.mutates && (slices.Equal(genes, parent.Genes) || slices.Equal(genes, mate)) {
		for _, m := range b.moves.draw(2+random.IntN(2+len(genes)/8), random) {
			m.apply(genes, b.bounds)
		}
	}
	return genes, operator
}

func (b *breeder) learn(operator int, succeeded bool) {
	if operator == noOperator {
		return
	}
	b.success[operator] *= 1 - 1.0/operatorMemory
	if succeeded {
		b.success[operator] += 1.0 / operatorMemory
	}
}

// wheel is a roulette wheel: the running sums of some chances.
type wheel []float64

// newWheel takes over the chances.
func newWheel(chances []float64) wheel {
	for k := 1; k < len(chances); k++ {
		chances[k] += chances[k-1]
	}
	return chances
}

func (w wheel) spin(random *rand.Rand) int {
	k, _ := slices.BinarySearch(w, random.Float64()*w[len(w)-1])
	return k
}
