package island

import (
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/skerry-ea/skerry/internal/cgp"
	"github.com/skerry-ea/skerry/internal/core"
)

func (i *Island) buildForGraphs(c cgp.Config) error {
	e, err := cgp.New(c)
	if err == nil {
		i.team, i.report.Layout = &team{lead: e, books: books{Record: core.Worst()}}, e.Layout()
	}
	return err
}

// growFront is rescore for a discovery. A gain is a hundredth of the least
// error, or a smaller graph with no more error.
func (i *Island) growFront(generation int64) error {
	candidates, err := i.team.lead.TakeCandidates(math.MaxInt)
	entries := make([]core.Entry, len(candidates))
	var assessing errgroup.Group
	assessing.SetLimit(min(4, runtime.GOMAXPROCS(0)))
	for k, candidate := range candidates {
		assessing.Go(func() error {
			candidates[k], entries[k] = i.problem.Discovery.Assess(candidate.Genes)
			return nil
		})
	}
	_ = assessing.Wait() // None returns an error.
	for k, scored := range candidates {
		if scored.Better(i.report.Fitness()) {
			i.report.Best = &scored
		}
		if i.report.Front = i.report.Front.With(entries[k]); len(i.report.Front) == 0 {
			continue
		}
		last := i.report.Front[len(i.report.Front)-1]
		if last.Error < 0.99*i.record.Violation || last.Error == i.record.Violation && float64(last.Size) < i.record.Cost {
			i.record, i.report.Gained = core.Fitness{Violation: last.Error, Cost: float64(last.Size)}, generation
		}
	}
	return err
}
