package coordinator

import (
	"cmp"

	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/study"
	"github.com/skerry-ea/skerry/spec"
)

// openStudy gives a run of a program its study, from the folder's journal.
func (c *Coordinator) openStudy(past runfolder.Past) (err error) {
	if c.task.Trials == nil {
		return nil
	}
	if c.journal, err = c.out.OpenJournal(c.task, past); err != nil {
		return err
	}
	c.study = study.New(study.Config{
		Task: c.task, Past: past.Trials, Notes: past.Notes, Unrecorded: past.Unrecorded, Found: c.tracker.Finds(), Record: c.journal.Record,
	})
	c.tracker.Attach(c.study)
	return c.journal.SaveTable(c.study.Trials())
}

// holds reports whether a process is the island at work in a slot.
func (c *Coordinator) holds(slot int, name string) bool {
	return c.tracker.IsAtWork(slot) && c.holder(slot).Name == name
}

// exchange answers an island's request to the study. Results are welcome from any island, even after the run's end.
func (c *Coordinator) exchange(r study.Request) (response study.Response, err error) {
	mayCall := false
	c.update(func() {
		mayCall = !c.over() && !c.draining && c.holds(r.Island, r.Holder)
		if c.superseded() {
			err = c.failure
		}
	})
	switch {
	case err != nil:
		return response, err
	case mayCall:
		response, err = c.study.Exchange(r)
	default:
		response.Engines, err = study.EnginesWait, c.study.Tell(r)
	}
	c.update(c.applyStopRules)
	return response, err
}

// followStudy gives up the calls of islands that have gone, and catches up with the rest.
func (c *Coordinator) followStudy() {
	if c.study == nil {
		return
	}
	if err := c.study.Abandon(func(slot int, name string) bool { return !c.holds(slot, name) }); err != nil {
		c.end(spec.Failed, "", err)
	}
	c.tracker.Follow()
}

// closeStudy writes the table of trials for the last time. Islands from elsewhere
// keep their calls if the run is only suspended, and tell the next coordinator of them.
func (c *Coordinator) closeStudy() (err error) {
	if c.study == nil {
		return nil
	}
	c.update(func() {
		err = c.study.Abandon(func(slot int, name string) bool { return !c.suspended || !c.holds(slot, name) || c.holder(slot).Local })
		if c.tracker.Retracted() {
			err = cmp.Or(err, c.study.Retract("the program's answers were out of step"))
		}
		c.tracker.Follow()
	})
	return cmp.Or(err, c.journal.SaveTable(c.study.Trials()), c.journal.Close())
}
