package island

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/spec"
)

// Finish makes the last checks of the objective, before the island's finds become
// an answer. The island cannot evolve afterwards.
func (i *Island) Finish(ctx context.Context) error {
	i.objective.Finish(ctx)
	return i.audit()
}

// audit looks for faults in the device and in the objective. A fault of the objective
// puts every cost so far in doubt, so the island drops its finds and retracts
// those that it has reported. Any other error loses nothing.
func (i *Island) audit() error {
	if i.portfolio != nil && slices.ContainsFunc(i.portfolio.engines(), misranks) {
		return fmt.Errorf("%s ranks individuals wrongly, so its driver is faulty; run \"island verify\", and use another driver or device", i.report.Device)
	}
	err := i.objective.Audit(i.archive.Finds().Best)
	if errors.As(err, new(*spec.Error)) {
		i.archive, i.report.Retracted = i.task.NewArchive(), true
	}
	return err
}

// misranks is false for an engine that does not sort.
func misranks(e engine.Engine) bool {
	ranker, sorts := e.(engine.Ranker)
	return sorts && ranker.Misranks()
}
