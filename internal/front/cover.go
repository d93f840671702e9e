package front

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// mostConfirmed is the most objectives for which an exchange that the rays favour is confirmed by exact volumes.
const mostConfirmed = 5

// cover is a set of undominated points, with what each alone adds to the hypervolume along some rays.
// What it does next depends only on its points and its frame, and not on how it came by them.
type cover struct {
	*rays
	frame frame

	slots []*member // some are nil
	size  int
	own   []int64 // for each slot, the volume that only its member covers
	total int64

	first, second []hit     // for each ray, the two members that reach farthest
	floors        []float64 // for each bundle, the least of its second lengths
	changed       []int     // the bundles whose floors are out of date
}

// hit is how far a ray runs within a member's box. With no member, the length is 0 and the slot means nothing.
type hit struct {
	length float64
	slot   int
}

// newCover holds some undominated points.
func newCover(r *rays, f frame, points []point) *cover {
	c := &cover{rays: r, frame: f, first: make([]hit, r.count), second: make([]hit, r.count), floors: make([]float64, r.count/bundleSize)}
	// In the order of their costs, each would take over half of the rays from the last.
	scattered := upTo(len(points))
	slices.SortFunc(scattered, func(a, b int) int { return cmp.Compare(bits.Reverse(uint(a)), bits.Reverse(uint(b))) })
	for _, i := range scattered {
		c.add(f.member(points[i]))
	}
	return c
}

// points lists the members, in the order of their costs.
func (c *cover) points() (points []point) {
	for _, m := range c.slots {
		if m != nil {
			points = append(points, m.point)
		}
	}
	slices.SortFunc(points, byCosts)
	return points
}

// hits yields the rays on which a room reaches farther than the second member, and how far.
func (c *cover) hits(room []float64) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for bundle, floor := range c.floors {
			if lengthOver(floor, room, c.greatest[bundle*c.objectives:]) == 0 {
				continue
			}
			for ray := bundle * bundleSize; ray < (bundle+1)*bundleSize; ray++ {
				length := lengthOver(c.second[ray].length, room, c.stretches[ray*c.objectives:])
				if length > 0 && !yield(ray, length) {
					return
				}
			}
		}
	}
}

// set changes the hits of a ray, and keeps the sums in step.
func (c *cover) set(ray int, first, second hit) {
	before, after := c.volume(c.first[ray].length), c.volume(first.length)
	c.own[c.first[ray].slot] -= before - c.volume(c.second[ray].length)
	c.own[first.slot] += after - c.volume(second.length)
	c.total += after - before
	c.first[ray], c.second[ray] = first, second
	if bundle := ray / bundleSize; len(c.changed) == 0 || c.changed[len(c.changed)-1] != bundle {
		c.changed = append(c.changed, bundle)
	}
}

func (c *cover) updateFloors() {
	for _, bundle := range c.changed {
		floor := math.MaxFloat64
		for _, h := range c.second[bundle*bundleSize:][:bundleSize] {
			floor = min(floor, h.length)
		}
		c.floors[bundle] = floor
	}
	c.changed = c.changed[:0]
}

func (c *cover) add(m *member) {
	slot := slices.Index(c.slots, nil)
	if slot < 0 {
		slot, c.slots, c.own = len(c.slots), append(c.slots, nil), append(c.own, 0)
	}
	c.slots[slot] = m
	c.size++
	for ray, length := range c.hits(m.room) {
		if length > c.first[ray].length {
			c.set(ray, hit{length, slot}, c.first[ray])
		} else {
			c.set(ray, c.first[ray], hit{length, slot})
		}
	}
	c.updateFloors()
}

func (c *cover) remove(slot int) {
	c.slots[slot] = nil
	c.size--
	for ray := range c.count {
		first, second := c.first[ray], c.second[ray]
		switch {
		case first.slot == slot && first.length > 0:
			first = second
		case second.slot != slot || second.length == 0:
			continue
		}
		second = hit{}
		stretch := c.stretch(ray)
		for other, m := range c.slots {
			if m == nil || other == first.slot {
				continue
			}
			if length := lengthOver(second.length, m.room, stretch); length > 0 {
				second = hit{length, other}
			}
		}
		c.set(ray, first, second)
	}
	c.updateFloors()
}

// offer takes a point in if it is undominated and there is room for it. Otherwise it takes it in
// exchange for a member, if that adds to the hypervolume or gives the front a new end.
func (c *cover) offer(p point, capacity int) (taken bool) {
	if slices.ContainsFunc(c.slots, func(m *member) bool { return m != nil && core.NoWorse(m.Costs, p.Costs) }) {
		return false
	}
	for slot, m := range c.slots {
		if m != nil && core.NoWorse(p.Costs, m.Costs) {
			c.remove(slot)
		}
	}
	newcomer := c.frame.member(p)
	if c.size >= capacity {
		gain, losses := c.sharesWith(newcomer)
		ends := soleEnds(append(slices.Clip(c.slots), newcomer), c.objectives)
		slot := c.leastLoss(losses, ends)
		if slot < 0 {
			return false
		}
		gains := gain > losses[slot] && (c.objectives > mostConfirmed || c.exactShare(newcomer, slot) > (1+1e-9)*c.exactShare(c.slots[slot], slot))
		if !gains && !slices.Contains(ends, newcomer) {
			return false
		}
		c.remove(slot)
	}
	c.add(newcomer)
	return true
}

// exactShare is the volume that a point would cover alone in the place of a slot's member.
func (c *cover) exactShare(m *member, slot int) float64 {
	return uncoveredBoxes(c.slots, c.slots[slot], m.room).share(m.room, nil)
}

// sharesWith returns the volume that a newcomer would add, and what each member would then cover alone.
func (c *cover) sharesWith(newcomer *member) (gain int64, own []int64) {
	own = slices.Clone(c.own)
	for ray, length := range c.hits(newcomer.room) {
		reached, first := c.volume(length), c.volume(c.first[ray].length)
		gain += max(0, reached-first)
		own[c.first[ray].slot] -= min(reached, first) - c.volume(c.second[ray].length)
	}
	return gain, own
}

// leastLoss is the slot of the member that is missed least, and is none of the ends. It is -1 if all are ends.
func (c *cover) leastLoss(losses []int64, ends []*member) int {
	least := -1
	for slot, m := range c.slots {
		if m == nil || least >= 0 && losses[slot] > losses[least] || slices.Contains(ends, m) {
			continue
		}
		if least < 0 || losses[slot] < losses[least] || byCosts(m.point, c.slots[least].point) > 0 {
			least = slot
		}
	}
	return least
}

// choose returns the size points that cover the front best, with its ends. It drops
// the one that is missed least until they are few enough, and then tries exchanges.
func choose(r *rays, f frame, points []point, size int) []point {
	const mostPasses = 4
	if len(points) <= size {
		return points
	}
	c := newCover(r, f, points)
	for c.size > size {
		c.remove(c.leastLoss(c.own, soleEnds(c.slots, c.objectives)))
	}
	for range mostPasses {
		before := c.total
		for _, p := range points {
			c.offer(p, size)
		}
		if c.total == before {
			break
		}
	}
	return c.points()
}
