package ode

import "math"

// An error counts as a part of its state, down to a floor. Without one, a state that starts from 0, or decays for ever,
// would need endless steps. The floor is a small part of the state's own peak. Until a state has been given a
// value other than 0, its peak is guessed to be that of the largest, and the guess is checked at the end.

const (
	floorShare = 1e-6
	// mostPasses bounds how often a trajectory is followed.
	mostPasses = 4
)

type scale struct {
	peaks   []float64 // of each state's size so far
	largest float64   // of the peaks
	known   []float64 // a size that each state has been given, or has reached in an earlier pass; or 0
	sizes   []float64 // what the last errors were divided by
	passes  int

	columnPeaks []float64 // for each parameter, of its sensitivities as parts of their states' peaks
	spare       []float64
}

func newScale(n int) scale {
	return scale{peaks: make([]float64, n), known: make([]float64, n), sizes: make([]float64, n), spare: make([]float64, n)}
}

func (s *scale) begin(parameters int) {
	clear(s.peaks)
	clear(s.known)
	s.largest, s.passes, s.columnPeaks = 0, 1, zeros(s.columnPeaks, parameters)
}

// needsPass reports whether some state has not risen above its floor, and another pass is allowed.
func (s *scale) needsPass() bool {
	for i, peak := range s.peaks {
		if 0 < peak && peak < s.floor(i, s.largest) {
			return s.passes < mostPasses
		}
	}
	return false
}

// refine prepares another pass, if one is needed.
func (s *scale) refine() (isNeeded bool) {
	if !s.needsPass() {
		return false
	}
	for i, peak := range s.peaks {
		if s.known[i] == 0 || peak < s.known[i] {
			s.known[i] = peak
		}
	}
	clear(s.peaks)
	clear(s.columnPeaks)
	s.largest, s.passes = 0, s.passes+1
	return true
}

// expect takes the states at the start, or after a jump.
func (s *scale) expect(y []float64) {
	for i, x := range y {
		if s.known[i] == 0 && s.peaks[i] == 0 {
			s.known[i] = math.Abs(x)
		}
	}
	s.note(y)
}

func (s *scale) note(y []float64) {
	for i, x := range y {
		s.peaks[i] = larger(s.peaks[i], math.Abs(x))
		s.largest = larger(s.largest, s.peaks[i])
	}
}

func (s *scale) floor(i int, largest float64) float64 {
	if s.known[i] > 0 {
		return floorShare * s.known[i]
	}
	return floorShare * largest
}

// errorOf is the largest of some errors, each as a part of its state before or after a step. It is NaN if one is, or a state is infinite.
func (s *scale) errorOf(errors, before, after []float64) (worst float64) {
	largest := s.largest
	if largest == 0 {
		for _, y := range after[:len(errors)] {
			largest = larger(largest, math.Abs(y))
		}
	}
	spoilt := 0.0
	for i, e := range errors {
		s.sizes[i] = larger(math.Abs(before[i]), math.Abs(after[i])) + s.floor(i, largest) + 1e-290
		worst, spoilt = larger(worst, math.Abs(e)/s.sizes[i]), spoilt+0*(e+after[i])
	}
	return worst + spoilt
}

// unit is what a state's sensitivities are compared with another's in.
func (s *scale) unit(i int) float64 {
	switch {
	case s.peaks[i] > 0:
		return larger(s.peaks[i], s.floor(i, s.largest))
	case s.largest > 0:
		return s.largest
	default:
		return 1
	}
}

// noteSensitivities keeps the peaks of each parameter's effect.
func (s *scale) noteSensitivities(sensitivities []float64) {
	width := len(s.columnPeaks)
	for i := range s.peaks {
		reciprocal := 1 / s.unit(i)
		for j, x := range sensitivities[i*width:][:width] {
			s.columnPeaks[j] = larger(s.columnPeaks[j], math.Abs(x)*reciprocal)
		}
	}
}

// sensitivityErrorOf is the largest of their errors, each as a part of the greatest effect that its parameter has had.
func (s *scale) sensitivityErrorOf(errors, after []float64) (worst float64) {
	n, width := len(s.peaks), len(s.columnPeaks)
	for j, peak := range s.columnPeaks {
		e := 0.0
		for i := range n {
			reciprocal := 1 / larger(s.unit(i), math.Abs(after[i]))
			e, peak = larger(e, math.Abs(errors[i*width+j])*reciprocal), larger(peak, math.Abs(after[n+i*width+j])*reciprocal)
		}
		worst = larger(worst, e/(peak+1e-290))
	}
	return worst
}

// lifted returns the states with 0 for each that is negative by no more than an error could be.
func (s *scale) lifted(y []float64, tolerance float64) []float64 {
	for i, x := range y {
		s.spare[i] = x
		if x < 0 && -x <= tolerance*larger(s.peaks[i], s.floor(i, s.largest)) {
			s.spare[i] = 0
		}
	}
	return s.spare
}

// larger is max without the care for NaN and the signs of zeros, which takes as long as the rest of a step.
func larger(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}
