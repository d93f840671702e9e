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
	// An early nomination gets one repeat for so many calls until then, and at least two.
	callsPerEarlyRepeat    = 25
	callsPerRepeatOfAFront = 4 // whose points share the repeats
	// leastToConfirm is the fewest repeats that can show a target to be met.
	leastToConfirm = 8
)

// nomination is the points that were chosen at one time: one, or those of a front.
type nomination struct {
	at           int64 // the calls until then
	points       [][]float64
	begun, ended int64
	answers      map[string][]trials.Trial // by point
}

// lastRepeats is the number of repeats that end a run of so many calls.
func (s *Study) lastRepeats(calls int64) int64 {
	if s.task.Objectives > 0 {
		return min(calls/callsPerRepeatOfAFront, 4*int64(s.task.Run.Front.Size))
	}
	return min(max(2, calls/trials.CallsPerEstimate), calls/2, trials.MostEstimates)
}

// dueNomination says after how many calls the present nomination is to be made, and with how many repeats. They are 0 if none is due.
func (s *Study) dueNomination() (at, repeats int64) {
	budget, doubled := s.task.Run.Stop.Evaluations, int64(core.PowerOfTwoBelow(int(s.calls)))
	switch {
	case s.closed == spec.StopTarget:
		return 0, 0
	case s.closed != "":
		return s.closedAt, s.lastRepeats(s.closedAt)
	case s.isSpent():
		return budget - s.reserve(), s.reserve()
	case s.confirmation >= doubled:
		return s.confirmation, max(leastToConfirm, s.lastRepeats(s.confirmation))
	case doubled < firstNomination || budget > 0 && 3*doubled > 2*budget: // It is too soon, or the last is near.
		return 0, 0
	case s.task.Objectives > 0:
		return doubled, s.lastRepeats(doubled) / 2
	default:
		return doubled, min(max(2, doubled/callsPerEarlyRepeat), trials.MostEstimates)
	}
}

func (s *Study) owesEstimates() bool {
	at, repeats := s.dueNomination()
	if s.nomination == nil || s.nomination.at < at {
		return repeats > 0 && s.archive.Finds().Best != nil
	}
	return s.nomination.at == at && s.nomination.begun < repeats
}

// orderEstimate hands out a repeat of the nomination that is due. The last nomination waits for all the
// search's answers, and so does any for a lone worker, whose run must repeat. The island then gets nothing.
func (e *exchange) orderEstimate() {
	if at, repeats := e.dueNomination(); e.nomination == nil || e.nomination.at < at {
		isAlone := e.Workers == 1 && !e.anyUnderWay(func(t *trials.Trial) bool { return t.Island != e.Island })
		if len(e.underWay) > 0 && (isAlone || e.reason() != "") {
			e.Room = 0
			return
		}
		var points [][]float64
		e.think(func() { points = e.proposer.Recommend(int(max(1, repeats/2))) })
		best := e.archive.Finds().Best // Answers may have been taken back during that thought.
		if best == nil {
			return
		} else if len(points) == 0 {
			points = [][]float64{e.task.Problem.Decode(best.Genes)}
		}
		e.nomination = &nomination{at: at, points: points, answers: map[string][]trials.Trial{}}
	}
	n := e.nomination
	e.order(trials.Trial{Values: n.points[n.begun%int64(len(n.points))], Purpose: trials.Estimate, Nomination: n.at})
}

// reviewEstimate holds the answer against the target. A mean of few repeats can meet that by luck, so it only
// calls for another nomination with more. Their mean must then meet the target by two standard errors.
func (s *Study) reviewEstimate() {
	n, mean := s.shown, s.archive.Finds().Fitness()
	switch {
	case n == nil || n != s.nomination || n.ended < n.begun || s.owesEstimates() || !s.task.MeetsTarget(mean):
	case n.at != s.confirmation:
		s.confirmation = s.calls
	case s.estimate.StandardError != nil:
		mean.Cost += 2 * *s.estimate.StandardError
		if s.task.MeetsTarget(mean) {
			s.close(spec.StopTarget)
		}
	}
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
	if isOfLatest && t.State.Informs() {
		n.ended++
	}
	switch best := s.archive.Finds().Fitness(); {
	case isOfLatest && !t.State.Informs():
		n.begun--
	case !t.Finite():
	case isOfLatest:
		key := trials.Key(t.Values)
		n.answers[key] = append(n.answers[key], t)
		if s.shown == nil || s.shown == n || len(n.answers[key]) > 1 {
			s.shown = n
			s.show(n.points, n.answers)
		}
	case s.shown == nil && (!best.Finite() || t.Feasible() && !best.Feasible()):
		s.show([][]float64{t.Values}, map[string][]trials.Trial{trials.Key(t.Values): {t}})
	}
}

// show fills the archive afresh with the means of some points' answers.
func (s *Study) show(points [][]float64, answers map[string][]trials.Trial) {
	s.archive = s.task.NewArchive()
	for _, values := range points {
		repeats := answers[trials.Key(values)]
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
