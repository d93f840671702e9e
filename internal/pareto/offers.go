package pareto

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
)

// offers is what TakeCandidates remembers. It has no effect on the search.
type offers struct {
	turn    int        // the open deme that is next
	offered [][]uint64 // for each open deme, the fingerprints of the members that have been offered
}

// TakeCandidates returns up to n members that nothing in their deme dominates, and that it has not
// returned before. The open demes take turns, and each gives the ends of its front first.
func (e *Engine) TakeCandidates(n int) (candidates []core.Individual, err error) {
	for range min(e.openDemes(), n) {
		if len(candidates) == n || e.queue.Err() != nil {
			break
		}
		var known []uint64
		for _, member := range undominated(e.inOrderOfOffer(e.turn * e.stride)) {
			mark := fingerprint(member)
			switch {
			case slices.Contains(known, mark):
			case slices.Contains(e.offered[e.turn], mark):
				known = append(known, mark)
			case len(candidates) < n:
				engine.AsDecimals(member.Genes, e.Bits)
				candidates, known = append(candidates, member), append(known, mark)
				e.best = slices.MinFunc([]core.Fitness{e.best, member.Fitness}, core.Compare)
			}
		}
		e.offered[e.turn], e.turn = known, (e.turn+1)%e.openDemes()
	}
	if err := e.queue.Err(); err != nil {
		return nil, err
	}
	return candidates, nil
}

// inOrderOfOffer lists a deme's members: the first few, which are the ends of its front, and then the rest from a random one on.
func (e *Engine) inOrderOfOffer(deme int) []core.Individual {
	members, ends := e.readTable(deme).members(), min(e.objectives, e.size)
	start := ends + core.Below(e.config.Stream.Draw(deme, e.generation, toOffer)[0], e.size-ends)
	return slices.Concat(members[:ends], members[start:], members[ends:start])
}

// fingerprint tells apart individuals whose costs or violations differ.
func fingerprint(i core.Individual) uint64 {
	mark := math.Float64bits(i.Violation)
	for _, cost := range i.Costs {
		mark = (mark ^ math.Float64bits(cost)) * 0x9E3779B97F4A7C15
		mark ^= mark >> 32
	}
	return mark
}

// Emigrants returns members of a random open deme's front: random ones, or to send the best, the ends first.
func (e *Engine) Emigrants() (migrants [][]float64, err error) {
	words := e.config.Stream.Draw(0, e.generation, toSend)
	front := undominated(e.readTable(core.Below(words[0], e.openDemes()) * e.stride).members())
	if e.config.Migration.Send != "best" {
		rand.New(rand.NewPCG(uint64(words[1]), uint64(words[2]))).Shuffle(len(front), func(i, j int) { front[i], front[j] = front[j], front[i] })
	}
	for _, member := range front[:min(len(front), e.config.Migration.Migrants)] {
		migrants = append(migrants, member.Genes)
	}
	return migrants, e.queue.Err()
}
