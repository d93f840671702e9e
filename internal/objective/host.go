package objective

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// An objective is given up once it has failed so many times in a row: from the
// start (or for as long as three timeouts), or after it has worked.
const maxFailuresAtFirst, maxFailuresLater = 24, 200

// ErrNeverWorked says that an objective was given up before it had answered once.
var ErrNeverWorked = errors.New("has never answered")

// Host scores points with a program or a Go function. The engines of an island
// share it, and with it the workers.
type Host struct {
	Workers int

	task     *task.Task
	evaluate func(context.Context, spec.Values) (spec.Evaluation, error)
	pool     *simulator.Pool // nil for a function
	crew     *Crew           // nil unless it has joined a study
	closing  sync.Once
	subject  string // of messages
	ctx      context.Context
	giveUp   context.CancelCauseFunc
	slots    chan struct{} // holds a token for each worker that is busy
	// Each call's point is garbage afterwards. In a program with a small heap that would mean a
	// collection every few thousand calls. ballast counts as heap, but is never touched, and so takes no memory itself.
	ballast []byte

	brief   atomic.Bool // the last batch was, so one worker begins the next alone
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
func OnHost(ctx context.Context, p *task.Task, cores int) (Evaluator, error) {
	h := &Host{Workers: cmp.Or(p.Run.Simulator().Workers, cores), task: p, subject: "the function"}
	h.evaluate = functionOf(p.Run.Simulator())
	if p.Program != nil {
		config := *p.Program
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
	return Evaluator{Host: h, Work: p.Work, Constrained: true}, nil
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
		h.crew.Dismiss()
	}
}

// Quick says that calls are many and cheap, so that the speed of variation matters.
func (h *Host) Quick() bool { return !h.task.Frugal }

// worthSharing is how long a batch must take to repay waking more workers.
const worthSharing = 200 * time.Microsecond

// Score returns the fitness of each point. With an error, those that it did not
// reach are nil. It keeps none of the points.
//
// A worker stays with these points until none is left, and only then turns to those of
// another engine. So one engine's are done early, and it varies while the other's are scored.
func (h *Host) Score(points [][]float64) ([]*core.Fitness, error) {
	if len(points) == 0 {
		return nil, context.Cause(h.ctx)
	}
	if h.crew != nil {
		scores, err := h.crew.score(points)
		h.keepBest(points, scores, nil) // The study keeps the outputs.
		return scores, err
	}
	b := &batch{points: points, fitness: make([]core.Fitness, len(points)), scores: make([]*core.Fitness, len(points)), allTaken: make(chan struct{})}
	if h.task.Problem.Outputs != nil {
		b.outputs = make([][]float64, len(points))
	}
	began := time.Now()
	if h.brief.Load() {
		h.workOn(b, func() bool { return time.Since(began) < worthSharing })
	}
	var workers sync.WaitGroup
	sharing := max(1, min(h.Workers, len(points)-int(b.taken.Load())))
	always := func() bool { return true }
	for range sharing - 1 {
		workers.Go(func() { h.workOn(b, always) })
	}
	h.workOn(b, always)
	workers.Wait()
	h.brief.Store(time.Duration(sharing)*time.Since(began) < 2*worthSharing)
	h.keepBest(points, b.scores, b.outputs)
	return b.scores, context.Cause(h.ctx)
}

// batch is the points of one call of Score. Workers take them one at a time,
// which costs some nanoseconds, and leaves none idle however uneven their times are.
type batch struct {
	points   [][]float64
	fitness  []core.Fitness
	scores   []*core.Fitness // into fitness, for the points that have been scored
	outputs  [][]float64     // nil unless the run simulates
	taken    atomic.Int64
	allTaken chan struct{}
}

// take returns the index of a point that no worker has had, if there is one.
func (b *batch) take() (i int, ok bool) {
	taken := int(b.taken.Add(1))
	if taken == len(b.points) {
		close(b.allTaken)
	}
	return taken - 1, taken <= len(b.points)
}

// workOn waits for a worker to be free, and has it score points while there are any, and goesOn says so.
func (h *Host) workOn(b *batch, goesOn func() bool) {
	select {
	case <-b.allTaken:
		return
	case h.slots <- struct{}{}:
	}
	defer func() { <-h.slots }()
	for h.ctx.Err() == nil && goesOn() {
		i, ok := b.take()
		if !ok {
			return
		}
		var outputs []float64
		b.fitness[i], outputs, ok = h.score(b.points[i])
		if ok {
			b.scores[i] = &b.fitness[i]
		}
		if b.outputs != nil {
			b.outputs[i] = outputs
		}
	}
}

// score is not ok if the end of the run cut the point short.
func (h *Host) score(genes []float64) (_ core.Fitness, outputs []float64, ok bool) {
	h.task.Bounds.Clamp(genes)
	reply, err := h.call(h.ctx, h.task.Problem.ValuesOf(genes))
	if err != nil {
		return core.Worst(), nil, !errors.Is(err, errCutShort)
	}
	var values []float64 // Only formulas need them, and the function may have changed its own.
	if h.task.Problem.IsConstrained() || h.task.Problem.Outputs != nil {
		values = h.task.Problem.Decode(genes)
	}
	if f := h.task.Problem.Judge(values, reply); f.Finite() {
		return f, reply.Outputs, true
	}
	return core.Worst(), nil, true
}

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

// CheckReplies ends the running programs, and distrusts them if one turns out to
// have printed a line too many. Call it after the last point, before Distrusted.
func (h *Host) CheckReplies(ctx context.Context) {
	h.dismissCrew()
	if h.pool == nil {
		return
	}
	if err := h.pool.CheckReplies(ctx); err != nil {
		h.distrust(err)
	}
}

// distrust gives the program up, with all that it has answered.
func (h *Host) distrust(cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.distrusted == nil {
		h.distrusted = &spec.Error{Message: cause.Error()}
	}
	h.giveUp(h.distrusted)
}

// Distrusted says why no answer of the program can be used; or it is nil.
func (h *Host) Distrusted() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.distrusted
}

// keepBest takes the outputs of each point, or nil.
func (h *Host) keepBest(points [][]float64, scores []*core.Fitness, outputs [][]float64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, score := range scores {
		if score == nil || !score.Finite() {
			continue
		}
		if scored := (core.Individual{Genes: points[i], Fitness: *score}); h.best == nil || scored.Precedes(h.best) {
			h.best = &core.Individual{Genes: slices.Clone(scored.Genes), Fitness: *score}
			if outputs != nil {
				h.best.Outputs = outputs[i]
			}
		}
	}
}

// recordAnswer ends a streak of failures. Workers do not wait for each other unless there is one.
func (h *Host) recordAnswer() {
	if h.working.Load() {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.worked, h.streak = true, 0
	h.working.Store(true)
}

// recordFailure counts a point with no answer, and gives up after too many in a row.
func (h *Host) recordFailure(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.working.Store(false)
	if h.failures == 0 {
		h.firstFailed = time.Now()
	}
	h.failures, h.failure, h.streak = h.failures+1, err.Error(), h.streak+1
	timeout := h.task.Run.Simulator().Timeout // A function has none.
	hasTimedOutThrice := timeout > 0 && h.streak >= 3 && time.Since(h.firstFailed) >= 2*timeout
	switch {
	case !h.worked && (h.streak >= maxFailuresAtFirst || hasTimedOutThrice):
		h.giveUp(fmt.Errorf("%s %w: it has failed %d times in a row; the last time: %w", h.subject, ErrNeverWorked, h.streak, err))
	case h.streak >= maxFailuresLater:
		h.giveUp(fmt.Errorf("%s has failed %d times in a row; the last time: %w", h.subject, h.streak, err))
	}
}

// Best is the best individual that it has scored, exactly as it was; or nil.
func (h *Host) Best() *core.Individual {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.best
}

// Failures counts the points that got no answer, and says why the last did not.
func (h *Host) Failures() (count int64, last string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.failures, h.failure
}
