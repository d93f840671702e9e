package front

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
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

	landmarks []point             // points of the true front, which show how far it reaches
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
		child, feasible := p.vary(m, neighbours)
		if feasible {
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
		if core.NoWorse(m.Costs, other.Costs) {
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
	return p.frame.member(p.descend(from.point, effort{p.memberWork(), toUse, 1e-5}, func(room, slopes []float64) float64 {
		share := g.share(room, slopes)
		floats.Scale(1/start, slopes)
		return share / start
	}))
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
		child, feasible := p.vary(parent, p.nearest(parent, 4*len(parent.room)))
		if feasible && !p.dominates(child) {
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
	return slices.ContainsFunc(p.members, func(m *member) bool { return core.NoWorse(m.Costs, newcomer.Costs) })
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
