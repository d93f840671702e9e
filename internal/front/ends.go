package front

import "math"

const (
	// excessPrice is what a point's claim to be an end loses for each unit by which it is beyond the reference.
	excessPrice = 1e-9
	// sameEnd is the difference within which two points are both an end.
	sameEnd = 1e-14
)

// member is a point with its place in a frame.
type member struct {
	point
	room   []float64
	excess float64 // the sum of its rooms that are below 0
}

func (f frame) member(p point) *member {
	m := &member{point: p, room: f.room(p.Costs)}
	for _, room := range m.room {
		m.excess -= min(room, 0)
	}
	return m
}

// claim is greatest for the end of the front that is best in the kth objective.
func (m *member) claim(k int) float64 { return m.room[k] - excessPrice*m.excess }

// soleEnds lists the members without which the front would lose an end. Some members may be nil.
func soleEnds(members []*member, objectives int) (ends []*member) {
	for k := range objectives {
		var end *member
		first, second := math.Inf(-1), math.Inf(-1)
		for _, m := range members {
			if m == nil {
				continue
			}
			if claim := m.claim(k); claim > first {
				end, first, second = m, claim, first
			} else if claim > second {
				second = claim
			}
		}
		if first-second > sameEnd {
			ends = append(ends, end)
		}
	}
	return ends
}

// bestClaim is that of the kth end of some members, of which some may be nil.
func bestClaim(members []*member, k int) float64 {
	best := math.Inf(-1)
	for _, m := range members {
		if m != nil {
			best = max(best, m.claim(k))
		}
	}
	return best
}
