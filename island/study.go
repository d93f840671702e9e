package island

import (
	"cmp"
	"context"

	"github.com/skerry-ea/skerry/internal/objective"
)

// Under a study the island's workers make calls from the start, whatever its engines do. The engines
// search only while the study says so, and have their points scored through it.

// joinStudy starts the workers, and returns the config with their evaluator in it.
func (i *Island) joinStudy(ctx context.Context, c Config) (Config, error) {
	evaluator, err := objective.OnHost(ctx, c.Task, c.Cores)
	if err != nil {
		return c, err
	}
	c.studied, i.objective = &evaluator, hostObjective{evaluator.Host}
	i.crew, i.interrupted, i.report.Workers = evaluator.Host.Join(c.Study), ctx.Err, evaluator.Host.Workers
	return c, nil
}

// onHost returns the evaluator of a program or a Go function.
func (c Config) onHost(ctx context.Context) (objective.Evaluator, error) {
	if c.studied != nil {
		return *c.studied, nil
	}
	return objective.OnHost(ctx, c.Task, c.Cores)
}

// awaitStudy reports whether the engines can take a step. If not, it has waited a little, or has had them join.
func (i *Island) awaitStudy() (ready bool, err error) {
	searching, leaders, err := i.crew.Searching()
	switch {
	case i.interrupted() != nil:
		return false, nil
	case err != nil:
		return false, cmp.Or(i.audit(), err)
	case !searching:
		i.report.Building = false
		return false, nil
	case i.portfolio == nil:
		built := i.primaryBuild.ready()
		i.report.Building = !built && !i.crew.Busy() // While calls go on, so does the run's time.
		if !built {
			return false, nil
		}
		return false, i.joinPrimary()
	case !i.led && i.portfolio.progress().Generation == 0:
		i.led = true
		return false, i.StartFrom(leaders)
	}
	return true, nil
}
