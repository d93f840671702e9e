package objective

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Host scores points with a program or a Go function. The engines of an island
// share it, and with it the workers.
type Host struct {
	Workers int

	task     *task.Task
	evaluate func(context.Context, spec.Values) (spec.Evaluation, error)
	pool     *simulator.Pool // nil for a function
	crew     *Crew           // nil unless it has joined a study
	closing  sync.Once
	subject  string // what messages call the objective
	ctx      context.Context
	giveUp   context.CancelCauseFunc
	slots    chan struct{} // holds a token for each worker that is busy
	// Each call's point is garbage afterwards. In a program with a small heap that would mean a
	// collection every few thousand calls. ballast counts as heap, but is never touched, and so takes no memory itself.
	ballast []byte

	brief   atomic.Bool // the last batch was brief, so one worker begins the next alone
	working atomic.Bool // the last point to be scored got an answer

	mu          sync.Mutex
	best        *core.Individual
	worked      bool
	firstFailed time.Time
	streak      int
	failures    int64
	failure     string
	distrusted  error
}

// OnHost returns the evaluator of a problem that runs on the host. It stops
// scoring when ctx ends. Its Host must be closed.
func OnHost(ctx context.Context, t *task.Task, cores int) (Evaluator, error) {
	h := &Host{Workers: cmp.Or(t.Run.Simulator().Workers, cores), task: t, subject: "the function"}
	h.evaluate = functionOf(t.Run.Simulator())
	if t.Program != nil {
		config := *t.Program
		config.Workers = h.Workers
		var err error
		if h.pool, err = simulator.Open(config); err != nil {
			return Evaluator{}, err
		}
		h.evaluate, h.subject = h.pool.Evaluate, "the program"
	}
	if h.Quick() {
		h.ballast = make([]byte, 16<<20)
	}
	h.slots = make(chan struct{}, h.Workers)
	h.ctx, h.giveUp = context.WithCancelCause(ctx)
	return Evaluator{Host: h, Work: t.Work, Constrained: true}, nil
}

// functionOf returns the objective's Go function in its long form.
func functionOf(o spec.Objective) func(context.Context, spec.Values) (spec.Evaluation, error) {
	if o.Func == nil {
		return o.Evaluate
	}
	return func(_ context.Context, point spec.Values) (spec.Evaluation, error) {
		return spec.Evaluation{Cost: o.Func(point)}, nil
	}
}

// Close ends the programs, and the context that a function was given.
func (h *Host) Close() {
	h.giveUp(nil)
	h.dismissCrew()
	if h.pool != nil {
		h.closing.Do(h.pool.Close)
	}
}

func (h *Host) dismissCrew() {
	if h.crew != nil {
		h.crew.close()
	}
}

// Quick says that calls are many and cheap, so that the speed of variation matters.
func (h *Host) Quick() bool { return !h.task.Frugal }

// errCutShort says that the end of the run left a call without an answer.
var errCutShort = errors.New("the run stopped during the call")

// call asks about one point, and keeps count of the failures.
func (h *Host) call(ctx context.Context, point spec.Values) (spec.Evaluation, error) {
	reply, err := h.ask(ctx, point)
	if errors.Is(err, simulator.ErrOutOfStep) {
		h.distrust(err)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return reply, errCutShort
	case err != nil:
		h.recordFailure(err)
	default:
		h.recordAnswer()
	}
	return reply, err
}

func (h *Host) ask(ctx context.Context, point spec.Values) (_ spec.Evaluation, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			at, _ := json.Marshal(point) // At worst it is empty.
			err = fmt.Errorf("the objective panicked at %s: %v", at, cause)
			h.giveUp(err)
		}
	}()
	return h.evaluate(ctx, point)
}
