package ordering

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// stallRounds is the climbs for each member, without a gain, after which a deme's search has ended.
	stallRounds = 8
	// settledPart is the least gain that keeps a climb going, as a part of all that it has gained.
	settledPart = 1e-4

	// A child that settles with a violation climbs on with a weight that is so much heavier, up to so many times.
	heavier, mostRaises = 8, 12
	// lightest and heaviest keep a weight within float32.
	lightest, heaviest = 1e-30, 1e30
)

// child is a point on a climb. Its merit is its cost plus weight times its violation.
type child struct {
	core.Individual
	bound  float64 // below which any merit is accepted; infinite until it has been scored
	weight float64
	period int64 // the moves between two falls of the bound: a power of two

	operator        int     // that bred it, or noOperator
	opening, record float64 // its first bound, and that at its last gain
	idle            int64   // moves since then
	raises          int     // of its weight
}

func (c *child) merit(f core.Fitness) float64 { return f.Cost + c.weight*f.Violation }

// begin starts the climb afresh from where the child stands.
func (c *child) begin() {
	c.bound, c.opening, c.record, c.idle = math.Inf(1), math.Inf(1), math.Inf(1), 0
}

// observe takes note of so many more moves.
func (c *child) observe(moves int64) {
	if math.IsInf(c.opening, 1) {
		c.opening = c.bound
	}
	c.idle += moves
	if c.bound < c.record && c.record-c.bound > settledPart*(c.opening-c.bound) {
		c.record, c.idle = c.bound, 0
	}
}

// member is a place in a deme.
type member struct {
	parent core.Individual // its genes are nil until a child has settled
	child  child
}

// deme is some members, and their search since the last restart.
type deme struct {
	members []member
	best    core.Fitness // of the parents
	stalled int          // climbs that have settled since it gained
	isMixed bool         // it has taken in points from elsewhere

	searches int     // that it has begun
	weight   float64 // that new children get
}

func (d *deme) parents() (parents []core.Individual) {
	for _, m := range d.members {
		if m.parent.Genes != nil {
			parents = append(parents, m.parent)
		}
	}
	return parents
}

// seed begins an independent search.
func (e *Engine) seed(d *deme, random *rand.Rand) {
	d.best, d.stalled, d.isMixed, d.searches = core.Worst(), 0, false, d.searches+1
	if d.weight == 0 {
		d.weight = 1
	}
	for i := range d.members {
		d.members[i].parent = core.Individual{Fitness: core.Worst()}
		e.bear(d, &d.members[i], e.bounds.Random(random), noOperator)
	}
}

// bear gives a member its next child. The longer a deme has searched, and the longer in vain, the more slowly that cools.
func (e *Engine) bear(d *deme, m *member, genes []float64, operator int) {
	doublings := min(d.searches-1+d.stalled/(2*len(d.members)), 32)
	m.child = child{
		Individual: core.Individual{Genes: genes, Fitness: core.Worst()},
		weight:     d.weight, period: min(e.firstPeriod<<doublings, e.longestPeriod), operator: operator,
	}
	m.child.begin()
}

// receive makes the children of the worst members give way to points from elsewhere.
func (d *deme) receive(guests [][]float64) {
	members := make([]*member, len(d.members))
	for i := range members {
		members[i] = &d.members[i]
	}
	slices.SortStableFunc(members, func(a, b *member) int { return core.Compare(b.parent.Fitness, a.parent.Fitness) })
	for i, genes := range guests[:min(len(guests), len(members))] {
		c := &members[i].child
		c.Individual, c.operator, c.raises = core.Individual{Genes: slices.Clone(genes), Fitness: core.Worst()}, noOperator, 0
		c.period = 1 // A warm climb would forget where it began.
		c.begin()
	}
	d.stalled, d.isMixed = 0, true
}

// tend ends the climbs that have settled, and breeds the next children.
func (e *Engine) tend(d *deme, random *rand.Rand) {
	for i := range d.members {
		m := &d.members[i]
		m.child.observe(e.steps)
		if m.child.idle < e.patience(m.child.period) || d.presses(&m.child) {
			continue
		}
		e.breeder.learn(m.child.operator, d.selects(m))
		genes, operator := e.breeder.breed(m.parent, d.parents(), random)
		e.bear(d, m, genes, operator)
	}
	if d.stalled >= stallRounds*len(d.members) {
		e.end(d, random)
	}
}

// presses makes a child that has settled with a violation climb on, under a heavier weight. The deme's
// weight follows, so that children settle about as often inside the constraints as outside (Vidal and others, 2012).
func (d *deme) presses(c *child) bool {
	breaksConstraints := c.Finite() && c.Violation > 0
	if c.raises == 0 && breaksConstraints {
		d.weight = min(d.weight*1.3, heaviest)
	} else if c.raises == 0 {
		d.weight = max(d.weight/1.3, lightest)
	}
	if !breaksConstraints || c.raises == mostRaises {
		return false
	}
	c.weight, c.raises = min(c.weight*heavier, heaviest), c.raises+1
	c.begin()
	return true
}

// selects lets a child take its parent's place if it is no worse, unless another member is just as good and
// so probably the same. It reports whether the member has gained.
func (d *deme) selects(m *member) (gained bool) {
	c := m.child.Individual
	d.stalled++
	if c.Gains(d.best) {
		d.stalled = 0
	}
	if c.Better(d.best) {
		d.best = c.Fitness
	}
	isTwin := func(other member) bool { return !c.Gains(other.parent.Fitness) && !other.parent.Gains(c.Fitness) }
	gained = c.Gains(m.parent.Fitness)
	if m.parent.Better(c.Fitness) || gained && m.parent.Genes != nil && slices.ContainsFunc(d.members, isTwin) {
		return false
	}
	m.parent = c
	return gained
}

// end counts an independent search as evidence, and lets the deme go on with the island's best and the latest migrants. When that
// stalls too, the deme starts afresh.
func (e *Engine) end(d *deme, random *rand.Rand) {
	if !d.isMixed {
		e.endings = append(e.endings, core.Ending{Best: d.best, Opening: core.Worst(), Independent: true})
		guests := e.guests
		if e.Best().Gains(d.best) {
			guests = append([][]float64{e.best.Genes}, guests...)
		}
		if len(guests) > 0 {
			d.receive(guests)
			e.guests = nil
			return
		}
	}
	e.restarts++
	e.seed(d, random)
}
