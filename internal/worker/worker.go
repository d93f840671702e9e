// Package worker is the life of an island process: join a run, evolve, report,
// checkpoint and leave.
package worker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/grid"
)

// Config is what an island process is started with.
type Config struct {
	Access   grid.Access
	Run      string // empty for any
	Slot     *int   // nil for any
	Local    bool   // the coordinator started it
	Stay     bool   // go on to the next run
	Device   clgpu.Device
	Patience time.Duration // how long to do without a coordinator
	Log      *zap.Logger
}

// The ways in which a shift ends, beside a signal and a fault.
var (
	errFinished = errors.New("the run has finished")
	errEnded    = errors.New("the run has ended unfinished; its coordinator says why")
	errReplaced = errors.New("another run has started at this address")
)

// maxFalseStarts is how many setbacks between being admitted and evolving make a fault.
const maxFalseStarts = 5

// fault is an error of the island's own, such as a kernel that does not build.
type fault struct{ error }

// setback is an error that joining the run again may mend.
type setback struct{ error }

// Join works on a run until it ends, and returns nil only if it finished. With
// Stay it goes on until ctx ends.
//
// It does not wait for a device that is still building or in a long launch, so
// the process should then end.
func Join(ctx context.Context, c Config) error {
	place := grid.Hello{Slot: c.Slot, Local: c.Local}
	noted := map[string]string{}
	note := func(message string, cause error) {
		if noted[message] != cause.Error() {
			noted[message] = cause.Error()
			c.Log.Info(message, zap.NamedError("cause", cause))
		}
	}
	for run, heard, falseStarts := c.Run, time.Now(), 0; ; {
		s := &shift{Config: c, heard: heard}
		err := s.serve(ctx, run, place)
		if heard = s.heard; s.evolved.Load() {
			falseStarts = 0
		} else if again := (setback{}); s.admitted && errors.As(err, &again) {
			if falseStarts++; falseStarts == maxFalseStarts {
				falseStarts, err = 0, fault{again.error}
			}
		}
		switch again := (setback{}); {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.As(err, &again) && time.Since(heard) < c.Patience:
			note("waiting for a coordinator", err)
			if s.admitted {
				run, place.Slot = s.welcome.Run, &s.welcome.Slot
			} else if c.Stay {
				run, place.Slot = c.Run, c.Slot
			}
		case c.Stay && !isMisconfigured(err) && (c.Slot == nil || !errors.Is(err, grid.ErrSuperseded)):
			note("waiting for the next run", err)
			run, place.Slot, heard = c.Run, c.Slot, time.Now()
			if errors.As(err, &fault{}) {
				place.Avoid = s.welcome.Coordinator.Name
			}
		case errors.Is(err, errFinished):
			return nil
		case errors.As(err, &again):
			return fmt.Errorf("gave up after %v without a coordinator: %w", c.Patience, err)
		default:
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(300 * time.Millisecond):
		}
	}
}

// isMisconfigured picks the failures to connect that waiting will not mend.
func isMisconfigured(err error) bool {
	return errors.As(err, new(*fs.PathError)) || errors.As(err, new(*url.Error)) || errors.As(err, new(*tls.CertificateVerificationError))
}
