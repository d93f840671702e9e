package serve

import (
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/grid"
)

// silenceLimit is how long an island may make no offer before it counts as lost.
const silenceLimit = 6 * grid.OfferEvery

// member is an island that has joined a server.
type member struct {
	name         string
	allowCommand bool
	leaving      bool // by its own word
	gone         bool // from the pool; a turn that has it may not have begun yet
	heard        time.Time
	turns        []*turn // that have it; all but one are draining
	duties       []*duty
}

// duty is a member's process in a turn.
type duty struct {
	grid.Duty
	ended chan string // gives how the process ended
}

// endDuty ends a duty, unless it has ended. The island kills any process that it still has.
func (m *member) endDuty(d *duty, how string) {
	if slices.Contains(m.duties, d) {
		m.duties = filter(m.duties, func(other *duty) bool { return other != d })
		d.ended <- how
	}
}

// member returns the island of a name, or nil.
func (s *schedule) member(name string) *member {
	if i := slices.IndexFunc(s.members, func(m *member) bool { return m.name == name }); i >= 0 {
		return s.members[i]
	}
	return nil
}

// hear takes an island's offer, and returns its duties.
func (s *service) hear(offer grid.Offer) (duties []grid.Duty, _ error) {
	s.update(func() {
		m := s.schedule.member(offer.Name)
		if m == nil {
			m = &member{name: offer.Name}
			s.schedule.members = append(s.schedule.members, m)
			s.log.Info("an island has joined", zap.String("island", offer.Name))
			s.wake()
		}
		m.allowCommand, m.leaving, m.heard = offer.AllowCommand, offer.Leaving, time.Now()
		for _, d := range m.duties {
			if how, hasEnded := offer.Ended[d.Name]; hasEnded {
				m.endDuty(d, how)
			} else {
				duties = append(duties, d.Duty)
			}
		}
	})
	return duties, nil
}

// dropLostIslands forgets those that have fallen silent. While NATS is not connected, silence means nothing.
func (s *service) dropLostIslands(now time.Time, connected bool) {
	var kept []*member
	for _, m := range s.schedule.members {
		if !connected {
			m.heard = now
		}
		if now.Sub(m.heard) < silenceLimit {
			kept = append(kept, m)
			continue
		}
		s.log.Info("an island has gone", zap.String("island", m.name), zap.Bool("lost", !m.leaving))
		m.gone = true
		for _, d := range m.duties {
			m.endDuty(d, "the island is lost")
		}
	}
	s.schedule.members = kept
}
