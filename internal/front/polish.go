package front

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

const (
	// polishWork bounds the whole polish, in additions. It is a few seconds of work.
	polishWork = 1.5e9
	// overhead is the work round an evaluation.
	overhead = 500

	mostPasses = 40
	// surveyedPasses is how many begin by finding the ends and the frame anew.
	surveyedPasses = 3
	// leastPassGain is the part of the frame's volume for which another pass is worth making.
	leastPassGain = 1e-5

	// polishRays is how many rays measure more than mostExact objectives.
	polishRays = 1 << 15
	// variations is how many a member tries before it descends, and newcomers how many are bred for each member in a pass.
	variations, newcomers = 12, 4
)

// polisher moves some points to where they cover the front best. In each pass, every point
// in turn climbs its own share of the hypervolume, and then the gaps between them are tried.
type polisher struct {
	*Front
	selection
	size   int
	frame  frame
	random *rand.Rand
	left   float64 // of its work
	gained float64 // hypervolume, in this pass

	landmarks []point             // are on the front, and show how far it reaches
	shares    map[*member]float64 // as they were last computed
	fineRays  *rays               // nil if gaps are exact
}

// polish returns points that cover the front better. They are too many only if its work has run out early.
func (f *Front) polish(points []point) []point {
	p := &polisher{Front: f, size: f.capacity(), random: rand.New(rand.NewPCG(1, 2)), left: polishWork}
	if len(f.Objectives) > mostExact {
		p.fineRays = newRays(len(f.Objectives), polishRays)
	}
	points = p.ontoEqualities(points)
	if p.fineRays != nil {
		points = p.settleAll(points)
	}
	for pass := 0; pass < mostPasses && p.left > 0; pass++ {
		if pass < surveyedPasses {
			p.survey(points)
		} else if p.size > f.size {
			p.size = f.size
			p.hold(choose(f.rays(), p.frame, points, f.size))
		}
		p.gained = 0
		for _, m := range slices.Clone(p.members) {
			p.move(m)
		}
		p.fillGaps()
		points = p.points()
		if pass >= surveyedPasses && p.gained < leastPassGain {
			break
		}
	}
	return points
}

// hold makes some points the members, in the present frame.
func (p *polisher) hold(points []point) {
	p.selection, p.shares = selection{}, map[*member]float64{}
	if p.fineRays == nil {
		for _, each := range points {
			p.members = append(p.members, p.frame.member(each))
		}
		return
	}
	p.cover = newCover(p.fineRays, p.frame, points)
	p.members = slices.Clone(p.cover.slots)
	p.left -= float64(len(points) * p.fineRays.count * len(p.Objectives) / 2)
}

func (p *polisher) gapBelow(top []float64, without *member) gap {
	g := p.selection.gapBelow(top, without)
	toMake, toUse := g.work()
	p.left -= toMake + toUse + float64(8*len(p.members)*len(top))
	return g
}

// shareOf is what a member or a newcomer alone covers.
func (p *polisher) shareOf(m *member) float64 { return p.gapBelow(m.room, m).share(m.room, nil) }

// gapAround is what the other members leave within the reach of one move.
func (p *polisher) gapAround(m *member) gap {
	spacing := math.Pow(float64(len(p.members)), -1/float64(len(m.room)-1))
	top := slices.Clone(m.room)
	floats.AddConst(min(2*spacing, 0.15), top)
	return p.gapBelow(top, m)
}

// move takes a member to a place near by where it covers more, unless the front would lose an end.
func (p *polisher) move(m *member) {
	if p.left <= 0 || !slices.Contains(p.members, m) {
		return
	}
	g := p.gapAround(m)
	_, toUse := g.work()
	before := g.share(m.room, nil)
	p.shares[m] = before
	best, most := m, before
	try := func(other *member) {
		p.left -= toUse
		share := g.share(other.room, nil)
		if share > most && !slices.Contains(soleEnds(append(slices.Clip(p.members), other), len(m.room)), m) {
			best, most = other, share
		}
	}
	neighbours := p.nearest(m, 2*len(m.room))
	for range variations {
		if child, ok := p.vary(m, neighbours); ok {
			try(child)
		}
	}
	try(p.climb(best, g))
	if best != m {
		p.remove(m)
		p.admit(best, most)
		p.gained += most - before
	}
}

// admit adds a member, and drops those that it dominates.
func (p *polisher) admit(m *member, share float64) {
	for _, other := range slices.Clone(p.members) {
		if noWorse(m.Costs, other.Costs) {
			p.remove(other)
		}
	}
	p.add(m)
	p.shares[m] = share
}

// climb moves a point to where its share of a gap is greatest.
func (p *polisher) climb(from *member, g gap) *member {
	start := g.share(from.room, nil)
	if start == 0 {
		return from
	}
	_, toUse := g.work()
	return p.frame.member(p.descend(from.point, toUse, 1e-5, func(room, slopes []float64) float64 {
		share := g.share(room, slopes)
		floats.Scale(1/start, slopes)
		return share / start
	}))
}

// descend runs a local method that raises the merit of a point's room, at some work for each look at that. It ends
// when several steps together gain no more than a negligible amount. What it returns is feasible, and may be the same.
func (p *polisher) descend(from point, meritWork, negligible float64, merit problem.Scalarisation) point {
	const window = 4
	if len(p.continuous) == 0 || p.left <= 0 {
		return from
	}
	search := &local.Search{Problem: p.Scalarised(func(costs, slopes []float64) float64 {
		p.left -= meritWork + overhead + float64(20*len(from.Genes))
		value := merit(p.frame.room(costs), slopes)
		for k := range slopes {
			slopes[k] /= 2 * p.frame.scale[k]
		}
		return -value
	})}
	var costs []float64
	work, leftBefore := min(p.left, polishWork/float64(3*p.size)), p.left
	budget := &local.Budget{Work: work, Evaluations: 200}
	// The budget counts neither the merit, nor the slopes of more than one objective.
	formulasWork := func() float64 { return (work - budget.Work) * float64(len(p.Objectives)+1) / 2 }
	budget.IsEnough = func(at local.Point) bool {
		costs = append(costs, at.Cost)
		return leftBefore-p.left+formulasWork() > work || len(costs) > window && costs[len(costs)-1-window]-at.Cost <= negligible
	}
	end := search.Minimize(search.At(p.Decode(from.Genes)), budget)
	p.left -= formulasWork()
	if to := p.pointAt(from, end.Values); to.Feasible() {
		return to
	}
	return from
}

// pointAt scores values that differ from a point's only where they are continuous.
func (p *polisher) pointAt(near point, values []float64) point {
	genes := slices.Clone(near.Genes)
	for _, j := range p.continuous {
		genes[j], _ = p.Codings[j].Encode(values[j]) // It is within its bounds.
	}
	p.left -= p.Work() + overhead
	return p.Score(genes)
}

// restore takes a point to the nearest that meets the constraints, if it can.
func (p *polisher) restore(from point) point {
	restored := p.Restore(p.Decode(from.Genes), polishWork/float64(20*p.size))
	p.left -= 4 * (restored.Work + overhead)
	return p.pointAt(from, restored.Values)
}

// ontoEqualities gives up what points have gained from a tolerance that nobody asked for.
func (p *polisher) ontoEqualities(points []point) []point {
	if !p.HasExactEqualities() {
		return points
	}
	points = slices.Clone(points)
	for i, from := range points {
		if to := p.restore(from); to.Feasible() {
			points[i] = to
		}
	}
	return undominated(points)
}

// nearest returns up to n other members, the nearest first.
func (p *polisher) nearest(to *member, n int) []*member {
	type neighbour struct {
		*member
		distance float64
	}
	var near []neighbour
	for _, m := range p.members {
		distance := 0.0
		for k, room := range m.room {
			distance += (room - to.room[k]) * (room - to.room[k])
		}
		if m != to && (len(near) < n || distance < near[n-1].distance) {
			at, _ := slices.BinarySearchFunc(near, distance, func(other neighbour, d float64) int { return cmp.Compare(other.distance, d) })
			near = slices.Insert(near, at, neighbour{m, distance})
			near = near[:min(n, len(near))]
		}
	}
	p.left -= float64(len(p.members) * len(to.room))
	members := make([]*member, len(near))
	for i, each := range near {
		members[i] = each.member
	}
	return members
}

// fillGaps breeds newcomers between the members, and lets the most promising climb and then take the place of a member that covers less.
func (p *polisher) fillGaps() {
	var bred []*member
	for i := 0; i < newcomers*p.size && p.left > 0; i++ {
		parent := p.members[i%len(p.members)]
		child, ok := p.vary(parent, p.nearest(parent, 4*len(parent.room)))
		if ok && !p.dominates(child) {
			bred, p.shares[child] = append(bred, child), p.shareOf(child)
		}
	}
	slices.SortStableFunc(bred, func(a, b *member) int { return cmp.Compare(p.shares[b], p.shares[a]) })
	for i, child := range bred {
		if p.left > 0 && (i <= p.size/4 || len(p.members) < p.size) {
			p.offer(p.climb(child, p.gapAround(child)))
		}
	}
}

func (p *polisher) dominates(newcomer *member) bool {
	return slices.ContainsFunc(p.members, func(m *member) bool { return noWorse(m.Costs, newcomer.Costs) })
}

// offer admits a newcomer. If there are then too many, it drops the one that covers least, of those that are likely to.
func (p *polisher) offer(newcomer *member) {
	const tried = 2
	if p.dominates(newcomer) {
		return
	}
	gain := p.shareOf(newcomer)
	p.admit(newcomer, gain)
	p.gained += gain
	if len(p.members) <= p.size {
		return
	}
	ends := soleEnds(p.members, len(newcomer.room))
	isEnd := func(m *member) bool { return slices.Contains(ends, m) }
	byShare := func(a, b *member) int { return cmp.Compare(p.shares[a], p.shares[b]) }
	likely := slices.DeleteFunc(slices.Clone(p.members), isEnd)
	slices.SortStableFunc(likely, byShare)
	likely = slices.DeleteFunc(slices.Concat(likely[:min(tried, len(likely))], p.nearest(newcomer, tried)), isEnd)
	before := map[*member]float64{}
	for _, m := range likely {
		if _, seen := before[m]; !seen && m != newcomer {
			before[m] = p.shares[m]
			p.shares[m] = p.shareOf(m)
		}
	}
	if !isEnd(newcomer) {
		likely = slices.Insert(likely, 0, newcomer)
	}
	least := slices.MinFunc(likely, byShare)
	p.remove(least)
	p.gained -= p.shares[least]
	if least == newcomer {
		for m, share := range before {
			p.shares[m] = max(share, p.shares[m])
		}
	}
}
