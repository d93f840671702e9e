package island

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/task"
)

// These fit each kind of objective to the contracts of package engine.

// inKernel is an objective that the device scores.
func inKernel(t *task.Task, evaluator objective.Evaluator, scorer func() objective.Scorer) engine.Objective {
	if !evaluator.Padded() || t.Run.Simulates() { // The reader of a simulator's outputs checks its reads.
		return engine.InKernel{}
	}
	score := scorer()
	return &userCode{task: t, checkReads: func(point core.Individual) error { return evaluator.CheckReads(t, point, score) }}
}

// userCode is an objective in OpenCL C, which may read outside its arrays.
type userCode struct {
	engine.InKernel
	task       *task.Task
	checkReads func(core.Individual) error
	checked    *core.Individual // the last best that was checked
}

// Audit checks each new best. While no cost is finite, perhaps because of a stray
// read, it checks the middle of the bounds.
func (u *userCode) Audit(best *core.Individual) error {
	if best == nil {
		bounds, middle := u.task.Bounds, core.Individual{Fitness: core.Worst()}
		for j, lower := range bounds.Lower {
			middle.Genes = append(middle.Genes, lower/2+bounds.Upper[j]/2)
		}
		bounds.Shuffle(middle.Genes, rand.New(rand.NewPCG(0, 0)))
		return u.checkReads(middle)
	}
	if best == u.checked {
		return nil
	}
	u.checked = best
	return u.checkReads(*best)
}

// userSimulator is OpenCL C with named outputs.
type userSimulator struct {
	userCode
	reader *objective.OutputReader
}

func (u *userSimulator) AddOutputs(points []core.Individual) error {
	return u.reader.AddOutputs(points)
}

func (u *userSimulator) Close() { u.reader.Close() }

// hostObjective is a program or a Go function.
type hostObjective struct{ *objective.Host }

func (o hostObjective) Audit(*core.Individual) error { return o.Distrusted() }

func (o hostObjective) Finish(ctx context.Context) { o.CheckReplies(ctx) }

func (o hostObjective) Workers() int { return o.Host.Workers }

// hostScored is an engine whose points the host scores.
type hostScored struct {
	engine.Member
	host *objective.Host
	ctx  context.Context // the host stops scoring when it ends
}

func (e hostScored) Advance(generation, allowance int64) error {
	err := e.Member.Advance(generation, allowance)
	if err != nil && e.ctx.Err() != nil || errors.Is(err, objective.ErrStudyClosed) {
		return engine.ErrInterrupted
	}
	return err
}

// Misranks passes the question on to an engine that sorts.
func (e hostScored) Misranks() bool { return misranks(e.Member) }

// TakeCandidates gives the host's best, whose genes are exactly those that were scored.
func (e hostScored) TakeCandidates(int) ([]core.Individual, error) {
	if best := e.host.Best(); best != nil {
		return []core.Individual{*best}, nil
	}
	return nil, nil
}
