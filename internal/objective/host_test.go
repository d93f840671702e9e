package objective

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

var errMesh = errors.New("the mesh collapsed")

func runOf(o spec.Objective) *spec.Run {
	return &spec.Run{Variables: []spec.Variable{{Name: "x", Min: -100, Max: 100}}, Minimize: o}
}

func hostOf(ctx context.Context, evaluate func(context.Context, spec.Values) (spec.Evaluation, error)) *Host {
	return testkit.Must(OnHost(ctx, testkit.Must(task.New(runOf(spec.Objective{Evaluate: evaluate}))), 1)).Host
}

// pointsFrom returns the whole numbers from first to last, as points.
func pointsFrom(first, last float64) (points [][]float64) {
	for x := first; x <= last; x++ {
		points = append(points, []float64{x})
	}
	return points
}

// failBelowZero has its least cost at 0, and its least feasible cost at 3.
func failBelowZero(_ context.Context, p spec.Values) (spec.Evaluation, error) {
	x := p.Number("x")
	if x < 0 {
		return spec.Evaluation{Cost: -1000}, errMesh
	}
	return spec.Evaluation{Cost: x, Constraints: []float64{3 - x}}, nil
}

func TestAFunctionsErrorCostsOnePoint(t *testing.T) {
	h := hostOf(t.Context(), failBelowZero)
	defer h.Close()
	scores := testkit.Must(h.Score(pointsFrom(-10, 10)))
	if count, last := h.Failures(); count != 10 || last != errMesh.Error() || scores[0].Finite() || h.Best().Genes[0] != 3 {
		t.Errorf("got %d failures, the last %q, and the best %v", count, last, h.Best())
	}
}

func TestAFunctionThatNeverAnswersIsGivenUp(t *testing.T) {
	h := hostOf(t.Context(), failBelowZero)
	defer h.Close()
	_, err := h.Score(pointsFrom(-50, -1))
	if !errors.Is(err, ErrNeverWorked) || !errors.Is(err, errMesh) || !strings.Contains(err.Error(), "the function has never answered: it has failed 24 times") {
		t.Errorf("got %v", err)
	}
}

func TestAFunctionsContextEndsWithTheRun(t *testing.T) {
	run, stop := context.WithCancel(t.Context())
	defer stop()
	h := hostOf(run, func(ctx context.Context, _ spec.Values) (spec.Evaluation, error) {
		stop()
		<-ctx.Done()
		return spec.Evaluation{}, ctx.Err()
	})
	defer h.Close()
	scores, err := h.Score(pointsFrom(1, 2))
	if count, _ := h.Failures(); !errors.Is(err, context.Canceled) || count != 0 || scores[0] != nil {
		t.Errorf("got %v, %v and %d failures", scores, err, count)
	}

	var ended <-chan struct{}
	finished := hostOf(t.Context(), func(ctx context.Context, _ spec.Values) (spec.Evaluation, error) {
		ended = ctx.Done()
		return spec.Evaluation{}, nil
	})
	testkit.Must(finished.Score(pointsFrom(1, 1)))
	finished.Close()
	select {
	case <-ended:
	default:
		t.Error("the context outlasts the run")
	}
}

// sleeper is a host with three workers, whose function sleeps for x seconds.
func sleeper(t *testing.T) *Host {
	var busy atomic.Int32
	run := runOf(spec.Objective{Workers: 3, Func: func(p spec.Values) float64 {
		defer busy.Add(-1)
		if busy.Add(1) > 3 {
			t.Error("more calls at once than workers")
		}
		<-time.After(time.Duration(p.Number("x")) * time.Second)
		return 0
	}})
	h := testkit.Must(OnHost(t.Context(), testkit.Must(task.New(run)), 1)).Host
	t.Cleanup(h.Close)
	return h
}

func secondsToScore(h *Host, xs ...float64) float64 {
	var points [][]float64
	for _, x := range xs {
		points = append(points, []float64{x})
	}
	began := time.Now()
	testkit.Must(h.Score(points))
	return time.Since(began).Seconds()
}

func TestWorkersShareSlowPoints(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := sleeper(t)
		uneven := secondsToScore(h, 4, 1, 1, 1, 1, 1, 1, 1, 1)
		secondsToScore(h, 0, 0, 0, 0)
		afterQuickOnes := secondsToScore(h, 1, 1, 1, 1, 1, 1, 1) // The first is scored alone.
		afterSlowOnes := secondsToScore(h, 1, 1, 1, 1, 1, 1)
		if uneven != 4 || afterQuickOnes != 3 || afterSlowOnes != 2 {
			t.Errorf("they took %v, %v and %v s", uneven, afterQuickOnes, afterSlowOnes)
		}
	})
}

func TestOneEnginesPointsAreDoneWhileAnothersKeepTheWorkersBusy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := sleeper(t)
		var engines sync.WaitGroup
		var first float64
		engines.Go(func() { first = secondsToScore(h, 1, 1, 1, 1) })
		synctest.Wait()
		second := secondsToScore(h, 1, 1, 1, 1, 1)
		engines.Wait()
		if first != 2 || second != 3 {
			t.Errorf("they took %v and %v s", first, second)
		}
	})
}

func TestAFunctionMayKeepAndChangeItsPoint(t *testing.T) {
	var kept []spec.Values
	run := runOf(spec.Objective{Func: func(p spec.Values) float64 {
		kept = append(kept, p)
		p[0].Numbers[0] += 50
		return p.Number("x")
	}})
	run.SubjectTo = []string{"x >= 2"}
	h := testkit.Must(OnHost(t.Context(), testkit.Must(task.New(run)), 1)).Host
	defer h.Close()
	points := pointsFrom(1, 3)
	testkit.Must(h.Score(points))
	points[1][0] = 9 // An engine uses its lists again.
	if best := h.Best(); best.Genes[0] != 2 || kept[0].Number("x") != 51 || kept[1].Number("x") != 52 {
		t.Errorf("the best is %v, and the function kept %v", best, kept)
	}
}

func TestAFunctionIsTheOnlyObjective(t *testing.T) {
	for want, o := range map[string]spec.Objective{
		"Func or Evaluate, not both": {Evaluate: failBelowZero, Func: func(spec.Values) float64 { return 0 }},
		"beside a Go function":       {Evaluate: failBelowZero, Formula: "x"},
	} {
		if _, err := task.New(runOf(o)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
