// Package worker is what an island process does: join a run, evolve, report,
// checkpoint and leave.
package worker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/island"
)

// Config is what an island process is started with.
type Config struct {
	Access       grid.Access
	Run          string // empty for any
	Slot         *int   // nil for any
	Planned      bool   // the coordinator has kept its slot for it
	Local        bool   // the coordinator started it, on its own machine
	Stay         bool   // go on to the next run
	AllowCommand bool   // run a program that the run names
	Cores        int    // for such programs; 0 for all
	Device       clgpu.Device
	Patience     time.Duration // how long to do without a coordinator
	Advertise    string        // the IP address at which others reach this machine; empty to work it out
	GossipPort   int
	Joined       *atomic.Bool // is kept true while the island holds a slot
	Log          *zap.Logger

	engines func(context.Context, island.Config) (engine.Set, error) // set only by tests, which have no device
}

// The ways in which a session ends, beside a signal and a fault.
var (
	errFinished = errors.New("the run has finished")
	errEnded    = errors.New("the run has ended unfinished; its coordinator says why")
	errReplaced = errors.New("another run has started at this address")
)

// ErrQueue says that the address is that of a server of many runs, for which an agent works.
var ErrQueue = errors.New("a server of many runs answers")

// maxFailedStarts is how many sessions in a row may be admitted and end before they evolve. After that it is a fault.
const maxFailedStarts = 5

// fault is an error of the island's own, such as a kernel that does not build.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

// declined is why an island will not take part in a run, which goes on without it.
type declined struct{ error }

// retryable is an error that joining the run again may mend.
type retryable struct{ error }

// Join works on a run until it ends, and returns nil only if it finished. With
// Stay it goes on until ctx ends.
//
// It does not wait for a device that is still building or in a long launch, so
// the process should then end.
func Join(ctx context.Context, c Config) error {
	w := worker{Config: c, run: c.Run, hello: grid.Hello{Slot: c.Slot, Local: c.Local || c.Planned}, lastHeard: time.Now()}
	for {
		s := &session{Config: c, lastHeard: w.lastHeard}
		err := s.serve(ctx, w.run, w.hello)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := w.prepareRetry(s, err); err != nil {
			switch {
			case errors.Is(err, ErrQueue):
				return err
			case w.staysAfter(err):
				w.prepareNextRun(s, err)
			case errors.Is(err, errFinished):
				return nil
			default:
				return err
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(300 * time.Millisecond):
		}
	}
}

// worker is what an island process carries from one session to the next.
type worker struct {
	Config
	run          string     // to greet next
	hello        grid.Hello // to greet it with
	lastHeard    time.Time
	failedStarts int
	lastLogged   string
}

// prepareRetry sets up another session in the same run if err allows one. Otherwise it
// returns why the island is done with the run.
func (w *worker) prepareRetry(s *session, err error) error {
	w.lastHeard = s.lastHeard
	if s.evolved.Load() {
		w.failedStarts = 0
	} else if s.admitted {
		w.failedStarts++
	}
	var again retryable
	switch {
	case !errors.As(err, &again):
		return err
	case w.failedStarts >= maxFailedStarts:
		return fault(again)
	case time.Since(w.lastHeard) >= w.Patience:
		return fmt.Errorf("gave up after %v without a coordinator: %w", w.Patience, err)
	case s.admitted:
		w.run, w.hello.Slot = s.welcome.Run, &s.welcome.Slot
	case w.Stay: // Any run will do.
		w.run, w.hello.Slot = w.Run, w.Slot
	}
	w.logOnce("waiting for a coordinator", err)
	return nil
}

// staysAfter reports whether the island waits for another run. One with a fixed slot
// that has been superseded does not, or two islands would take the slot from each other for ever.
func (w *worker) staysAfter(err error) bool {
	lostItsSlot := w.Slot != nil && errors.Is(err, grid.ErrSuperseded)
	return w.Stay && !isMisconfigured(err) && !lostItsSlot
}

// prepareNextRun sets up a session in any run but one that the island has failed in or declined.
func (w *worker) prepareNextRun(s *session, err error) {
	w.run, w.hello.Slot, w.lastHeard, w.failedStarts = w.Run, w.Slot, time.Now(), 0
	if errors.As(err, &fault{}) || errors.As(err, &declined{}) {
		w.hello.Avoid = s.welcome.Coordinator.Name
	}
	w.logOnce("waiting for the next run", err)
}

func (w *worker) logOnce(message string, cause error) {
	if w.lastLogged != cause.Error() {
		w.lastLogged = cause.Error()
		w.Log.Info(message, zap.NamedError("cause", cause))
	}
}

// isMisconfigured picks the failures to connect that waiting will not mend.
func isMisconfigured(err error) bool {
	return errors.As(err, new(*fs.PathError)) || errors.As(err, new(*tls.CertificateVerificationError))
}
