package grid

import (
	"context"
	"errors"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// statusMessage is a status on the wire. A front that does not fit in it goes ahead, in pages that have nothing else.
type statusMessage struct {
	Status
	IsPage bool `json:"is_page,omitempty"`
	Before int  `json:"before,omitempty"` // the points of this status that earlier pages had
}

// sendPages sends a status's front ahead if it must, and returns the message that is left to send.
func (c *Conn) sendPages(ctx context.Context, subject string, s Status) (statusMessage, error) {
	const numberBytes, pointBytes, statusBytes = len("-0.0000012345678901234567,"), 100, 32 << 10
	points := s.Report.Undominated
	if len(points) == 0 {
		return statusMessage{Status: s}, nil
	}
	limit := min(int(c.NATS.MaxPayload()), maxMessageBytes)
	room := limit - min(statusBytes, limit/2)
	pageLength := max(1, room/(pointBytes+numberBytes*(len(points[0].Genes)+len(points[0].Costs))))
	if len(points) < pageLength && (s.Arrival == nil || s.Arrival.Parcels == nil) { // The best needs room too, and so do parcels.
		return statusMessage{Status: s}, nil
	}
	page := statusMessage{Status: Status{Name: s.Name, Slot: s.Slot, Serial: s.Serial}, IsPage: true}
	for part := range slices.Chunk(points, pageLength) {
		page.Report.Undominated = part
		if _, err := ask[Orders](ctx, c, subject, page); err != nil {
			return page, err
		}
		page.Before += len(part)
	}
	s.Report.Undominated = nil
	return statusMessage{Status: s, Before: len(points)}, nil
}

// pages has, for each slot, the pages of a status that is still to come.
type pages map[int]*Status

var errMissingPage = errors.New("a report whose earlier pages have not come")

// join adds the earlier pages to a message, and returns the status once that is whole.
func (p pages) join(m statusMessage) (s Status, isWhole bool, err error) {
	s = m.Status
	if m.Before > 0 {
		earlier := p[s.Slot]
		if earlier == nil || earlier.Name != s.Name || earlier.Serial != s.Serial || len(earlier.Report.Undominated) != m.Before {
			return s, false, errMissingPage
		}
		s.Report.Undominated = append(earlier.Report.Undominated, s.Report.Undominated...)
		delete(p, s.Slot)
	}
	if m.IsPage && 0 <= s.Slot && s.Slot < core.MaxSlots {
		p[s.Slot] = &s
	}
	return s, !m.IsPage, nil
}
