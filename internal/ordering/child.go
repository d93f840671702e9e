package ordering

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// settledPart is the least gain that keeps a descent going, as a part of all that it has gained.
	settledPart = 1e-4
	// cooling is what is left of the rate of rises at the end of annealing.
	cooling = 0.25
	// steering is the part by which a temperature changes for a rise too few.
	steering = 0.05
	// least and most keep a temperature or a weight within float32.
	least, most = 1e-30, 1e30
)

// child is a point on a climb: it is annealed for a planned number of moves, and then descends from the best point that it has seen.
type child struct {
	core.Individual
	aim         aim
	merit       float64 // as the climber sees it: the cost plus weight times the violation
	weight      float64
	temperature float64 // 0 until the merit has changed, which gives it a scale
	rises       float64 // moves of the last generation that it has taken although they made it worse

	operator    int   // that bred it, or noOperator
	age, warmth int64 // moves so far, and those for which it is annealed
	seen        core.Individual
	seenMerit   float64

	opening float64 // its merit after the first generation
	idle    int64   // moves since it last gained
	raises  int     // how often its weight has been raised

	hasJoined bool // it has been on the front at some time in its climb
}

func (c *child) meritOf(i core.Individual) float64 { return c.aim.costOf(i) + c.weight*i.Violation }

// heat is the temperature of its next moves.
func (c *child) heat() float64 {
	if c.age >= c.warmth {
		return 0
	}
	return c.temperature
}

// begin starts a climb from some genes. The temperature and the aim carry over from the last climb.
func (c *child) begin(genes []float64, warmth int64, weight float64, operator int) {
	*c = child{
		Individual: core.Individual{Genes: genes, Fitness: core.Worst()}, merit: math.Inf(1), weight: weight, temperature: c.temperature, aim: c.aim,
		operator: operator, warmth: warmth, seen: core.Individual{Fitness: core.Worst()}, seenMerit: math.Inf(1), opening: math.Inf(1),
	}
}

// observe takes note of a generation's moves.
func (c *child) observe(moves int64, riseRate float64) {
	wasWarm := c.age < c.warmth
	if math.IsInf(c.opening, 1) {
		c.opening = c.merit
	}
	if wasWarm {
		c.steer(float64(moves) * riseRate * math.Pow(cooling, float64(c.age)/float64(c.warmth)))
	}
	c.age, c.idle = c.age+moves, c.idle+moves
	if wasWarm || c.merit < c.seenMerit && c.seenMerit-c.merit > settledPart*(c.opening-c.merit) {
		c.idle = 0
	}
	if c.merit <= c.seenMerit {
		c.seen, c.seenMerit = core.Individual{Genes: append(c.seen.Genes[:0], c.Genes...), Fitness: c.Fitness, Costs: c.Costs}, c.merit
	} else if wasWarm && c.age >= c.warmth {
		c.Individual = core.Individual{Genes: slices.Clone(c.seen.Genes), Fitness: c.seen.Fitness, Costs: c.seen.Costs}
	}
}

// steer changes the temperature, so that about the wanted number of moves that make it worse are taken. So no scale of cost needs to be known.
func (c *child) steer(wanted float64) {
	if change := math.Abs(c.merit - c.opening); c.temperature == 0 && change > 0 && core.IsFinite(change) {
		c.temperature = change / float64(len(c.Genes))
	}
	if c.temperature > 0 {
		c.temperature = min(max(c.temperature*math.Exp(steering*max(wanted-c.rises, -4*wanted-4)/max(1, wanted)), least), most)
	}
}
