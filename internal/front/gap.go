package front

import "slices"

// mostExact is the most objectives for which a share of the hypervolume is computed exactly.
const mostExact = 7

// gap is a part of the frame that the members leave uncovered.
type gap interface {
	// share is how much of it the box of some room covers. Unless slopes is nil, it fills in the derivative by each part of the room.
	share(room, slopes []float64) float64
	// work is in additions.
	work() (toMake, toUse float64)
}

// selection is the members that are being polished.
type selection struct {
	members []*member
	cover   *cover // of the same members, or nil if gaps are exact
}

func (s *selection) add(m *member) {
	s.members = append(s.members, m)
	if s.cover != nil {
		s.cover.add(m)
	}
}

func (s *selection) remove(m *member) {
	s.members = slices.DeleteFunc(s.members, func(other *member) bool { return other == m })
	if s.cover != nil {
		s.cover.remove(slices.Index(s.cover.slots, m))
	}
}

func (s *selection) points() (points []point) {
	for _, m := range s.members {
		points = append(points, m.point)
	}
	return undominated(points)
}

// gapBelow is what the members other than one, which may be nil, leave of the box from 0 to top.
func (s *selection) gapBelow(top []float64, without *member) gap {
	if s.cover != nil {
		return s.cover.uncoveredRays(top, without)
	}
	return uncoveredBoxes(s.members, without, top)
}

// openRays are those that the members of a cover leave partly uncovered, within some box.
type openRays struct {
	*rays
	open    []int
	covered []float64 // for each of those, the length that members cover
}

func (c *cover) uncoveredRays(top []float64, without *member) *openRays {
	o := &openRays{rays: c.rays}
	for ray, length := range c.hits(top) {
		covered := c.first[ray]
		if covered.length > 0 && c.slots[covered.slot] == without {
			covered = c.second[ray]
		}
		if length > covered.length {
			o.open, o.covered = append(o.open, ray), append(o.covered, covered.length)
		}
	}
	return o
}

func (o *openRays) work() (toMake, toUse float64) {
	return float64(o.count * o.objectives / 2), float64(len(o.open) * o.objectives)
}

func (o *openRays) share(room, slopes []float64) (volume float64) {
	m, unit := float64(o.objectives), 1/float64(o.count)
	clear(slopes)
	for i, ray := range o.open {
		stretch := o.stretch(ray)
		length := lengthOver(o.covered[i], room, stretch)
		if length == 0 {
			continue
		}
		power := o.power(length)
		volume += unit * (power - o.power(o.covered[i]))
		for k := range slopes {
			if room[k]*stretch[k] == length {
				slopes[k] += unit * m * power / room[k]
			}
		}
	}
	return volume
}
