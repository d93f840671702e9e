// Package island evolves one population on one OpenCL device.
//
// Go programs call Optimize. Island is the part that the island command
// drives; it knows nothing of the network.
package island

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/operators"
	"github.com/skerry-ea/skerry/spec"
)

// link is a way to other islands, such as a *migration.Link. It never waits.
type link interface {
	Send(migrants [][]float64)
	Receive() [][]float64
	Counts() (sent, dropped int64)
}

// Config is what an island is made from.
type Config struct {
	Problem *problem.Problem
	Device  clgpu.Device
	Slot    int
	Link    link // nil for an island on its own
}

// Island is a population and the best that it has held. It serves one
// goroutine at a time.
type Island struct {
	problem *problem.Problem
	team    *team
	link    link

	report core.Report  // without the counts of the engines and the link
	record core.Fitness // the best at the last gain
	sentAt time.Time
}

// New builds the kernels and seeds the population.
func New(c Config) (*Island, error) {
	p := c.Problem
	precision, bits := p.Run.Precision, 64
	if precision == spec.Float32 || !c.Device.Float64 {
		precision, bits = spec.Float32, 32
		if widest := max(-slices.Min(p.Bounds.Lower), slices.Max(p.Bounds.Upper)); widest > core.MaxGene32 {
			return nil, fmt.Errorf("%s has no float64, and a bound of size %v is too large for float32", c.Device.Name, widest)
		}
	}
	t, err := newTeam(p, operators.Config{
		Device: c.Device, Bits: bits, Run: p.Run, Bounds: p.Bounds, Levels: p.Levels(),
		Evaluator: objective.For(p, bits), Stream: core.Stream{Seed: *p.Run.Seed, Slot: c.Slot},
	})
	if err != nil {
		return nil, err
	}
	i := &Island{
		problem: p, team: t, link: c.Link, record: core.Worst(),
		report: core.Report{Device: c.Device.Name, Precision: string(precision), Tally: core.Tally{Coarse: bits == 32}},
	}
	if p.Start != nil {
		i.try(slices.Clone(p.Start))
		if err := i.StartFrom([][]float64{p.Start}); err != nil {
			i.Close()
			return nil, err
		}
	}
	return i, nil
}

// Close frees the device.
func (i *Island) Close() { i.team.close() }

// Report says what the island has done so far.
func (i *Island) Report() core.Report {
	r := i.report
	r.Progress = i.team.progress()
	if i.link != nil {
		sent, dropped := i.link.Counts()
		r.Sent, r.Dropped = r.Sent+sent, r.Dropped+dropped
	}
	return r
}

// Step evolves for one round, which takes some milliseconds: it admits the
// migrants that have come, advances, and sends migrants if that is due. It
// stays within stop.generations and a total of allowance evaluations, and
// reports whether they left it anything to do.
func (i *Island) Step(allowance int64) (advanced bool, err error) {
	progress := i.team.progress()
	end := i.endOfRound(progress.Generation)
	if end <= progress.Generation || allowance-progress.Evaluations < progress.Next {
		return false, nil
	}
	if err := i.admit(); err != nil {
		return false, err
	}
	if err := i.team.advance(end, allowance); err != nil {
		return false, err
	}
	generation := i.team.progress().Generation
	if err := i.rescore(generation); err != nil {
		return false, err
	}
	return true, i.emigrate(generation)
}

// endOfRound depends on no timing, so the host sees the population at the same
// generations in every run. Rounds start at one generation, and double.
func (i *Island) endOfRound(generation int64) int64 {
	run, end := i.problem.Run, int64(math.MaxInt64)
	round := i.team.round()
	for round > max(1, generation) {
		round /= 2
	}
	for _, period := range []int64{round, run.Migration.Generations} {
		if period > 0 {
			end = min(end, generation+period-generation%period)
		}
	}
	if run.Stop.Generations > 0 {
		end = min(end, run.Stop.Generations)
	}
	return end
}

// StartFrom puts points that are known to be good among the population.
func (i *Island) StartFrom(points [][]float64) error {
	_, err := i.team.lead.Admit(slices.DeleteFunc(points, func(genes []float64) bool { return !i.problem.Bounds.Contains(genes) }))
	return err
}

func (i *Island) admit() error {
	if i.link == nil {
		return nil
	}
	migrants := i.link.Receive()
	admitted, err := i.team.lead.Admit(migrants)
	i.report.Received += int64(admitted)
	i.report.Dropped += int64(len(migrants) - admitted)
	return err
}

func (i *Island) emigrate(generation int64) error {
	m := i.problem.Run.Migration
	if i.link == nil || time.Since(i.sentAt) < m.Every || m.Generations > 0 && generation%m.Generations != 0 {
		return nil
	}
	source := i.team.lead
	if m.Send == "best" {
		source = i.team.leading()
	}
	migrants, err := source.Emigrants()
	if err != nil {
		return err
	}
	for _, genes := range migrants {
		i.problem.Bounds.Clamp(genes)
	}
	i.link.Send(migrants)
	i.sentAt = time.Now()
	return nil
}
