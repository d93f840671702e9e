package ordering

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// The kinds of move, as in walk.cl.
const (
	swap = iota
	inversion
	insertion
	step // of genes that are in no permutation
)

// move is a small change to a point. It acts on the genes from first to last, or on just those two.
type move struct {
	kind, first, last int
	shift             int        // the genes that an insertion takes from the front to the end
	amounts           [2]float64 // that a step adds
	allowance         float64    // the rise in merit that a child accepts from it, in temperatures
	family            int        // that it was drawn from
}

func (m move) apply(genes []float64, bounds core.Bounds) {
	switch m.kind {
	case swap:
		genes[m.first], genes[m.last] = genes[m.last], genes[m.first]
	case step:
		for k, j := range []int{m.first, m.last} {
			genes[j] = min(max(genes[j]+m.amounts[k], bounds.Lower[j]), bounds.Upper[j])
		}
	case insertion:
		slices.Reverse(genes[m.first : m.first+m.shift])
		slices.Reverse(genes[m.first+m.shift : m.last+1])
		fallthrough
	case inversion:
		slices.Reverse(genes[m.first : m.last+1])
	}
}

// family is the moves of one kind and about one reach.
type family struct {
	kind  int
	among core.Permutation
	reach float64 // positions, from this up to twice it; or for a step, this part of a range down to a quarter of it
	count float64 // of its moves, roughly
	work  float64 // of scoring one, as a part of scoring a whole point
}

const (
	// exploring is the part of the work that all families share equally, whatever they have gained.
	exploring = 0.15
	// moveMemory is about how many of the latest moves the families are judged by.
	moveMemory = 20_000
	// longestBlock is the most neighbours that an insertion moves together.
	longestBlock = 3
	// finestStep is the least part of its range by which a real gene moves.
	finestStep = 1e-7
)

// moves draws moves, more often from the families that have gained most for their work.
type moves struct {
	families     []family
	tries, gains []float64 // of each family; both fade

	bounds core.Bounds
	others []int     // the genes that steps move
	levels []float64 // for each gene, the values that it counts through, or 0
}

func newMoves(c Config) *moves {
	p := c.Task.Problem
	m := &moves{bounds: p.Bounds, levels: p.Levels()}
	kinds := map[string][]int{"": {swap, inversion, insertion}, "swap": {swap}, "inversion": {inversion}, "insertion": {insertion}}[c.Algorithm.Mutation]
	for _, among := range p.Bounds.Permutations {
		for _, kind := range kinds {
			for reach := 1; reach < among.Count; reach *= 2 {
				if reach > 1 || kind == kinds[0] { // At a reach of 1 all kinds are the same.
					m.families = append(m.families, rearrangements(kind, among, reach, c.Task.SwapShare()))
				}
			}
		}
	}
	finest := 1.0
	for j, coding := range p.Codings {
		if !coding.IsItem && coding.Min < coding.Max {
			m.others, finest = append(m.others, j), min(finest, 1/cmp.Or(m.levels[j], 1/finestStep))
		}
	}
	if c.Task.Frugal {
		finest = max(finest, 1e-3)
	}
	for reach := 1.0; reach > finest; reach /= 4 {
		m.families = append(m.families, family{kind: step, reach: reach, count: 2 * float64(len(m.others)), work: 1})
	}
	m.tries, m.gains = make([]float64, len(m.families)), make([]float64, len(m.families))
	return m
}

// rearrangements is a family of moves within a permutation.
func rearrangements(kind int, among core.Permutation, reach int, swapShare float64) family {
	distances := float64(min(reach, among.Count-reach))
	mean := float64(reach) + (distances-1)/2
	f := family{kind: kind, among: among, reach: float64(reach), count: distances * (float64(among.Count) - mean), work: swapShare}
	if kind != swap {
		f.work = min(1, swapShare*(mean+1)/2)
	}
	return f
}

// draw returns n random moves.
func (m *moves) draw(n int, random *rand.Rand) []move {
	wheel, drawn := newWheel(m.chances()), make([]move, n)
	for i := range drawn {
		k := wheel.spin(random)
		if f := &m.families[k]; f.kind == step {
			drawn[i] = m.drawStep(f.reach, random)
		} else {
			drawn[i] = f.drawRearrangement(random)
		}
		drawn[i].family, drawn[i].allowance = k, random.ExpFloat64()
	}
	return drawn
}

// chances gives a family its number of moves, times what one has gained for its work.
func (m *moves) chances() []float64 {
	chances, work := make([]float64, len(m.families)), 0.0
	for k, f := range m.families {
		chances[k] = f.count * m.gains[k] / (m.tries[k] + 1) / f.work
		work += chances[k] * f.work
	}
	for k, f := range m.families {
		if work > 0 {
			chances[k] *= (1 - exploring) / work
		}
		chances[k] += exploring / float64(len(m.families)) / f.work
	}
	return chances
}

func (f *family) drawRearrangement(random *rand.Rand) move {
	reach := int(f.reach)
	distance := reach + random.IntN(min(reach, f.among.Count-reach))
	m := move{kind: f.kind, first: f.among.First + random.IntN(f.among.Count-distance), shift: 1}
	m.last = m.first + distance
	if random.IntN(3) == 0 {
		m.shift += random.IntN(min(distance, longestBlock))
	}
	if random.IntN(2) == 0 {
		m.shift = distance + 1 - m.shift
	}
	return m
}

// drawStep moves one gene or, so that a walker can slide along a constraint, two.
func (m *moves) drawStep(reach float64, random *rand.Rand) move {
	s := move{kind: step, first: m.others[random.IntN(len(m.others))], last: m.others[random.IntN(len(m.others))]}
	for k, j := range []int{s.first, s.last} {
		amount := random.NormFloat64() * reach / 2 * (m.bounds.Upper[j] - m.bounds.Lower[j])
		if m.levels[j] > 0 {
			amount = math.Copysign(math.Ceil(math.Abs(amount)), amount)
		}
		s.amounts[k] = amount
	}
	if s.first == s.last || random.IntN(3) == 0 {
		s.amounts[1] = 0
	}
	return s
}

// learn takes what each of some moves has gained. Only their shares of the total count, so the early part of a climb does not drown the rest.
func (m *moves) learn(tried []move, gains []float64) {
	total := 0.0
	for _, gain := range gains {
		total += gain
	}
	if total <= 0 || !core.IsFinite(total) {
		return
	}
	n := float64(len(tried))
	for k := range m.families {
		m.tries[k] *= moveMemory / (moveMemory + n)
		m.gains[k] *= moveMemory / (moveMemory + n)
	}
	for i, move := range tried {
		m.tries[move.family]++
		m.gains[move.family] += n * gains[i] / total
	}
}
