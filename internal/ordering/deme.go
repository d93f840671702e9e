package ordering

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// stallRounds is the climbs for each member, without a gain, after which a deme's search has ended.
	stallRounds = 12
	// mostDoublings is how many searches are each annealed twice as long as the last.
	mostDoublings = 2

	// A child that settles with a violation climbs on with a weight that is so much heavier, up to so many times.
	heavier, mostRaises = 8, 12
)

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

	searches int     // how many it has begun
	weight   float64 // of violation, which new children get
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
		if e.front != nil {
			d.members[i].child.aim = e.front.randomAim(random)
		}
	}
}

// bear gives a member its next child. The more searches a deme has made, the longer that is annealed.
func (e *Engine) bear(d *deme, m *member, genes []float64, operator int) {
	m.child.begin(genes, e.firstWarmth<<min(d.searches-1, mostDoublings), d.weight, operator)
}

// receive makes the children of the worst members give way to points from elsewhere.
func (d *deme) receive(guests [][]float64) {
	members := make([]*member, len(d.members))
	for i := range members {
		members[i] = &d.members[i]
	}
	slices.SortStableFunc(members, func(a, b *member) int { return core.Compare(b.parent.Fitness, a.parent.Fitness) })
	for i, genes := range guests[:min(len(guests), len(members))] {
		members[i].child.begin(slices.Clone(genes), 0, d.weight, noOperator)
	}
	d.stalled, d.isMixed = 0, true
}

// tend ends the climbs that have settled, and breeds the next children.
func (e *Engine) tend(d *deme, random *rand.Rand) {
	for i := range d.members {
		m := &d.members[i]
		m.child.observe(e.steps, e.riseRate)
		if m.child.idle < e.patience || d.presses(&m.child) {
			continue
		}
		if e.front != nil {
			e.renew(d, m, random)
			continue
		}
		e.breeder.learn(m.child.operator, d.selects(m, e.gainMargin()))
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
		d.weight = min(d.weight*1.3, most)
	} else if c.raises == 0 {
		d.weight = max(d.weight/1.3, least)
	}
	if !breaksConstraints || c.raises == mostRaises {
		return false
	}
	raises := c.raises + 1
	c.begin(c.Genes, 0, min(c.weight*heavier, most), c.operator)
	c.raises = raises
	return true
}

// gainMargin is the part of its cost by which a deme must gain for its search to go on. Where a polish follows, the last digits are left to that.
func (e *Engine) gainMargin() float64 {
	if e.polish != nil {
		return 1e-4
	}
	return core.GainMargin
}

// selects lets a child take its parent's place if it is no worse, unless another member is just as good and
// so probably the same. It reports whether the member has gained.
func (d *deme) selects(m *member, margin float64) (gained bool) {
	c := m.child.Individual
	d.stalled++
	if c.GainsBy(margin*math.Abs(d.best.Cost), d.best) {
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
	leader := &child{Individual: slices.MinFunc(d.parents(), core.ByFitness)}
	if e.polish != nil {
		leader.Individual = e.polish(leader.Genes)
		e.offer(leader)
	}
	if !d.isMixed {
		e.endings = append(e.endings, core.Ending{Best: leader.Fitness, Opening: core.Worst(), Independent: true})
		guests := e.guests
		if e.Best().Gains(leader.Fitness) {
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
