package objective

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/skerry-ea/skerry/spec"
)

// An objective is given up once it has failed so many times in a row: from the
// start (or for as long as three timeouts), or after it has worked.
const maxFailuresAtFirst, maxFailuresLater = 24, 200

// ErrNeverWorked says that an objective was given up before it had answered once.
var ErrNeverWorked = errors.New("has never answered")

// recordAnswer ends a streak of failures. Workers do not wait for each other unless there is one.
func (h *Host) recordAnswer() {
	if h.working.Load() {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.worked, h.streak = true, 0
	h.working.Store(true)
}

// recordFailure counts a point with no answer, and gives up after too many in a row.
func (h *Host) recordFailure(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.working.Store(false)
	if h.failures == 0 {
		h.firstFailed = time.Now()
	}
	h.failures, h.failure, h.streak = h.failures+1, err.Error(), h.streak+1
	timeout := h.task.Run.Simulator().Timeout // A function has none.
	hasTimedOutThrice := timeout > 0 && h.streak >= 3 && time.Since(h.firstFailed) >= 2*timeout
	switch {
	case !h.worked && (h.streak >= maxFailuresAtFirst || hasTimedOutThrice):
		h.giveUp(fmt.Errorf("%s %w: it has failed %d times in a row; the last time: %w", h.subject, ErrNeverWorked, h.streak, err))
	case h.streak >= maxFailuresLater:
		h.giveUp(fmt.Errorf("%s has failed %d times in a row; the last time: %w", h.subject, h.streak, err))
	}
}

// Failures counts the points that got no answer, and says why the last did not.
func (h *Host) Failures() (count int64, last string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.failures, h.failure
}

// CheckReplies ends the running programs, and distrusts them if one turns out to
// have printed a line too many. Call it after the last point, before Distrusted.
func (h *Host) CheckReplies(ctx context.Context) {
	h.dismissCrew()
	if h.pool == nil {
		return
	}
	if err := h.pool.CheckReplies(ctx); err != nil {
		h.distrust(err)
	}
}

// distrust gives the program up, with all that it has answered.
func (h *Host) distrust(cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.distrusted == nil {
		h.distrusted = &spec.Error{Message: cause.Error()}
	}
	h.giveUp(h.distrusted)
}

// Distrusted says why no answer of the program can be used; or it is nil.
func (h *Host) Distrusted() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.distrusted
}
