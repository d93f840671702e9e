package island

import (
	"cmp"
	"math"

	"github.com/skerry-ea/skerry/internal/core"
)

// In lockstep an island evolves for a leg, whose end follows from counts alone, and then
// meets all the others. Travellers change hands only there, and only there does a stop rule end the run.

// roundsInLeg makes a leg last about as long as the default migration.every.
const roundsInLeg = 4

// Arrival is an island at a meeting. It is for Skerry's own commands.
type Arrival struct {
	Meeting    int64 // the number of legs behind it
	Report     core.Report
	Searching  bool // it has more to do on the host
	Travellers core.Travellers
}

// Departure is what an island takes from a meeting. It is for Skerry's own commands.
type Departure struct {
	Stop       bool
	Searching  bool  // some island has more to do on the host, so none begins its generations yet
	Sent       int64 // the migrants that others got from it
	Travellers core.Travellers
}

// LockstepSupervisor takes an island to its meetings. It is for Skerry's own commands.
type LockstepSupervisor interface {
	// Meet waits for all other islands. The island may be checkpointed meanwhile, and at no other time.
	Meet(Arrival) (Departure, error)

	// Proceed takes the island's report before each round, and says whether to go on with the leg.
	Proceed(core.Report) bool
}

// mailbox is the link of an island in lockstep.
type mailbox struct {
	meeting            int64 // the number of the one that the island is at, or has last left
	incoming, outgoing core.Travellers
}

func (m *mailbox) Send(t core.Travellers) { m.outgoing = t }

func (m *mailbox) Receive() (t core.Travellers) {
	t, m.incoming = m.incoming, core.Travellers{}
	return t
}

func (*mailbox) Counts() (sent, dropped int64) { return 0, 0 }

// Meeting is the number of the meeting with which RunInLockstep begins.
func (i *Island) Meeting() int64 { return i.mailbox.meeting }

// RunInLockstep is Run under migration.lockstep. It begins with a meeting: the first, or that of its checkpoint.
func (i *Island) RunInLockstep(s LockstepSupervisor) error {
	m := i.mailbox
	for {
		departure, err := s.Meet(Arrival{Meeting: m.meeting, Report: i.Report(), Searching: i.searchingOnHost(), Travellers: m.outgoing})
		if err != nil || departure.Stop {
			return err
		}
		i.report.Sent += departure.Sent
		m.incoming, m.outgoing = departure.Travellers, core.Travellers{}
		finished := true
		switch {
		case i.searchingOnHost():
			_, err = i.Step(i.allowance())
		case !departure.Searching:
			finished, err = i.evolveLeg(s)
		}
		if err != nil || !finished {
			return err
		}
		m.meeting++
	}
}

// evolveLeg evolves up to the next meeting, and reports whether it got there.
func (i *Island) evolveLeg(s LockstepSupervisor) (finished bool, err error) {
	report := i.Report()
	from := report.Generation
	for s.Proceed(report) {
		advanced, err := i.Step(i.allowance())
		if err != nil {
			return false, err
		}
		report = i.Report()
		if !advanced || report.Generation > from && i.endsLeg(report) {
			return true, nil
		}
	}
	return false, nil
}

func (i *Island) endsLeg(r core.Report) bool {
	return r.Generation%i.legLength() == 0 || r.Generation%i.migrationPeriod() == 0 || i.task.MeetsTarget(r.Fitness())
}

// legLength is the most generations between two meetings.
func (i *Island) legLength() int64 { return roundsInLeg * i.untimed(i.portfolio.primary.Round()) }

// untimed is the length of a round in lockstep. If an estimate is only a guess, it is kept short.
func (i *Island) untimed(estimate int64) int64 {
	if i.task.Predictable {
		return estimate
	}
	return min(estimate, longestTimedRound)
}

func (i *Island) allowance() int64 { return cmp.Or(i.task.Run.IslandBudget(), math.MaxInt64) }

func (i *Island) searchingOnHost() bool { return i.onHost != nil && !i.onHost.Done() }
