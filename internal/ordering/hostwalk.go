package ordering

import (
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/objective"
)

// hostWalk is the climber of walk.cl, for a program or a Go function. Each child has moves of its own.
type hostWalk struct {
	host   *objective.Host
	bounds core.Bounds
	moves  *moves
	steps  int64
}

func (h *hostWalk) close() {}

func (h *hostWalk) climb(children []*child, _ int64, random *rand.Rand) (evaluations int64, err error) {
	moves := h.moves.draw(int(h.steps)*len(children), random)
	gains, points := make([]float64, len(moves)), make([][]float64, len(children))
	for _, c := range children {
		c.rises = 0
	}
	for k := 0; k < int(h.steps) && err == nil; k++ {
		for i, c := range children {
			points[i] = slices.Clone(c.Genes)
			if c.age > 0 || k > 0 { // A new child is scored where it stands.
				moves[k*len(children)+i].apply(points[i], h.bounds)
			}
		}
		var scores []*core.Fitness
		scores, err = h.host.Score(points)
		for i, score := range scores {
			if score != nil {
				evaluations++
				gains[k*len(children)+i] = children[i].try(core.Individual{Genes: points[i], Fitness: *score}, moves[k*len(children)+i])
			}
		}
	}
	h.moves.learn(moves, gains)
	return evaluations, err
}

// try takes the point that a move has led to, or refuses it, and returns what it has gained.
func (c *child) try(point core.Individual, m move) (gain float64) {
	was, is := c.meritOf(c.Individual), c.meritOf(point)
	if is > was+c.heat()*m.allowance {
		return 0
	}
	c.Individual, c.merit = point, is
	if is > was {
		c.rises++
	}
	if is < was && core.IsFinite(was) {
		return was - is
	}
	return 0
}
