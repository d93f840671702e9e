package study

import (
	"errors"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

const (
	plane = "variables: {x: [-5, 5], y: [-5, 5]}"
	grid  = "variables: {x: {min: 1, max: 4, type: integer}, y: {choices: [0, 2, 8]}}"
)

func bowl(values []float64) float64 { return (values[0]-2)*(values[0]-2) + values[1]*values[1] }

// rig is a study with its journal in memory.
type rig struct {
	*Study
	t       *testing.T
	journal map[int64]trials.Trial
	full    bool // the journal cannot be written
}

func taskOf(t *testing.T, variables string, overrides ...string) *task.Task {
	return testkit.Must(tasktest.Load(t, variables+"\nminimize: {command: [program]}\nseed: 1", nil, overrides...))
}

func newRig(t *testing.T, variables string, overrides ...string) *rig {
	return (&rig{t: t, journal: map[int64]trials.Trial{}}).resume(taskOf(t, variables, overrides...))
}

// resume returns a new study with all that the journal has.
func (r *rig) resume(of *task.Task) *rig {
	next := &rig{t: r.t, journal: r.journal}
	var past []trials.Trial
	for number := range int64(len(r.journal)) {
		past = append(past, trials.Load(r.journal[number+1].Stored()))
	}
	next.Study = New(Config{Task: of, Past: past, Record: func(changed []trials.Trial) error {
		if next.full {
			return errors.New("the disk is full")
		}
		for _, t := range changed {
			r.journal[t.Number] = t
		}
		return nil
	}})
	return next
}

// worker is an island that has some calls in hand.
type worker struct {
	*rig
	slot, workers int
	name          string
	inHand        []Order
}

func (r *rig) island(slot, workers int) *worker {
	return &worker{rig: r, slot: slot, workers: workers, name: string(rune('a' + slot))}
}

func (w *worker) request() Request {
	free := w.workers - len(w.inHand)
	r := Request{Island: w.slot, Holder: w.name, Workers: w.workers, Room: free, Idle: free}
	for _, order := range w.inHand {
		r.Holding = append(r.Holding, order.Number)
	}
	return r
}

// ask fills the idle workers.
func (w *worker) ask(claims ...[]float64) (response Response) {
	for asks := true; asks; asks = len(response.Orders) > 0 && len(w.inHand) < w.workers && claims == nil {
		r := w.request()
		r.Claims = claims
		response = testkit.Must(w.Exchange(r))
		w.inHand = append(w.inHand, response.Orders...)
	}
	return response
}

// finish ends the oldest call in hand, if there is one.
func (w *worker) finish(result func(values []float64) Result) {
	if len(w.inHand) == 0 {
		return
	}
	told := result(w.inHand[0].Values)
	told.Number, w.inHand = w.inHand[0].Number, w.inHand[1:]
	testkit.Check(w.t, w.Tell(Request{Holder: w.name, Results: []Result{told}}))
}

func answering(cost func([]float64) float64) func([]float64) Result {
	return func(values []float64) Result {
		return Result{State: trials.Answered, Reply: trials.StoredReply(spec.Evaluation{Cost: cost(values)}), Seconds: 1}
	}
}

// run has islands take turns until the study stops, or has had so many trials.
func (r *rig) run(most int, cost func([]float64) float64, islands ...*worker) spec.StopReason {
	for turn := 0; r.Stop() == "" && len(r.journal) < most; turn++ {
		if turn > 100*most {
			r.t.Fatalf("it is stuck after %d trials", len(r.journal))
		}
		for _, w := range islands {
			w.ask()
			w.finish(answering(cost))
		}
	}
	return r.Stop()
}

func (r *rig) with(purpose trials.Purpose) []trials.Trial {
	return slices.DeleteFunc(r.Trials(), func(t trials.Trial) bool { return t.Purpose != purpose })
}

func distinct(all []trials.Trial) int {
	points := map[string]bool{}
	for _, t := range all {
		points[trials.Key(t.Values)] = true
	}
	return len(points)
}

func everyone(int, string) bool { return true }
