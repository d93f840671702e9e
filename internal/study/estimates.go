package study

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// Under noisy, the best answer is mostly the luckiest. So the study has the model nominate a point, and
// only then repeats it: the mean of those repeats owes nothing to the choice. The last nomination is the
// answer, whatever it gives. Earlier ones, each at twice the calls, serve a run that is stopped short.

const (
	firstNomination = 16
	// The repeats of a nomination are a part of the calls so far, and at least two.
	earlyPart, lastPart = 25, 12
	lastPartOfAFront    = 4 // whose points share them
	mostRepeats         = 400
)

// nomination is the points that were chosen at one time: one, or those of a front.
type nomination struct {
	at      int64 // the calls until then
	points  [][]float64
	begun   int64
	answers map[string][]trials.Trial // by point
}

// lastEstimates is the number of repeats that end a run of so many calls.
func (s *Study) lastEstimates(calls int64) int64 {
	if s.task.Objectives > 0 {
		return min(calls/lastPartOfAFront, 4*int64(s.task.Run.Front.Size))
	}
	return min(max(2, calls/lastPart), calls/2, mostRepeats)
}

// dueNomination says after how many calls the present nomination is to be made, and with how many repeats. It is 0 before the first.
func (s *Study) dueNomination() (at, repeats int64) {
	budget := s.task.Run.Stop.Evaluations
	switch reason := s.reason(); {
	case reason == spec.StopTarget:
		return 0, 0
	case reason == spec.StopEvaluations:
		return budget - s.reserve(), s.reserve()
	case reason != "":
		if s.closedAt == 0 {
			s.closedAt = s.calls
		}
		return s.closedAt, s.lastEstimates(s.closedAt)
	case s.calls < firstNomination:
		return 0, 0
	}
	at = int64(core.PowerOfTwoBelow(int(s.calls)))
	if budget > 0 && 3*at > 2*budget { // The last is near.
		return 0, 0
	}
	if s.task.Objectives > 0 {
		return at, s.lastEstimates(at) / 2
	}
	return at, min(max(2, at/earlyPart), mostRepeats)
}

func (s *Study) owesEstimates() bool {
	at, repeats := s.dueNomination()
	if s.nomination == nil || s.nomination.at < at {
		return repeats > 0 && s.archive.Finds().Best != nil
	}
	return s.nomination.at == at && s.nomination.begun < repeats
}

func (s *Study) nextEstimate() (t trials.Trial, owed bool) {
	if !s.owesEstimates() {
		return t, false
	}
	if at, repeats := s.dueNomination(); s.nomination == nil || s.nomination.at < at {
		var points [][]float64
		s.think(func() { points = s.proposer.Recommend(int(max(1, repeats/2))) })
		if len(points) == 0 { // The model has nothing better than the last.
			points = [][]float64{s.task.Problem.Decode(s.archive.Finds().Best.Genes)}
		}
		s.nomination = &nomination{at: at, points: points, answers: map[string][]trials.Trial{}}
	}
	n := s.nomination
	return trials.Trial{Values: n.points[n.begun%int64(len(n.points))], Purpose: trials.Estimate, Nomination: n.at}, true
}

// beginEstimate also builds a nomination up again from past trials.
func (s *Study) beginEstimate(t trials.Trial) {
	if s.nomination == nil || s.nomination.at != t.Nomination {
		s.nomination = &nomination{at: t.Nomination, answers: map[string][]trials.Trial{}}
	}
	n := s.nomination
	n.begun++
	if !slices.ContainsFunc(n.points, func(values []float64) bool { return slices.Equal(values, t.Values) }) {
		n.points = append(n.points, t.Values)
	}
}

// endEstimate takes in any trial of a noisy run. Until a nomination has answers, the
// run's answer is its first feasible trial, or else its first: those were not chosen for their costs either.
func (s *Study) endEstimate(t trials.Trial) {
	n := s.nomination
	isOfLatest := t.Purpose == trials.Estimate && t.Nomination == n.at
	switch best := s.archive.Finds().Fitness(); {
	case isOfLatest && !t.State.Informs():
		n.begun--
	case !t.Finite():
	case isOfLatest:
		key := keyOf(t.Values)
		n.answers[key] = append(n.answers[key], t)
		if s.shown == nil || s.shown == n || len(n.answers[key]) > 1 {
			s.shown = n
			s.show(n.points, n.answers)
		}
	case s.shown == nil && (!best.Finite() || t.Feasible() && !best.Feasible()):
		s.show([][]float64{t.Values}, map[string][]trials.Trial{keyOf(t.Values): {t}})
	}
}

// isAnswered reports whether the archive's best is fit to be held against a target.
func (s *Study) isAnswered() bool {
	return !s.task.Run.Noisy || s.shown != nil && s.estimate.Repeats > 1 && !s.awaitsEstimates()
}

func (s *Study) awaitsEstimates() bool {
	return s.shown == s.nomination && int64(len(s.shown.answers[keyOf(s.shown.points[0])])) < s.shown.begun
}

// show fills the archive afresh with the means of some points' answers.
func (s *Study) show(points [][]float64, answers map[string][]trials.Trial) {
	s.archive = s.task.NewArchive()
	for _, values := range points {
		repeats := answers[keyOf(values)]
		if len(repeats) == 0 {
			continue
		}
		mean, estimate := s.meanOf(repeats)
		i := s.individual(mean)
		s.archive.Merge(s.findsOf(i))
		if slices.Equal(s.archive.Finds().Best.Genes, i.Genes) {
			s.best, s.estimate = mean.Number, estimate
		}
	}
}

// meanOf returns one trial that stands for the answers at one point. Its constraints are judged at the mean reply.
func (s *Study) meanOf(repeats []trials.Trial) (trials.Trial, *spec.Estimate) {
	mean, share := repeats[0], 1/float64(len(repeats))
	average := func(part func(trials.Trial) []float64) []float64 {
		sum := slices.Clone(part(repeats[0]))
		for _, t := range repeats[1:] {
			if numbers := part(t); len(numbers) == len(sum) {
				floats.Add(sum, numbers)
			}
		}
		floats.Scale(share, sum)
		return sum
	}
	var costs []float64
	for _, t := range repeats {
		costs = append(costs, t.Cost)
	}
	mean.Reply.Constraints = average(func(t trials.Trial) []float64 { return t.Reply.Constraints })
	mean.Reply.Outputs = average(func(t trials.Trial) []float64 { return t.Reply.Outputs })
	if atMean := s.task.Problem.Assess(mean.Values, mean.Reply); atMean.Finite() {
		mean.Violation = atMean.Violation
	}
	mean.Costs = average(func(t trials.Trial) []float64 { return t.Costs })
	mean.Cost = mean.Costs[0]
	estimate := &spec.Estimate{Repeats: int64(len(repeats))}
	if len(repeats) > 1 {
		estimate.StandardError = core.IfFinite(stat.StdDev(costs, nil) * math.Sqrt(share))
	}
	return mean, estimate
}
