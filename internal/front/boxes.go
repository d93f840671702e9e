package front

import "slices"

// boxes are a part of the frame that no member covers, cut into boxes that do not overlap. They give a
// newcomer's share of the hypervolume exactly, with its slopes. Their number grows steeply with the objectives.
type boxes struct {
	objectives int
	corners    []float64 // of each box, the lower and then the upper
	cutWork    float64
}

// uncoveredBoxes cuts up what the members other than one leave of the box from 0 to top. Any of them may be nil.
func uncoveredBoxes(members []*member, without *member, top []float64) *boxes {
	b, rooms := &boxes{objectives: len(top)}, make([][]float64, 0, len(members))
	for _, m := range members {
		if m != nil && m != without && slices.Min(m.room) > 0 {
			rooms = append(rooms, m.room)
		}
	}
	if slices.Min(top) > 0 {
		b.cut(make([]float64, len(top)), slices.Clone(top), rooms)
	}
	return b
}

// cut splits a box round the room that covers most of it, as Jaszkiewicz (2018) does. Each room
// reaches into the box. It reorders the rooms, and leaves the corners as they were.
func (b *boxes) cut(lower, upper []float64, rooms [][]float64) {
	b.cutWork += float64(20 + 2*len(rooms)*b.objectives)
	if len(rooms) == 0 {
		b.corners = append(append(b.corners, lower...), upper...)
		return
	}
	pivot, most := rooms[0], 0.0
	for _, room := range rooms {
		volume := 1.0
		for k, r := range room {
			volume *= min(r, upper[k]) - lower[k]
		}
		if volume > most {
			pivot, most = room, volume
		}
	}
	var whole [mostObjectives]float64
	copy(whole[:], upper)
	for k, edge := range pivot {
		if edge >= upper[k] {
			continue
		}
		beyond := 0
		for i, room := range rooms {
			if room[k] > edge {
				rooms[i], rooms[beyond] = rooms[beyond], room
				beyond++
			}
		}
		low := lower[k]
		lower[k] = edge
		b.cut(lower, upper, rooms[:beyond])
		lower[k], upper[k] = low, edge
	}
	copy(upper, whole[:])
}

func (b *boxes) work() (toMake, toUse float64) { return b.cutWork, float64(len(b.corners)) / 2 }

func (b *boxes) share(room, slopes []float64) (volume float64) {
	m := b.objectives
	var sides [mostObjectives]float64
	clear(slopes)
boxes:
	for at := 0; at < len(b.corners); at += 2 * m {
		lower, upper := b.corners[at:][:m], b.corners[at+m:][:m]
		part := 1.0
		for k, r := range room {
			if r <= lower[k] {
				continue boxes
			}
			sides[k] = min(r, upper[k]) - lower[k]
			part *= sides[k]
		}
		volume += part
		for k := range slopes {
			if room[k] <= upper[k] {
				slopes[k] += part / sides[k]
			}
		}
	}
	return volume
}
