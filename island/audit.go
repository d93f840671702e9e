package island

import (
	"context"
	"errors"
	"fmt"

	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/spec"
)

// Finish makes the last checks of the objective, before the island's finds become
// an answer. The island cannot evolve afterwards.
func (i *Island) Finish(ctx context.Context) error {
	if i.portfolio == nil {
		return nil
	}
	i.objective.Finish(ctx)
	return i.audit()
}

// audit looks for faults in the device and in the objective. A fault of the objective
// puts every cost so far in doubt, so the island drops its finds and retracts
// those that it has reported. Any other error loses nothing.
func (i *Island) audit() error {
	for _, e := range i.portfolio.engines() {
		if ranker, ok := e.(engine.Ranker); ok && ranker.Misranks() {
			return fmt.Errorf("%s ranks individuals wrongly, so its driver is faulty; run \"island verify\", and use another driver or device", i.report.Device)
		}
	}
	err := i.objective.Audit(i.archive.Finds().Best)
	if errors.As(err, new(*spec.Error)) {
		i.archive, i.report.Retracted = i.task.NewArchive(), true
	}
	return err
}
