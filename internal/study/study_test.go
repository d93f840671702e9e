package study

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

func TestTheBudgetGoesOnDistinctPointsAndOneCheck(t *testing.T) {
	r := newRig(t, plane, "stop.evaluations=40")
	stop := r.run(100, bowl, r.island(0, 3), r.island(1, 4))
	searched, checks, summary := r.with(trials.Search), r.with(trials.Check), r.Summary()
	if stop != spec.StopEvaluations || len(searched) != 39 || distinct(searched) != 39 || len(checks) != 1 || checks[0].Number != 40 {
		t.Errorf("it stopped on %q, with %d points and the checks %v", stop, distinct(searched), checks)
	}
	if summary.Islands[0].Calls+summary.Islands[1].Calls != 40 || summary.Finds.Best.Cost != bowl(summary.Finds.Best.Genes) || len(summary.Notes) > 0 {
		t.Errorf("%+v", summary)
	}
}

func TestASpaceThatIsUsedUpEndsTheRun(t *testing.T) {
	r := newRig(t, grid)
	if stop := r.run(100, bowl, r.island(0, 5), r.island(1, 2)); stop != spec.StopExhausted || len(r.Trials()) != 13 || distinct(r.Trials()) != 12 || r.Summary().Finds.Best.Cost != 0 {
		t.Errorf("it stopped on %q after %v", stop, r.Trials())
	}
}

func TestOneWorkerRepeats(t *testing.T) {
	first, second := newRig(t, plane, "stop.evaluations=30"), newRig(t, plane, "stop.evaluations=30")
	first.run(100, bowl, first.island(0, 1))
	second.run(100, bowl, second.island(0, 1))
	if !reflect.DeepEqual(first.Trials(), second.Trials()) {
		t.Error("the trials differ")
	}
}

func TestACrashCostsOnlyTheCallsUnderWayAndTheyCount(t *testing.T) {
	old := newRig(t, plane, "stop.evaluations=40")
	local, remote := old.island(0, 3), old.island(1, 2)
	old.run(24, bowl, local, remote)
	local.ask()
	remote.ask()
	answered := len(old.journal) - 5

	r := old.resume(old.task)
	testkit.Check(t, r.Abandon(func(slot int, _ string) bool { return slot == 0 }))
	if r.Summary().Finds.Best.Cost != old.Summary().Finds.Best.Cost || r.Summary().Islands[0].Calls+r.Summary().Islands[1].Calls != int64(answered+3) {
		t.Errorf("it resumed with %+v", r.Summary())
	}
	successor := r.island(0, 3)
	successor.name, remote.rig = "successor", r
	r.run(100, bowl, successor, remote)
	states := map[trials.State]int{}
	for _, trial := range r.Trials() {
		states[trial.State]++
	}
	if !reflect.DeepEqual(states, map[trials.State]int{trials.Answered: 37, trials.Lost: 3}) {
		t.Errorf("got %v", states)
	}
}

func TestMessagesMayBeLostRepeatedOrLate(t *testing.T) {
	r := newRig(t, plane, "stop.evaluations=40")
	w := r.island(0, 2)
	unheard := testkit.Must(r.Exchange(w.request()))
	if w.ask(); !reflect.DeepEqual(w.inHand, unheard.Orders) || len(r.journal) != 2 {
		t.Fatalf("it was sent %v, and then %v", unheard.Orders, w.inHand)
	}
	tell := func(holder string, number int64, cost float64) {
		result := answering(func([]float64) float64 { return cost })(nil)
		result.Number = number
		testkit.Check(t, r.Tell(Request{Holder: holder, Results: []Result{result}}))
	}
	tell(w.name, 1, 7)
	tell(w.name, 1, 6)
	tell("another", 2, 5)
	testkit.Check(t, r.Abandon(everyone))
	tell(w.name, 2, 4)
	if all := r.Trials(); all[0].Cost != 7 || all[1].Cost != 4 || r.Summary().Islands[0].Calls != 2 || r.Summary().Finds.Best.Cost != 4 {
		t.Errorf("got %+v", all)
	}
	if r.Tell(Request{Results: []Result{{Number: 3, State: trials.Answered}}}) == nil {
		t.Error("it took a result for a trial that does not exist")
	}
}

func TestNoCallIsHandedOutUnlessItIsRecorded(t *testing.T) {
	r := newRig(t, plane)
	r.full = true
	if _, err := r.Exchange(r.island(0, 1).request()); err == nil || r.Abandon(everyone) == nil {
		t.Error("it went on")
	}
}

func TestAWithdrawnCallIsFree(t *testing.T) {
	r := newRig(t, plane, "stop.evaluations=4")
	w := r.island(0, 3)
	w.ask()
	w.finish(func([]float64) Result { return Result{State: trials.Withdrawn} })
	if r.run(100, bowl, w); len(r.Trials()) != 4 || r.Summary().Islands[0].Calls != 4 || len(r.journal) != 5 {
		t.Errorf("got %+v", r.Trials())
	}
}

func TestEnginesPayForNoPointTwice(t *testing.T) {
	r := newRig(t, grid, "algorithm=de")
	a, b := r.island(0, 2), r.island(1, 2)
	one, two, three := []float64{1, 0}, []float64{2, 2}, []float64{3, 8}
	if got := a.ask(one, one, two, three); got.Engines != EnginesSearch || !reflect.DeepEqual(got.Rulings, []Ruling{{Call: 1}, {}, {Call: 2}}) {
		t.Fatalf("got %+v", got)
	}
	a.finish(answering(bowl))
	a.finish(func([]float64) Result { return Result{State: trials.Failed, Failure: "no licence"} })
	got := b.ask(one, two, three).Rulings
	if len(got) != 3 || got[0].Fitness.Cost != 1 || !got[1].Known || got[1].Fitness != nil || got[2].Call != 3 || r.Summary().Failure != "no licence" {
		t.Fatalf("got %+v", got)
	}

	// The failures of an island that never worked say nothing of their points.
	testkit.Check(t, r.Disown(a.name))
	if got := b.ask(two).Rulings; got[0].Call != 4 {
		t.Errorf("got %+v", got)
	}
	if _, err := r.Exchange(Request{Claims: [][]float64{{1, 3}}}); err == nil {
		t.Error("it took a claim of a point that is not allowed")
	}
}

func TestEnginesThatFindNothingNewEndTheRun(t *testing.T) {
	r := newRig(t, grid, "algorithm=de", "stop={evaluations: 100, converged: false}")
	w, same := r.island(0, 1), make([][]float64, 1000)
	for k := range same {
		same[k] = []float64{1, 0}
	}
	for r.Stop() == "" {
		w.ask(same...)
		w.finish(answering(bowl))
	}
	if r.Stop() != spec.StopStall || len(r.Trials()) != 2 {
		t.Errorf("it stopped on %q after %v", r.Stop(), r.Trials())
	}
}

func TestTheEnginesTakeOverAndIdleWorkersStillGetPoints(t *testing.T) {
	for workers, filled := range map[int]int{1: 0, 3: 3} {
		r := newRig(t, "variables: {x: [-5, 5]}", "stop.evaluations=5000")
		w, cost := r.island(0, workers), func(values []float64) float64 { return math.Abs(values[0]) }
		if got := w.ask([]float64{1}); got.Engines != EnginesWait || got.Rulings != nil {
			t.Fatalf("in the opening it got %+v", got)
		}
		r.run(int(r.task.Trials.Opening), cost, w)
		for range workers {
			w.finish(answering(cost))
		}
		request := w.request()
		request.WantsLeaders = true
		got := testkit.Must(r.Exchange(request))
		if got.Engines != EnginesSearch || min(len(got.Orders), 1) != min(filled, 1) || !reflect.DeepEqual(got.Leaders[0], r.Summary().Finds.Best.Genes) {
			t.Errorf("%d workers got %+v", workers, got)
		}
	}
}

func TestTheWinnerIsCheckedHoweverTheSearchEnds(t *testing.T) {
	for reason, setting := range map[spec.StopReason]string{spec.StopTarget: "stop.target=100", spec.StopConverged: "stop.time=1h"} {
		r, noise := newRig(t, plane, setting), rand.New(rand.NewPCG(1, 2))
		w, noisy := r.island(0, 1), func(values []float64) float64 { return bowl(values) + noise.NormFloat64() }
		r.run(5, noisy, w)
		if r.Close(spec.StopConverged); reason == spec.StopConverged && r.Stop() != "" {
			t.Error("it stopped before the check")
		}
		stop := r.run(100, noisy, w)
		if notes := strings.Join(r.Summary().Notes, ""); stop != reason || len(r.with(trials.Check)) != 1 || !strings.Contains(notes, "noisy: true") {
			t.Errorf("it stopped on %q, with the notes %q", stop, notes)
		}
	}
}

func TestANoisyEstimateIsUnbiasedAndItsErrorIsRight(t *testing.T) {
	// On a plateau the best draw of 30 is two deviations low, and all points are truly 0.
	var means, errs []float64
	for seed := range uint64(150) {
		r, noise := newRig(t, "variables: {x: {choices: [1, 2, 3]}}", "noisy=true", "stop.evaluations=36"), rand.New(rand.NewPCG(seed, 2))
		if stop := r.run(100, func([]float64) float64 { return noise.NormFloat64() }, r.island(0, 2)); stop != spec.StopEvaluations || len(r.Trials()) != 36 {
			t.Fatalf("it stopped on %q after %d", stop, len(r.Trials()))
		}
		summary := r.Summary()
		if resumed := r.resume(r.task).Summary(); !reflect.DeepEqual(resumed.Finds, summary.Finds) || summary.Estimate.Repeats != 3 {
			t.Fatalf("%+v resumes as %+v", summary, resumed)
		}
		standardError := *summary.Estimate.StandardError
		means, errs = append(means, summary.Finds.Best.Cost), append(errs, standardError*standardError)
	}
	if mean, variance := stat.MeanVariance(means, nil); math.Abs(mean) > 0.15 || math.Abs(variance-1.0/3) > 0.1 || math.Abs(stat.Mean(errs, nil)-1.0/3) > 0.08 {
		t.Errorf("the estimates are %v with the variance %v, which is given as %v", mean, variance, stat.Mean(errs, nil))
	}
}

func TestOnlyFreshRepeatsCanMeetANoisyTarget(t *testing.T) {
	for target, want := range map[string]spec.StopReason{"-0.1": spec.StopEvaluations, "3": spec.StopTarget} {
		for seed := range uint64(8) {
			r, noise := newRig(t, "variables: {x: {choices: [1, 2]}}", "noisy=true", "stop={evaluations: 120, target: "+target+"}"), rand.New(rand.NewPCG(seed, 2))
			stop := r.run(200, func([]float64) float64 { return noise.NormFloat64() }, r.island(0, 1))
			if stop != want || r.Summary().Estimate.Repeats < leastToConfirm {
				t.Errorf("for %s it stopped on %q with %v and %+v", target, stop, r.Summary().Finds.Best, r.Summary().Estimate)
			}
		}
	}
}

func TestTheLastNominationWaitsForTheSearchsAnswers(t *testing.T) {
	r := newRig(t, plane, "noisy=true", "stop.evaluations=14")
	w := r.island(0, 16)
	for w.ask(); len(w.inHand) > 0 && len(r.with(trials.Estimate)) == 0; w.ask() {
		w.finish(answering(bowl))
	}
	if len(w.inHand) != 2 || len(r.with(trials.Estimate)) != 2 || !strings.Contains(r.Summary().Notes[0], "first trial") {
		t.Errorf("it holds %v, with the notes %q", w.inHand, r.Summary().Notes)
	}
}

func failing([]float64) Result { return Result{State: trials.Failed, Failure: "no such file"} }

func TestABrokenIslandGetsFewCalls(t *testing.T) {
	r := newRig(t, plane, "stop.evaluations=40")
	good, broken := r.island(0, 2), r.island(1, 1)
	for r.Stop() == "" {
		good.ask()
		for range 30 {
			broken.ask()
			broken.finish(failing)
		}
		good.finish(answering(bowl))
	}
	if calls := r.Summary().Islands[1].Calls; calls > 9 {
		t.Errorf("it has had %d of 40", calls)
	}
}

func TestAProgramThatNeverAnsweredIsAskedAgainAfterAResume(t *testing.T) {
	old := newRig(t, grid)
	for w := old.island(0, 1); len(old.journal) < 8; w.finish(failing) {
		w.ask()
	}
	r := old.resume(old.task)
	if r.run(100, bowl, r.island(0, 1)); len(r.Trials()) != 8+12+1 || r.Summary().Finds.Best.Cost != 0 {
		t.Errorf("got %+v", r.Trials())
	}
}

func TestEarlierTrialsAreFreeAndMustHaveTheProgramsConstraints(t *testing.T) {
	for constraints, best := range map[int]float64{0: -1, 1: 3} {
		earlier := trials.Trial{Number: 1, Values: []float64{2, 0}, Purpose: trials.Search, Island: trials.Earlier, State: trials.Answered, Reply: spec.Evaluation{Cost: -1}}
		r := (&rig{t: t, journal: map[int64]trials.Trial{1: earlier}}).resume(taskOf(t, grid))
		for w := r.island(0, 1); r.Stop() == ""; {
			w.ask()
			w.finish(func([]float64) Result {
				return Result{State: trials.Answered, Reply: trials.StoredReply(spec.Evaluation{Cost: 3, Constraints: make([]float64, constraints)})}
			})
		}
		if s := r.Summary(); s.Finds.Best.Cost != best || s.Islands[0].Calls != int64(12+constraints) {
			t.Errorf("with %d constraint(s) it has %+v", constraints, s)
		}
	}
}

func TestALongListingKeepsTheBestAndTheLatest(t *testing.T) {
	const count = 3 * trials.MostListed
	var past []trials.Trial
	for k := range count {
		cost := math.Abs(float64(k - 1001))
		past = append(past, trials.Trial{Number: int64(k + 1), Values: []float64{float64(k) / count, 0}, Purpose: trials.Search, State: trials.Answered, Reply: spec.Evaluation{Cost: cost}})
	}
	listing, listed := New(Config{Task: taskOf(t, plane), Past: past}).Listing(), map[int64]bool{}
	for _, trial := range listing.Trials {
		listed[trial.Number] = true
	}
	if listing.Total != count || len(listing.Trials) > trials.MostListed || !listed[1002] || !listed[count] || !listed[1] {
		t.Errorf("%d of %d are listed", len(listing.Trials), listing.Total)
	}
}

func TestTheAnswerHasTheVeryNumbersThatWereTried(t *testing.T) {
	p := taskOf(t, "variables: {x: {min: 0.01, max: 100, scale: log}}").Problem
	for k := range 2000 {
		if values := p.RandomPoint(k); !reflect.DeepEqual(p.Decode(genesOf(p, values)), values) {
			t.Fatalf("%v becomes %v", values, p.Decode(genesOf(p, values)))
		}
	}
}
