package formula

import "slices"

// Course is the times of one trajectory.
type Course struct {
	Label    int // among the Labels of the equations, if there are any
	From, To float64
	Jumps    []float64 // the times after From at which an event happens or the rates switch, in order
}

// Courses has one for each trajectory of the scope's differential equations, at some genes.
func (s *Scope) Courses(genes []float64) (courses []Course) {
	t := s.trajectory
	r := t.newRunner()
	r.machine.genes = genes
	r.machine.run(r.once)
	for _, stop := range t.timetable {
		switch last := len(courses) - 1; stop.kind {
		case beginStop:
			courses = append(courses, r.courseFrom(stop))
		case rowStop:
			if r.end == noEnd {
				courses[last].To = stop.time
			}
		default:
			courses[last].Jumps = append(courses[last].Jumps, stop.time)
		}
	}
	for i := range courses {
		c := &courses[i]
		c.Jumps = slices.DeleteFunc(c.Jumps, func(time float64) bool { return !(c.From < time && time <= c.To) })
		slices.Sort(c.Jumps)
		c.Jumps = slices.Compact(c.Jumps)
	}
	return courses
}

// courseFrom begins a trajectory's course, with the times that depend on the genes.
func (r *runner) courseFrom(begin stop) Course {
	r.machine.r[r.label] = float64(begin.index)
	r.machine.run(r.perLabel)
	c := Course{From: begin.time, To: begin.time}
	if r.labelOf != nil {
		c.Label = r.labelOf[begin.index]
	}
	if r.end != noEnd {
		c.To = r.machine.r[r.end]
	}
	for _, m := range r.moving {
		c.Jumps = append(c.Jumps, r.machine.r[m.at])
	}
	return c
}
