package island

import (
	"math/rand/v2"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/elites"
)

// link is a way to other islands, such as a *migration.Link. It never waits.
type link interface {
	Send(core.Travellers)
	Receive() core.Travellers
	Counts() (sent, dropped int64)
}

// elitesSent is the most elites in a sending. They are drawn anew each time, so a lost parcel does no harm.
const elitesSent = 16

func (i *Island) admitMigrants() error {
	if i.link == nil {
		return nil
	}
	arrivals := i.link.Receive()
	for _, elite := range arrivals.Elites {
		i.portfolio.offerElite(elite, elites.MainLineage)
	}
	admitted, err := i.portfolio.primary.Admit(arrivals.Migrants)
	i.report.Received += int64(admitted)
	i.report.Dropped += int64(len(arrivals.Migrants) - admitted)
	return err
}

// migrationPeriod divides the generations at which migrants may leave.
func (i *Island) migrationPeriod() int64 {
	switch period := i.task.Run.Migration.Generations; {
	case period > 0:
		return period
	case i.mailbox != nil:
		return i.legLength()
	default:
		return 1
	}
}

// sendMigrants sends some if they are due, by both time and generation.
func (i *Island) sendMigrants(generation int64) error {
	m := i.task.Run.Migration
	if i.link == nil || time.Since(i.sentAt) < m.Every || generation%i.migrationPeriod() != 0 {
		return nil
	}
	source := i.portfolio.primary
	if m.Send == "best" {
		source = i.portfolio.best()
	}
	migrants, err := source.Emigrants()
	if err != nil {
		return err
	}
	for _, genes := range migrants {
		i.task.Bounds.Clamp(genes)
	}
	random := rand.New(rand.NewPCG(*i.task.Run.Seed, uint64(generation)))
	i.link.Send(core.Travellers{Migrants: migrants, Elites: i.portfolio.elites.Main().Sample(elitesSent, random)})
	i.sentAt = time.Now()
	return nil
}
