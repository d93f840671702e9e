package island

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
)

// Step evolves for one round, which takes some milliseconds: it admits the
// migrants that have come, advances, and sends migrants if that is due. It
// stays within stop.generations and a total of allowance evaluations, and
// reports whether they left it anything to do. A round may also be a search on the
// host, or a short wait for kernels or for the study.
func (i *Island) Step(allowance int64) (advanced bool, err error) {
	if i.crew != nil {
		if ready, err := i.awaitStudy(); !ready {
			return err == nil, err
		}
	}
	if i.portfolio == nil {
		return i.stepOnHost(allowance)
	}
	progress := i.portfolio.progress()
	end := i.endOfRound(progress.Generation)
	if end <= progress.Generation || allowance-progress.Evaluations < progress.Next {
		return false, nil
	}
	if i.secondariesBuild != nil && progress.Generation >= i.secondariesDue() {
		i.report.Building = !i.secondariesBuild.ready()
		if i.report.Building {
			return true, nil
		}
		return true, i.joinSecondaries()
	}
	if err := i.admitMigrants(); err != nil {
		return false, err
	}
	began := time.Now()
	advanceErr := i.portfolio.advance(end, allowance)
	if errors.Is(advanceErr, engine.ErrInterrupted) {
		advanceErr = nil
	}
	i.adjustTimedRound(time.Since(began))

	// What was found before an error is kept too, unless the audit finds the objective at fault.
	generation := i.portfolio.progress().Generation
	collectErr := i.collect(generation)
	auditErr := i.audit()
	if err := cmp.Or(auditErr, advanceErr, collectErr); err != nil {
		return false, err
	}
	return true, i.sendMigrants(generation)
}

// endOfRound is the generation at which the next round ends. Rounds start at one
// generation, and double up to their full length. For a predictable task, and in lockstep,
// that length depends on no timing, so rounds end at the same generations in every run.
func (i *Island) endOfRound(generation int64) int64 {
	run, end := i.task.Run, int64(math.MaxInt64)
	round := i.portfolio.round()
	if i.mailbox != nil {
		round = i.untimed(round)
	} else if !i.task.Predictable {
		round = i.timedRound
	}
	for round > max(1, generation) {
		round /= 2
	}
	for _, period := range []int64{round, run.Migration.Generations} {
		if period > 0 {
			end = min(end, generation+period-generation%period)
		}
	}
	if i.secondariesBuild != nil && generation < i.secondariesDue() {
		end = min(end, i.secondariesDue())
	}
	if run.Stop.Generations > 0 {
		end = min(end, run.Stop.Generations)
	}
	return end
}

const longestTimedRound = 2 * core.Review

// adjustTimedRound keeps rounds to some tens of milliseconds where only a clock can tell what an evaluation costs.
func (i *Island) adjustTimedRound(took time.Duration) {
	if took < 20*time.Millisecond {
		i.timedRound = min(2*i.timedRound, longestTimedRound)
	} else if took > 100*time.Millisecond {
		i.timedRound = max(1, i.timedRound/2)
	}
}

// collect counts the searches that have ended, and submits the engines' candidates
// to the archive. That scores them again in float64, and only its values count
// for the best and the target.
func (i *Island) collect(generation int64) error {
	if len(i.portfolio.members) > 0 {
		i.report.Tally.Offer(i.portfolio.best().Best())
	}
	for _, ending := range i.portfolio.takeEndings() {
		i.report.Tally.Add(ending)
	}
	candidates, err := i.takeCandidates()
	gained := i.archive.Submit(candidates, generation)
	if gained {
		i.report.Gained = generation
	}
	return err
}

// takeCandidates returns a batch of the engines' candidates, with all that the archive needs to score them.
func (i *Island) takeCandidates() ([]core.Individual, error) {
	candidates, err := i.portfolio.takeCandidates(i.archive.Batch())
	simulator, hasOutputs := i.objective.(engine.Simulator)
	if err != nil || !hasOutputs {
		return candidates, err
	}
	if err := simulator.AddOutputs(candidates); err != nil {
		return nil, err
	}
	return candidates, nil
}
