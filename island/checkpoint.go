package island

import (
	"encoding"
	"errors"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
)

// ErrNoPopulation says that an island has nothing to checkpoint yet. Its search on the host is short, and a successor repeats it.
var ErrNoPopulation = errors.New("the island has no population yet")

// Checkpoint copies all of the island's state. Another goroutine may encode
// the copy while the island goes on.
func (i *Island) Checkpoint() (encoding.BinaryMarshaler, error) {
	if i.portfolio == nil {
		return nil, ErrNoPopulation
	}
	r := i.Report()
	start, _ := i.task.Start()
	record := i.archive.Record()
	c := stored.Checkpoint{Island: stored.Island{
		Digest: i.task.Digest, Start: start, Best: stored.IndividualOf(r.Best), Record: record.Best, Gained: r.Gained,
		Tally: stored.TallyOf(r.Tally), OnHost: stored.HostSearchesOf(r.OnHost), Front: stored.FrontOf(r.Front),
		Sent: r.Sent, Received: r.Received, Dropped: r.Dropped, Failures: r.Failures, Failure: r.Failure,
		Books:       stored.Team{Record: stored.Fitness(i.portfolio.record), Retired: stored.Progress(i.portfolio.retired)},
		Undominated: stored.IndividualsOf(r.Undominated), RecordFront: record.Front,
	}}
	i.portfolio.saveElites(&c.Island)
	if m := i.mailbox; m != nil {
		c.Island.Meeting = stored.Meeting{Number: m.meeting, Migrants: m.outgoing.Migrants, Elites: stored.IndividualsOf(m.outgoing.Elites)}
	}
	for _, s := range i.portfolio.secondaries {
		share := stored.Share{Method: s.Method, Favour: s.logShare, Credit: s.credit}
		c.Island.Helpers = append(c.Island.Helpers, stored.Helper{Account: share, Progress: stored.Progress(s.Progress())})
	}
	for _, e := range i.portfolio.engines() {
		snapshot, err := e.Snapshot()
		if err != nil {
			return nil, err
		}
		c.Engines = append(c.Engines, snapshot)
	}
	return c, nil
}

// Restore takes a new island to the state of a checkpoint of the same problem,
// from any device.
func (i *Island) Restore(data []byte) error {
	saved, snapshots, err := stored.ReadCheckpoint(data)
	if err != nil {
		return err
	}
	if saved.Digest != i.task.Digest {
		return errors.New("the checkpoint is of another problem")
	}
	if err := i.joinFor(saved); err != nil {
		return err
	}
	r := &i.report
	finds, outdated := i.task.Reconsider(core.Finds{Best: saved.Best.Load(), Front: saved.Front.Load(), Undominated: stored.LoadIndividuals(saved.Undominated)})
	if outdated {
		saved.Record, saved.RecordFront, saved.OnHost = stored.Fitness(finds.Fitness()), nil, stored.HostSearches{}
	}
	// Costs from another precision or a looser tolerance may be out of reach now, so no search is compared with them.
	if outdated || saved.Tally.Coarse != r.Tally.Coarse {
		saved.Tally, saved.Books.Record = stored.TallyOf(r.Tally), stored.Fitness(core.Worst())
		saved.Lineages, saved.Leaders = nil, nil
	}
	if err := i.portfolio.restore(saved, snapshots, outdated); err != nil {
		return fmt.Errorf("restore the checkpoint: %w", err)
	}
	i.archive = i.task.NewArchive()
	i.archive.Merge(finds)
	i.archive.SetRecord(stored.Record{Best: saved.Record, Front: saved.RecordFront})
	r.Gained, r.Tally, r.OnHost = saved.Gained, saved.Tally.Load(), saved.OnHost.Load()
	r.Sent, r.Received, r.Dropped = saved.Sent, saved.Received, saved.Dropped
	r.Failures, r.Failure = saved.Failures, saved.Failure
	if m := saved.Meeting; i.mailbox != nil {
		*i.mailbox = mailbox{meeting: m.Number, outgoing: core.Travellers{Migrants: m.Migrants, Elites: stored.LoadIndividuals(m.Elites)}}
	}
	if start, _ := i.task.Start(); !slices.Equal(saved.Start, start) {
		return i.admitStart()
	}
	return nil
}

// joinFor waits for the engines that a checkpoint has.
func (i *Island) joinFor(saved stored.Island) error {
	if i.portfolio == nil {
		if err := i.joinPrimary(); err != nil {
			return err
		}
	}
	if len(saved.Helpers) == 0 {
		return nil
	}
	return i.joinSecondaries()
}

// restore gives each engine its own snapshot. If the settings have changed so
// that a secondary is gone, its counts are kept, and the primary gets the island's best.
func (p *portfolio) restore(saved stored.Island, snapshots [][]byte, rescore bool) error {
	p.retired = core.Progress(saved.Books.Retired)
	errs := []error{p.primary.Restore(snapshots[0], rescore)}
	for k, old := range saved.Helpers {
		if at := slices.IndexFunc(p.secondaries, func(s *secondary) bool { return s.Method == old.Account.Method }); at >= 0 {
			s := p.secondaries[at]
			s.logShare, s.credit = old.Account.Favour, old.Account.Credit
			errs = append(errs, s.Restore(snapshots[1+k], rescore))
			continue
		}
		p.retired.Evaluations += old.Progress.Evaluations
		p.retired.Restarts += old.Progress.Restarts
		if saved.Best != nil {
			_, err := p.primary.Admit([][]float64{saved.Best.Genes})
			errs = append(errs, err)
		}
	}
	p.restoreElites(saved)
	p.setRecord(core.Fitness(saved.Books.Record))
	return errors.Join(errs...)
}
