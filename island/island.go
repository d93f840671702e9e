// Package island evolves one population on one OpenCL device. It knows nothing of the network.
//
// Go programs need only Optimize and its options. The other names are exported
// for Skerry's own commands. They take internal types, so no other module can
// use them, and they may change in any release.
package island

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/multistart"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/profile"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Config is what an island is made from. It is for Skerry's own commands.
type Config struct {
	Task   *task.Task
	Device clgpu.Device
	Slot   int
	Link   link               // nil for an island on its own, or in lockstep
	Study  objective.Exchange // of a task that has Trials; without one, the engines have all their points scored
	Cores  int                // for work on the host; 0 for all

	// deviceOnly leaves out the search on the host, and builds all engines at once. It is for measuring a device.
	deviceOnly bool

	// Engines, unless it is nil, builds engines in place of those that suit the task.
	Engines func(context.Context, Config) (engine.Set, error)

	// lateSecondaries, unless it is nil, builds those that join the Engines later.
	lateSecondaries func(Config) ([]engine.Secondary, error)

	studied *objective.Evaluator // the evaluator whose workers have joined the Study, or nil
}

// bits is the size of a real on the device.
func (c Config) bits() int {
	if c.Task.Run.Precision == spec.Float32 || !c.Device.Float64 {
		return 32
	}
	return 64
}

func (c Config) stream() core.Stream { return core.Stream{Seed: *c.Task.Run.Seed, Slot: c.Slot} }

// Island is a population and the best that it has held. It is for Skerry's own
// commands, and serves one goroutine at a time.
type Island struct {
	task      *task.Task
	archive   answer.Archive
	portfolio *portfolio // nil until the primary has joined
	objective engine.Objective
	link      link
	mailbox   *mailbox // is the link in lockstep, and otherwise nil

	led         bool            // the engines have had the study's best points
	crew        *objective.Crew // nil unless there is a study
	interrupted func() error    // says whether the island's context has ended

	// These are nil once the primary has joined.
	onHost       *multistart.Multistart
	seeds        [][][]float64 // the points of each call of StartFrom
	primaryBuild *build[engine.Set]

	secondariesBuild *build[[]engine.Secondary] // nil unless some are still to join
	secondariesFirst bool                       // they are built before the primary

	report     core.Report // without the finds, and without the counts that the engines, the objective and the link keep
	sentAt     time.Time   // of the last emigrants
	timedRound int64       // the generations in a round, if the task is not predictable
}

// New makes an island. Unless the host can search first, it builds the primary's kernels and seeds
// the population. When ctx ends, an objective on the host stops in the middle of its generation.
func New(ctx context.Context, c Config) (*Island, error) {
	t := c.Task
	c.Device.Profile = profile.From(ctx)
	c.Device.ComputeUnits = cmp.Or(t.Run.ComputeUnits(c.Slot), c.Device.ComputeUnits)
	c.Cores = cmp.Or(c.Cores, runtime.GOMAXPROCS(0))
	if c.Engines == nil {
		c.Engines, c.lateSecondaries = newEngines, lateSecondariesOf(t)
	}
	precision := t.Run.Precision
	if c.bits() == 32 {
		precision = spec.Float32
		if widest := max(-slices.Min(t.Bounds.Lower), slices.Max(t.Bounds.Upper)); widest > core.MaxGene32 {
			return nil, fmt.Errorf("%s has no float64, and a bound of size %v is too large for float32", c.Device.Name, widest)
		}
	}
	i := &Island{task: t, archive: t.NewArchive(), objective: engine.InKernel{}, link: c.Link, onHost: newMultistart(c), timedRound: 1}
	i.report = core.Report{
		Device: c.Device.Name, Precision: string(precision), Tally: core.Tally{Coarse: c.bits() == 32 || t.Coarse}, Sizes: core.Sizes{ComputeUnits: c.Device.ComputeUnits},
	}
	if t.Run.Migration.Lockstep {
		i.mailbox = new(mailbox)
		i.link = i.mailbox
	}
	var err error
	if c.Study != nil {
		if c, err = i.joinStudy(ctx, c); err != nil {
			return nil, err
		}
	}
	i.planBuilds(ctx, c)
	switch err = i.admitStart(); {
	case err != nil || i.onHost != nil:
	case i.crew == nil || t.Trials.Opening == 0:
		err = i.joinPrimary()
	case t.HasEngines():
		i.startPrimary()
	}
	if err == nil && c.deviceOnly {
		err = i.joinSecondaries()
	}
	if err != nil {
		i.Close()
		return nil, err
	}
	c.Device.Profile.Start()
	return i, nil
}

// admitStart puts the run file's start, if it has one, among the population.
func (i *Island) admitStart() error {
	genes, known := i.task.Start()
	if genes == nil {
		return nil
	}
	i.archive.Merge(known)
	return i.StartFrom([][]float64{genes})
}

// Close frees the device, and ends any programs. It does not wait for a compiler.
func (i *Island) Close() {
	i.primaryBuild.abandon()
	i.secondariesBuild.abandon()
	if i.portfolio != nil {
		i.portfolio.close()
	}
	i.objective.Close()
}

// Report says what the island has done so far.
func (i *Island) Report() core.Report {
	r := i.report
	r.Finds = i.archive.Finds()
	if i.portfolio != nil {
		r.Progress = i.portfolio.progress()
	} else if i.onHost != nil {
		r.Progress = core.Progress{Evaluations: i.onHost.Evaluations(), Next: multistart.LeastRound}
	}
	if i.crew != nil && i.task.Run.Noisy {
		r.Finds = core.Finds{} // A lucky draw must not pass for the target.
	}
	if i.link != nil {
		sent, dropped := i.link.Counts()
		r.Sent, r.Dropped = r.Sent+sent, r.Dropped+dropped
	}
	failures, last := i.objective.Failures()
	r.Failures, r.Failure = r.Failures+failures, cmp.Or(last, r.Failure)
	return r
}
