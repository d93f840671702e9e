package coordinator

import (
	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/spec"
)

// openSweep gives a task with each its ledger, from the folder's journal. That says whether the run has finished.
func (c *Coordinator) openSweep(past runfolder.PastRuns) (err error) {
	if c.task.Sweep == nil {
		return nil
	}
	if c.runs, err = c.out.OpenRunJournal(c.task, past); err != nil {
		return err
	}
	c.ledger = sweep.New(c.task, past.Outcomes, c.runs.Record)
	c.tracker.AttachLedger(c.ledger)
	c.applyStopRules()
	return c.commit()
}

// dealRun answers a worker of an island. Outcomes are welcome from any island, even after the run's end.
func (c *Coordinator) dealRun(r sweep.Request) (response sweep.Response, err error) {
	c.update(func() {
		r.Leaving = r.Leaving || c.over() || c.draining || !c.holds(r.Island, r.Holder)
		if c.superseded() {
			err = c.failure
		}
	})
	if err != nil {
		return response, err
	}
	if response, err = c.ledger.Exchange(r); err != nil {
		c.Fail(err)
	}
	response.Wait = response.Wait || r.Leaving // The island's orders tell it to go.
	c.update(c.applyStopRules)
	return response, err
}

// followSweep takes back the runs of islands that have gone.
func (c *Coordinator) followSweep() {
	if c.ledger == nil {
		return
	}
	if err := c.ledger.Abandon(func(slot int, name string) bool { return !c.holds(slot, name) }); err != nil {
		c.end(spec.Failed, "", err)
	}
	c.tracker.Follow()
}

// closeSweep ends the recording. No run is under way after that.
func (c *Coordinator) closeSweep() error {
	if c.ledger == nil {
		return nil
	}
	c.ledger.Recall()
	c.update(c.tracker.Follow)
	return c.runs.Close()
}

// files are those that go beside a result in the run's folder.
func (c *Coordinator) files(result spec.Result) []answer.File {
	if c.ledger != nil {
		return c.ledger.Files()
	}
	return c.task.Files(result)
}
