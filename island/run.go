package island

import (
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
)

// Supervisor gives an island its orders: Optimize from its own tracker, and an
// island process from its coordinator. It is for Skerry's own commands.
type Supervisor interface {
	// Orders takes the island's report before each round, and so after the last.
	// The island is at rest meanwhile, and may be checkpointed. An error ends the run.
	Orders(core.Report) (Orders, error)

	// Idle says that the last orders left the island nothing to do. It should wait for others.
	Idle()
}

// Orders say what an island may do in its next round.
type Orders struct {
	Stop      bool
	Allowance int64 // the total of evaluations that the island may reach
	More      bool  // a greater allowance can be granted
	Alone     bool  // the run has no other island, so it must repeat from its seed
}

// Run evolves round after round, until the supervisor says to stop or there is an error.
func (i *Island) Run(s Supervisor) error {
	if i.mailbox != nil {
		return i.task.Run.ErrorAt("migration.lockstep", 0, "migration.lockstep needs a coordinator; one island repeats from its seed without it")
	}
	for {
		report := i.Report()
		orders, err := s.Orders(report)
		if err != nil || orders.Stop {
			return err
		}
		advanced := false
		if !i.mustWait(report, orders) {
			if advanced, err = i.Step(orders.Allowance); err != nil {
				return err
			}
		}
		if !advanced {
			s.Idle()
		}
	}
}

// mustWait keeps an island from running on while its report is on the way. One that is
// alone also applies the stop rules itself, and starts no round that its allowance
// might cut short, so that the timing of its orders cannot change the result.
func (i *Island) mustWait(report core.Report, orders Orders) bool {
	if i.task.MeetsTarget(report.Fitness()) {
		return true
	}
	short := orders.More && orders.Allowance-report.Evaluations < convergence.Reserve(report.Progress)
	return orders.Alone && (short || convergence.Verdict(i.task, report) != "")
}
