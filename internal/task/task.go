// Package task decides the kind of a run, once. It reads the run file and its
// data, and everyone else asks it: for the run's properties, for an archive,
// whether the search has converged, and for the answer. It needs no device.
package task

import (
	"sync"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/discover"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Task is a resolved run bound to its data. It does not change once the search has begun.
type Task struct {
	Run    *spec.Run
	Data   dataset.Data
	Bounds core.Bounds // of the genes
	Properties

	// Digest identifies what is being solved, whatever the search: two runs with
	// one digest can share individuals.
	Digest string

	// What engines are built from: one or the other, by Genome.
	Problem   *problem.Problem
	Discovery *discover.Discovery

	// Program is how to run the run's program, with one worker; or nil if it has none.
	Program *simulator.Config

	// Sweep is nil unless the run file has each. Then only its runs are searched.
	Sweep *Sweep

	kind
	share    float64 // of a single run's effort, for a fit whose answer is plain
	ordering ordering
	evidence func([]core.Report) core.Evidence
	doubt    string                 // on rows of the data that may be why no point is finite
	columns  func() *answer.Picture // of the data, which is drawn only once
}

// kind is what every kind of run does in its own way. Finds must have a best.
type kind interface {
	// NewArchive returns an empty archive.
	NewArchive() answer.Archive
	// Describe is the answer so far. It is quick.
	Describe(core.Finds) *answer.Answer
	// Conclude is the answer of a run that has finished, and can take seconds.
	Conclude(core.Finds) *answer.Answer
}

// New resolves a run and reads its data. An error is a *spec.Error.
func New(run *spec.Run) (*Task, error) {
	return newTask(run, 1, func(run *spec.Run, f symbols.Formulas) (dataset.Data, error) {
		if run.Discovers() {
			return dataset.ReadForDiscovery(run)
		}
		return dataset.Read(run, f)
	})
}

// reader gives a resolved run its data.
type reader func(*spec.Run, symbols.Formulas) (dataset.Data, error)

// newTask builds a task, and checks its rows.
func newTask(run *spec.Run, share float64, read reader) (*Task, error) {
	t, err := build(run, share, read)
	if err != nil || t.Sweep != nil {
		return t, err
	}
	t.doubt, err = t.checkRows()
	if err != nil {
		return nil, symbols.Locate(t.Run, err)
	}
	return t, nil
}

// WithData is New for data that was read elsewhere.
func WithData(run *spec.Run, data dataset.Data) (*Task, error) {
	return build(run, 1, func(*spec.Run, symbols.Formulas) (dataset.Data, error) { return data, data.Check() })
}

func build(run *spec.Run, share float64, read reader) (*Task, error) {
	run, err := run.Resolve()
	if err != nil {
		return nil, err
	}
	formulas, err := symbols.Parse(run)
	if err != nil {
		return nil, symbols.Locate(run, err)
	}
	t := &Task{Run: run, share: share}
	if t.Data, err = read(run, formulas); err != nil {
		return nil, err
	}
	if run.HasEach() {
		if err := t.initSweep(); err != nil {
			return nil, symbols.Locate(run, err)
		}
		return t, nil
	}
	run.Data.Labels = t.Data.LabelsByColumn()
	if run.Data.Labels != nil {
		if run, err = run.Resolve(); err != nil { // The labels decide how many genes there are.
			return nil, err
		}
		t.Run = run
	}
	switch {
	case run.Discovers():
		err = t.initDiscovery()
	case run.IsFit():
		err = t.initFit(formulas)
	case run.HasFront() && run.Simulates():
		err = t.initSimulatedFront(formulas)
	case run.HasFront():
		err = t.initFront(formulas)
	case run.Objective().Formula != "" && !run.Simulates():
		err = t.initMinimum(formulas)
	default:
		err = t.initBlackBox(formulas)
	}
	if err != nil {
		return nil, symbols.Locate(run, err)
	}
	t.planTrials()
	t.columns = sync.OnceValue(func() *answer.Picture { return columnsOf(t.Data) })
	t.Digest = digest(run, t.Data)
	return t, nil
}

// isBlackBox reports whether a point's objectives need OpenCL C, a program or a Go function.
func (t *Task) isBlackBox() bool { return t.OnHost || t.UserCode }

// Evidence is how near more search is to being pointless, given the reports of all islands at work.
func (t *Task) Evidence(reports []core.Report) core.Evidence { return t.evidence(reports) }
