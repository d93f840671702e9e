package task

import (
	"cmp"
	"fmt"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Sweep is the runs of a run file with each. They are numbered from 0: by their labels, and
// then by their numbers, of which the last factor's change fastest.
type Sweep struct {
	// Sample is the first of the runs that can be made. The others are of its kind.
	Sample *Task

	whole        *Task
	parts        *dataset.Parts
	combinations int // of the numbers
}

const (
	// mostFaulty is how many runs may fail to be made before the run file is taken to be at fault.
	mostFaulty = 200
	// fullRuns is how many single runs' effort the fits share, so far as their answers are plain.
	fullRuns = 2
)

// initSweep makes the task of a run file with each. It is never searched itself. It has
// the properties of its runs, so that it gets the devices and the permissions that they need.
func (t *Task) initSweep() error {
	parts, err := dataset.Divide(t.Run, t.Data)
	if err != nil {
		return err
	}
	s := &Sweep{parts: parts, whole: t, combinations: 1}
	for _, f := range t.Run.Each {
		s.combinations *= max(1, len(f.Numbers))
	}
	if s.Len() > spec.MaxRuns {
		return t.Run.ErrorAt("each", 0, fmt.Sprintf("each gives %d runs, and the limit is %d; data.where can take a part of the table at a time", s.Len(), spec.MaxRuns))
	}
	if s.Sample, err = s.firstTask(); err != nil {
		return err
	}
	if err := checkFactors(t.Run, s.Sample); err != nil {
		return err
	}
	sample := s.Sample
	t.Sweep, t.kind, t.Problem, t.Bounds, t.Program = s, sample.kind, sample.Problem, sample.Bounds, sample.Program
	t.Properties = Properties{Genome: sample.Genome, Objectives: sample.Objectives, OnHost: sample.OnHost, UserCode: sample.UserCode}
	t.Run.Discover = sample.Run.Discover // It has the defaults that follow from the kind.
	t.Digest = core.Checksum(fmt.Appendf(nil, "%s each %q", digest(t.Run, t.Data.WithoutLines()), fmt.Sprint(t.Run.Each)))[:32]
	return nil
}

// firstTask passes over runs that cannot be made, unless there seems to be no other.
func (s *Sweep) firstTask() (*Task, error) {
	var ofRows, ofRun error
	for i, faulty := 0, 0; i < s.Len() && faulty < mostFaulty; i++ {
		t, hasRows, err := s.task(i)
		switch {
		case err == nil:
			return t, nil
		case hasRows:
			ofRun, faulty = cmp.Or(ofRun, err), faulty+1
		default:
			ofRows = cmp.Or(ofRows, err)
		}
	}
	return nil, cmp.Or(ofRun, ofRows)
}

// Len is the number of runs.
func (s *Sweep) Len() int { return s.parts.Len() * s.combinations }

// Each is the labels and numbers of the ith run.
func (s *Sweep) Each(i int) spec.Values {
	var each spec.Values
	stride := s.combinations
	for _, f := range s.whole.Run.Each {
		if f.IsColumn() {
			each = append(each, f.Label(s.parts.Label(i/s.combinations, f.Name)))
			continue
		}
		stride /= len(f.Numbers)
		each = append(each, f.Number(f.Numbers[i/stride%len(f.Numbers)]))
	}
	return each
}

// Run is the run file of the ith run, but for its rows.
func (s *Sweep) Run(i int) *spec.Run { return s.whole.Run.One(s.Each(i)) }

// Task makes the ith run. An error is a *spec.Error. Any goroutine may call it.
func (s *Sweep) Task(i int) (*Task, error) {
	t, _, err := s.task(i)
	return t, err
}

func (s *Sweep) task(i int) (t *Task, hasRows bool, err error) {
	t, err = newTask(s.Run(i), min(1, fullRuns/float64(s.Len())), func(run *spec.Run, f symbols.Formulas) (dataset.Data, error) {
		data, err := s.parts.Read(i/s.combinations, run, f)
		hasRows = err == nil
		return data, err
	})
	if err == nil && t.Program != nil && s.whole.Program != nil {
		t.Program.Folder = s.whole.Program.Folder // An island may have changed it.
	}
	return t, hasRows, err
}

// SearchesOnHost reports whether a run is likely to end with no device, so that each core can make one of its own.
func (s *Sweep) SearchesOnHost() bool { return s.Sample.Multistart != nil && s.Sample.ConvergesOnHost }
