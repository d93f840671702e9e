package front

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// survey finds how far the front reaches, and holds the points and the new ends in that frame.
func (p *polisher) survey(points []point) {
	all := undominated(slices.Concat(p.landmarks, points))
	p.frame = p.extentOf(all).frame()
	var found []point
	for k := range p.Objectives {
		found = append(found, p.findEnd(all, k)...)
	}
	for k := range p.Objectives {
		found = append(found, p.findCorner(all, k))
	}
	p.landmarks = undominated(slices.Concat(p.landmarks, found))
	all = p.settleNadir(undominated(slices.Concat(found, all)))

	p.hold(points)
	for _, m := range p.members {
		if p.left > 0 {
			p.shares[m] = p.shareOf(m)
		}
	}
	for _, landmark := range p.landmarks {
		if _, isUndominated := slices.BinarySearchFunc(all, landmark, byCosts); isUndominated {
			p.offer(p.frame.member(landmark))
		}
	}
}

// weights are 1 for the kth objective, and the same for all others.
func (p *polisher) weights(k int, others float64) []float64 {
	weights := slices.Repeat([]float64{others}, len(p.Objectives))
	weights[k] = 1
	return weights
}

// bestBy is the point with the most weighted room.
func (p *polisher) bestBy(weights []float64, points []point) point {
	return slices.MaxFunc(points, func(a, b point) int {
		return cmp.Compare(floats.Dot(weights, p.frame.room(a.Costs)), floats.Dot(weights, p.frame.room(b.Costs)))
	})
}

// descendBy moves a point to the most weighted room. That is on the front.
func (p *polisher) descendBy(weights []float64, from point) point {
	start := floats.Dot(weights, p.frame.room(from.Costs))
	return p.descend(from, effort{work: polishWork / float64(30*len(weights))}, func(room, slopes []float64) float64 {
		copy(slopes, weights)
		return floats.Dot(weights, room) - start
	})
}

// findEnd looks for the best point of the kth objective, both from the best so far and from one that is good in the others too.
// The others first count for a little, so that the variables that only they use are settled.
func (p *polisher) findEnd(points []point, k int) (ends []point) {
	for _, others := range []float64{excessPrice, 0.01} {
		end := p.bestBy(p.weights(k, others), points)
		for _, weight := range []float64{1e-3, 1e-6, 0} {
			end = p.descendBy(p.weights(k, weight), end)
		}
		ends = append(ends, end)
	}
	return ends
}

// findCorner looks for the point that gives up the kth objective for all the others.
func (p *polisher) findCorner(points []point, k int) point {
	weights := slices.Repeat([]float64{1}, len(p.Objectives))
	weights[k] = 0.1
	corner := p.bestBy(weights, points)
	weights[k] = 0.01
	return p.descendBy(weights, corner)
}

// settleNadir takes the points that have the nadir down to the front, until those that have it are there, and sets the frame.
// With many objectives, a point that is far from the front is seldom dominated.
func (p *polisher) settleNadir(points []point) []point {
	for range len(points) {
		e := p.extentOf(points)
		p.frame = e.frame()
		p.left -= float64(20 * len(points) * len(p.Objectives))
		var settled []point
		for _, worst := range e.worst {
			isWorst := func(other point) bool { return byCosts(other, worst) == 0 }
			if !slices.ContainsFunc(p.landmarks, isWorst) && slices.ContainsFunc(points, isWorst) {
				settled, points = append(settled, p.settle(worst)), slices.DeleteFunc(points, isWorst)
			}
		}
		p.landmarks, points = append(p.landmarks, settled...), undominated(slices.Concat(settled, points))
		if settled == nil || p.left <= 0 {
			break
		}
	}
	p.frame = p.extentOf(points).frame()
	return points
}

// settleAll moves each point to the front. Where shares are estimated, climbing is too slow and too coarse for that.
func (p *polisher) settleAll(points []point) []point {
	p.frame = p.extentOf(points).frame()
	settled := slices.Clone(points)
	for _, from := range points {
		settled = append(settled, p.settle(from))
	}
	return choose(p.rays(), p.frame, undominated(settled), p.size)
}

// settle moves a point towards the front, with a steep price on any objective that gets worse.
func (p *polisher) settle(from point) point {
	const steepness = 100
	start := p.frame.room(from.Costs)
	return p.descend(from, effort{work: p.memberWork(), negligible: 1e-5}, func(room, slopes []float64) (merit float64) {
		for k, r := range room {
			loss := max(0, start[k]-r)
			merit += r - start[k] - steepness*loss*loss
			if slopes != nil {
				slopes[k] = 1 + 2*steepness*loss
			}
		}
		return merit
	})
}
