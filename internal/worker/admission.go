package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/spec"
)

// greet asks the coordinator for a slot.
func (s *session) greet(ctx context.Context, run string, hello grid.Hello) (err error) {
	s.welcome, err = s.conn.Hello(ctx, run, hello)
	if grid.IsBarred(err) {
		return fault{fmt.Errorf("greet the coordinator: %w", err)}
	} else if err != nil {
		return retryable{err}
	}
	s.lastHeard = time.Now()
	if s.welcome.Queue {
		return ErrQueue
	}
	if s.welcome.Refusal != "" {
		return cli.Refuse("%s", s.welcome.Refusal)
	}
	s.Log = s.Log.With(zap.String("run", s.welcome.Run), zap.Int("slot", s.welcome.Slot))
	if s.welcome.End == spec.Left {
		return retryable{errors.New("the coordinator is going")}
	}
	if s.welcome.Spare {
		return retryable{errors.New("the run is in lockstep and has all its islands, so this one is a spare")}
	}
	return endOf(s.welcome.End)
}

// endOf is the error with which a session ends when its run is in the given state; nil while the run goes on.
func endOf(run spec.State) error {
	switch run {
	case "":
		return nil
	case spec.Finished:
		return errFinished
	default:
		return errEnded
	}
}

// takeSlot claims the slot in the store. It tells the coordinator of a fault itself, since the reporter has not started yet.
func (s *session) takeSlot(ctx context.Context) error {
	err := s.claimSlot(ctx)
	if errors.As(err, &fault{}) {
		status := grid.Status{Name: s.name, Slot: s.welcome.Slot, Epoch: s.welcome.Epoch, Serial: 1, State: spec.Failed, Error: err.Error()}
		if !s.Local { // Other islands may be able to, so the run goes on.
			status.State, status.Error = spec.Left, "could not "+err.Error()
		}
		_, _ = s.conn.Report(ctx, s.welcome.Run, status) // If it is lost, the island shows as lost.
	}
	return err
}

func (s *session) claimSlot(ctx context.Context) (err error) {
	if s.store, err = s.conn.OpenStore(ctx, s.welcome.Run, s.welcome.Coordinator.Store); err != nil {
		return storeError("open the run's store", err)
	}
	if s.claim, err = s.store.ClaimSlot(ctx, s.welcome.Slot, s.name, s.welcome.Epoch); err != nil {
		return storeError(fmt.Sprint("claim slot ", s.welcome.Slot), err)
	}
	s.Log.Info("joined", zap.String("device", s.Device.Name), zap.Int64("epoch", s.claim.Epoch))
	return nil
}

// storeError is a fault if joining again would not mend it, and otherwise retryable.
func storeError(doing string, err error) error {
	err = fmt.Errorf("%s: %w", doing, err)
	if grid.IsBarred(err) || grid.IsFull(err) || errors.As(err, &core.FormatError{}) {
		return fault{err}
	}
	return retryable{err}
}
