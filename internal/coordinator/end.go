package coordinator

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/spec"
)

// applyStopRules ends the run if one of them holds.
func (c *Coordinator) applyStopRules() {
	c.followStudy()
	c.followSweep()
	if stop := c.tracker.Verdict(); stop != "" {
		c.end(spec.Finished, stop, nil)
	}
}

func (c *Coordinator) end(state spec.State, stop spec.StopReason, failure error) {
	if c.over() {
		return
	}
	c.state, c.stop, c.failure, c.unsaved = state, stop, failure, true
	if stop != spec.StopInterrupted {
		c.stored.Stop = string(stop)
	}
	close(c.ended)
}

// retract fails the run because its costs may be wrong. It does so even if the
// run has finished, since an island checks a program's replies once more at the end.
func (c *Coordinator) retract(cause error) {
	c.end(spec.Failed, "", cause)
	c.state, c.stop, c.failure, c.suspended = spec.Failed, "", cause, false
	c.stored.Stop, c.stored.Retracted = "", true
}

// Ended is closed when the run ends, however it does.
func (c *Coordinator) Ended() <-chan struct{} { return c.ended }

// Suspend ends this coordinator's part in the run, on a signal. Islands from elsewhere go on.
func (c *Coordinator) Suspend() {
	c.update(func() {
		c.suspended = c.suspended || !c.over()
		c.end(spec.Finished, spec.StopInterrupted, nil)
	})
}

// Suspended reports whether Suspend has ended the run.
func (c *Coordinator) Suspended() (suspended bool) {
	c.update(func() { suspended = c.suspended })
	return suspended
}

// Stop ends the run for every island, at a user's wish. It can be resumed.
func (c *Coordinator) Stop() { c.update(func() { c.end(spec.Finished, spec.StopInterrupted, nil) }) }

// Fail ends the run with an error, unless it has ended.
func (c *Coordinator) Fail(err error) { c.update(func() { c.end(spec.Failed, "", err) }) }

// Settled reports whether, the run having ended, no island has more to say.
// After an interruption those from elsewhere go on, once they have checkpointed.
func (c *Coordinator) Settled() (settled bool) {
	c.update(func() {
		settled = c.superseded() || !slices.ContainsFunc(c.tracker.AtWork(), func(slot int) bool {
			h := c.holder(slot)
			return !c.suspended || h.Local || !h.flushed && c.tracker.State(slot) == spec.Running
		})
	})
	return settled
}

// FinishedUnheard reports whether the run has finished with no island to hear of it.
func (c *Coordinator) FinishedUnheard() (unheard bool) {
	c.update(func() { unheard = c.state == spec.Finished && !c.suspended && !c.announced })
	return unheard
}

// Deliver concludes a run that has ended, and saves its results with a report.
// failure says why the run has failed, or has no feasible point; and unsaved, why the results are not in the folder.
func (c *Coordinator) Deliver(report func(io.Writer, Snapshot) error) (result spec.Result, failure, unsaved error) {
	unrecorded := errors.Join(c.closeStudy(), c.closeSweep())
	c.conclude()
	unsaved = c.commit()
	final := *c.shown.Load()
	if unsaved != nil {
		final = *c.current() // The state could not be saved, so show the current one.
	}
	final.Final = true
	retracted := false
	c.update(func() { failure, retracted = c.failure, c.tracker.Retracted() })
	if earlier, _ := runfolder.ReadResult(c.out.Path); retracted && earlier.Feasible {
		c.warn("the folder keeps its earlier result, which is wrong too if the objective had this fault then")
	} else {
		unsaved = errors.Join(unsaved, c.out.SaveResults(c.task, final.Result, final.History, c.files(final.Result), func(to io.Writer) error { return report(to, final) }))
	}
	c.shown.Store(&final)
	return final.Result, cmp.Or(failure, convergence.Failure(c.task, final.Result)), errors.Join(unrecorded, unsaved)
}

// conclude gives a run that has finished its answer, which may take seconds. Meanwhile islands get their orders.
func (c *Coordinator) conclude() {
	var conclusion func() *answer.Answer
	c.update(func() {
		if c.state == spec.Finished {
			conclusion = c.tracker.Conclusion(c.suspended)
		}
	})
	if conclusion != nil {
		a := conclusion()
		c.update(func() { c.tracker.Conclude(a) })
	}
}
